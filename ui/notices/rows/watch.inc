[NOTICE_PICTURE_UNREADABLE] = {"no_picture",
    .words = "The picture was not timed, because thock could not read the window's pixels. Run "
             "the game in a window that is wholly on this machine's screen."},
[NOTICE_PICTURE_STILL] = {"no_picture",
    .words = "The picture was not timed, because the window did not change. Choose a key that "
             "also shows something, and if the game is in full screen, try a window."},
[NOTICE_PICTURE_UNRELATED] = {"no_picture",
    .words = "The picture was not timed, because no change in the window could be tied to the "
             "key. Choose a calmer scene.",
    .terminal = "Or raise --gap-ms, so that it comes to rest between presses."},
[NOTICE_PRESSES_CUT_SHORT] = {"interrupted", .voids_gate = true,
    .words = "{A} after {0} of {1} presses. The figures are of those."},
[NOTICE_MISSING_SOUNDS] = {"missing_sounds", .voids_gate = true,
    .words = "The sound was found after only {0} of the {1} presses, and the figures are of "
             "those.",
    .terminal = "If the game ignores a press that comes too soon, raise --gap-ms."},
[NOTICE_OTHER_SOUND] = {"other_sound", .voids_gate = true,
    .words = "The sound's file does not match what the game played, so its silence is not "
             "counted. It may be another sound, or the game may change its pitch."},
[NOTICE_LEADING_SILENCE] = {"leading_silence",
    .words = "The sound's file begins with {0} ms of silence. Trim it, and the sound comes that "
             "much sooner."},
[NOTICE_BASELINE_OTHER_KEY] = {"other_setup",
    .words = "The baseline timed the key {A} and this run did not, so the two may be of different "
             "sounds.",
    .terminal = "Use the same --key in both."},
[NOTICE_BASELINE_OTHER_OUTPUT] = {"other_setup",
    .words = "The baseline was recorded on another output, \"{A}\" ({B}), so the change may not "
             "be the game's. Make both runs on the same output."},

[NOTICE_STEADY_BEAT] = {"ambiguous", .voids_gate = true,
    .words = "The hits repeat every {0} ms, so {1} ms and {2} ms fit as well, and so on. Uneven "
             "hits would settle it.",
    .terminal = "thock probe FILE.mp4 writes some."},
[NOTICE_HITS_SCATTER] = {"unstable",
    .words = "The hits scatter by {0.1} ms (SD) more than the frames explain. That is the game's, "
             "and no offset removes it: try a smaller audio buffer."},
[NOTICE_HITS_DRIFT] = {"drift",
    .words = "The sound {0?falls behind|runs ahead} by {1.1} ± {2.1} ms a minute, which no offset "
             "cures. The game's or the recorder's picture does not follow the sound's clock."},
[NOTICE_HITS_STEP] = {"unstable",
    .words = "The delay jumps {0|once|more than once}, so no one offset fits the whole of it."},
[NOTICE_FLASHES_UNTIMED] = {"missing_sounds", .voids_gate = true,
    .words = "Only {0} of the {1} flashes could be timed, and the figure is of those."},
[NOTICE_WATCHING_STOPPED] = {"interrupted", .voids_gate = true,
    .words = "Stopped after {0} of {1} s."},
[NOTICE_BASELINE_ON_A_BEAT] = {"ambiguous", .voids_gate = true,
    .words = "The baseline's hits repeat every {0} ms, so the change may be out by whole beats."},
[NOTICE_BASELINE_OTHER_RECORDER] = {"other_setup",
    .words = "The baseline has another frame rate, so its recorder may shift the sound by "
             "another amount, which would be in the change. Record both in the same way."},
[NOTICE_ADVISE_TEST_VIDEO] = {"advice", .is_advice = true, .words = "A test video has them.",
    .terminal = "thock probe FILE.mp4 writes one."},

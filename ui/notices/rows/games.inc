[NOTICE_ONE_OFFSET] = {"one_offset",
    .words = "The game's one offset moves picture and judging together. This value suits playing "
             "by ear."},
[NOTICE_ONE_OFFSET_PICTURE_LATE] = {"one_offset",
    .words = "The game's one offset moves picture and judging together. This value suits playing "
             "by ear, and leaves the picture {0} ms late."},
[NOTICE_PROFILE_LACKS_FIGURE] = {"not_measured",
    .words = "The profile has no {0?audio_ms|video_ms}, so the file has none."},
[NOTICE_MICROPHONE_UNKNOWN] = {"microphone_unknown",
    .words = "thock cannot tell whether one microphone heard both outputs. If not, the "
             "difference is wrong: measure both again."},
[NOTICE_ONE_START] = {"one_start",
    .words = "An output was measured only once. Some, Bluetooth most of all, have another delay "
             "each time they start, which the ± does not cover."},
[NOTICE_DIFFERENCES_DISAGREE] = {"differences_disagree",
    .words = "Your taps and the microphone disagree by {0} ms, and thock uses the more exact. If"
             " the games feel wrong, measure both outputs again."},
[NOTICE_WITHIN_UNCERTAINTY] = {"within_uncertainty",
    .words = "The two outputs are too close for taps to tell apart. A microphone measures more "
             "exactly."},
[NOTICE_NO_REPORTED_LATENCY] = {"no_reported_latency",
    .words = "{A} allows for the delay that the system reports, but this profile does not say how "
             "much that is. thock counts all of the delay, so your hits may come out early."},
[NOTICE_REFINE] = {"refine",
    .words = "This is a first guess: thock cannot see how you time your hits in a game{0?|, nor "
             "the game's own buffer}. Play a song, and tell thock if your hits average late or "
             "early."},
[NOTICE_SIGN_UNKNOWN] = {"not_established",
    .words = "thock does not know which way {A}'s offsets count. Calibrate once in the game on "
             "each output, and thock will remember the values."},
[NOTICE_OTHER_INSTALL] = {"other_install",
    .words = "There is also {A}. If you play that one, choose its folder instead."},
[NOTICE_REPORTED_ASSUMED_SAME] = {"no_reported_latency",
    .words = "“{A}” lacks the delay that the system reports, which some games allow for. thock "
             "assumes that it is the same on both profiles."},
[NOTICE_CALIBRATE_IN_GAME] = {"calibrate_in_game",
    .words = "Calibrate {A} once on “{B}”, in the game. thock then remembers it."},
[NOTICE_CLOSE_GAME] = {"close_game",
    .words = "{A} must be closed first. If it is running, it will put its own values back."},
[NOTICE_COMMENT_AFTER_VALUE] = {"comment_after_value",
    .words = "A comment follows {A} on its line, and the game may take it for part of the number. "
             "Move it to a line of its own."},
[NOTICE_KEY_ADDED] = {"key_added",
    .words = "The file has no {A}, which today's {B} always writes. An older version may ignore "
             "it."},
[NOTICE_REPLACES_OWN_VALUE] = {"replaces_own_value",
    .words = "This first guess replaces {0~} ms ({A}). If that feels right, keep it."},
[NOTICE_GAME_DOUBT] = {"not_established",
    .words = "{A}"},
[NOTICE_GAME_ADVICE] = {"advice",
    .words = "{A}"},
[NOTICE_UTF16] = {"utf16",
    .words = "The file is saved as UTF-16, and stays so. Not every game reads that: if yours "
             "forgets its settings, save the file as UTF-8."},
[NOTICE_GAME_RUNNING] = {"running",
    .words = "{A} is running, and would put its own values back. Close it first."},
[NOTICE_NEW_GAME] = {"new_game",
    .words = "{A} is new to thock, which takes it to be right on “{B}”.",
    .terminal = "If it is not, name its profile with --from."},
[NOTICE_FROM_IGNORED] = {"from_ignored",
    .words = "Some games are on “{A}” already, so thock starts from there and not from “{B}”."},
[NOTICE_GAME_GONE] = {"game_gone",
    .words = "{A}'s settings are gone, so it is left out. If you moved the game, choose its new "
             "folder."},
[NOTICE_WHOLE_LATENCY_WASAPI] = {"whole_latency",
    .words = "In its low-latency mode for Windows, the game does not allow for the delay that the "
             "system reports, so thock counts all of it."},
[NOTICE_RANGE_UNKNOWN] = {"range_unknown",
    .words = "Some versions of the game go no further than {0} ms each way. Check in its options "
             "that it has kept the value."},
[NOTICE_WHOLE_LATENCY_DRIVER] = {"whole_latency",
    .words = "On its {A} sound driver, the game does not allow for the delay that the system "
             "reports, so thock counts all of it."},
[NOTICE_PARTLY_REMOVED] = {"partly_removed",
    .words = "On macOS the game allows for its buffer but not for the device's latency, so hits "
             "may stay late by up to the driver's figure."},
[NOTICE_OVERRIDDEN] = {"overridden",
    .words = "The game takes {A} from {B} instead, so this change has no effect until you delete "
             "it there."},
[NOTICE_STATIC_INI] = {"static_ini",
    .words = "A Data/Static.ini in the game's install folder would override this file."},
[NOTICE_MISREAD] = {"misread",
    .words = "{A} is not a whole number in the file, so Quaver has been reading it as 0."},
[NOTICE_STRAY_LINE] = {"damaged",
    .words = "Line {0} of the file is not a setting. Delete it, or Quaver will set the file aside "
             "and reset every setting."},
[NOTICE_WHOLE_LATENCY_SETTING] = {"whole_latency",
    .words = "The game is set not to account for hardware latency, so thock counts all of the "
             "delay. If you turn that setting on, the value will no longer fit."},
[NOTICE_AUTO_ADJUST] = {"auto_adjust",
    .words = "The game is set to adjust judgetiming as you play, so the value will move. Turn the "
             "automatic adjustment off to keep it."},
[NOTICE_GAME_PROFILE] = {"game_profile",
    .words = "This is the file of the game's current profile, which overrides Main.cfg."},
[NOTICE_LASER_OFFSET] = {"laser_offset",
    .words = "Lasers have their own LaserOffset, which is left alone. It is signed like "
             "InputOffset."},
[NOTICE_QUICK_DIALOG] = {"quick_dialog",
    .words = "The game's quick dialog spans only {0} ms each way. Adjust {A} on its settings "
             "screen instead."},
[NOTICE_SYNC_TO] = {"sync_to",
    .words = "AVDelay works only with SyncTo=Music, and MicDelay counts on it. Set that under "
             "[Advanced] in the file."},
[NOTICE_SCORING_SHIFT] = {"scoring_shift",
    .words = "AVDelay shifts the scoring too. To keep that as it is, {0?lower|raise} MicDelay by "
             "{1~} ms in the game; or measure the round trip and export again."},
[NOTICE_CLAMPED] = {"clamped",
    .words = "{A}'s “{B}” stops at {0~} ms, {1~} ms short of what this profile needs."},
[NOTICE_OLD_REPORTED_LATENCY] = {"old_reported_latency",
    .words = "An earlier thock saved too small a reported latency for “{A}” ({0.1} ms), so some "
             "games may get too large an offset. Calibrate its sound again.",
    .window = "An older thock made one of these profiles, so the new values may be off. Calibrate "
              "it again to be sure."},
[NOTICE_UNREADABLE_PROFILE] = {"unreadable_profile",
    .words = "{A}"},
[NOTICE_KEPT_ASIDE] = {"kept_aside",
    .words = "Its file could not be read, so it is kept in {A}, under a name ending in .kept."},
[NOTICE_NAME_SETTINGS] = {"advice", .is_advice = true,
    .terminal = "--config takes the file or the folder."},
[NOTICE_NAME_FROM] = {"advice", .is_advice = true,
    .terminal = "Name it once with --from, as in `thock use earbuds --from wired --write`."},
[NOTICE_FORCE_REPLACES] = {"advice", .is_advice = true,
    .terminal = "--config names a new file, and --force replaces this one."},
[NOTICE_GAME_UNPLACED] = {"unplaced",
    .words = "Say which profile the games feel right on now.",
    .terminal = "Give it with --from."},

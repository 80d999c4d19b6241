[NOTICE_SEVERAL_TRACKS] = {"several_tracks",
    .words = "{A} has several sound tracks, and thock used the first. To use the second, save it "
             "on its own: `ffmpeg -i FILE -map 0:a:1 track.wav`."},
[NOTICE_UNFINISHED_HEADER] = {"unfinished_header",
    .words = "The header of {A} does not give its true length, as happens when a recorder stops "
             "before it has finished the file. All of the sound in it was read."},
[NOTICE_CODEC_DELAY] = {"codec_delay",
    .words = "{A} does not say how much its encoder delayed the sound, so every time in it may be "
             "up to {0} ms late. For an exact figure, record to WAV or FLAC."},
[NOTICE_TRUNCATED] = {"truncated", .voids_gate = true,
    .words = "{A} is cut short, or cannot be read past some point. What comes before was used."},
[NOTICE_DAMAGED] = {"damaged", .voids_gate = true,
    .words = "Part of the sound in {A} could not be decoded{0?, and what follows it comes too "
             "early|}. Copy the file again if you can."},
[NOTICE_TIMESTAMPS_JUMP] = {"timestamps_jump", .voids_gate = true,
    .words = "The timestamps in {A} jump {0} time{0||s}: its recorder lost sound or fell behind. "
             "thock followed them, with silence in each hole. Record again on an idle machine."},
[NOTICE_NOT_A_NUMBER] = {"not_a_number", .voids_gate = true,
    .words = "{A} holds samples that are NaN or infinite. They were read as silence."},
[NOTICE_SOUND_ENDS_EARLY] = {"sound_ends_early", .voids_gate = true,
    .words = "The sound of {A} ends at least {0.1} s before the file does. If that is meant, cut "
             "the file there."},

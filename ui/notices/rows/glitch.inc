[NOTICE_TOO_MANY_GLITCHES] = {"too_many",
    .words = "Only the first {0} of {1} glitches are listed."},
[NOTICE_UNMATCHED] = {"unmatched", .voids_gate = true,
    .words = "{0.2} s of sound on channel {1} is not the {A} alone, and was not checked. Record "
             "that sound with no other voices or effects, and before any filter or lossy codec."},
[NOTICE_NOISY] = {"noisy",
    .words = "The {A} stands only {0} dB above all that differs from it, so small glitches may "
             "have been missed. Capture it digitally, before any filter or lossy codec."},
[NOTICE_OPENING_MISSING] = {"late_start", .voids_gate = true,
    .words = "The recording is silent until {0.3} s, and then starts in the middle of the "
             "reference. If the game does not mean to start there, look for an output or a stream "
             "that starts late. If it does, cut the silence from the recording."},
[NOTICE_CHANNEL_STOPS] = {"cut_short", .voids_gate = true,
    .words = "A channel stops at {0.3} s, while another plays on. Look at the cable, the routing "
             "and the panning."},
[NOTICE_SOUND_STOPS] = {"cut_short", .voids_gate = true,
    .words = "The sound stops at {0.3} s, before the {1?recording|reference} does. If it was not "
             "stopped on purpose, look for a stolen voice or a stream that ran dry. If it was, "
             "cut the {1?recording|reference} there."},
[NOTICE_SOAK_CLIPPED] = {"clipping",
    .words = "The input reached full scale. Turn its gain down."},
[NOTICE_SOAK_NOISY] = {"noisy",
    .words = "The signal came back only {0} dB above the noise, so small glitches may have been "
             "missed. Turn the volume up, or use a cable."},
[NOTICE_SOAK_UNMATCHED] = {"unmatched", .voids_gate = true,
    .words = "For {0.2} s other sound covered the signal, which was not checked then. Use a "
             "cable, and turn off echo cancellation and noise suppression."},
[NOTICE_SOAK_STOPS] = {"cut_short", .voids_gate = true,
    .words = "The signal stopped at {0.3} s, and did not come back. Check the cable, and that "
             "nothing was muted."},
[NOTICE_XRUN_UNHEARD] = {"xrun",
    .words = "The driver flagged {0} of the callbacks, yet the signal came back whole. A loopback "
             "inside the sound server waits with it, where a sound card would not."},
[NOTICE_PRIORITY_REFUSED] = {"not_granted",
    .words = "Real-time priority was refused. On Linux, raise rtprio in limits.conf."},
[NOTICE_CPU_REFUSED] = {"not_granted",
    .words = "The callback could not be kept on CPU {0}. This machine has {1}, counted from 0."},
[NOTICE_STALL_UNHEARD] = {"stall_unheard",
    .words = "The stall of {0.1} ms left no mark. Either the buffer covered it, or the loopback "
             "lies inside a sound server that waited. Try a longer stall, or a cable."},

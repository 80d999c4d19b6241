[NOTICE_TOO_MANY_GLITCHES] = {"too_many",
    .words = "Only the first {0} of {1} glitches are listed."},
[NOTICE_UNMATCHED] = {"unmatched", .voids_gate = true,
    .words = "{0.3} s were silent or covered by other sound, the first at {1.3} s, and were not "
             "checked. {2?Use a cable, and turn off echo cancellation and noise suppression|Record "
             "that sound alone and with no pause, before any effect or codec}."},
[NOTICE_RESTS] = {"silent", .voids_gate = true,
    .words = "{0.3} s of silence, the first at {1.3} s, may be a rest or a dropout.",
    .terminal = "Give the sound that was played as --reference."},
[NOTICE_NOISY] = {"noisy",
    .words = "The sound is only {0} dB above the noise, so small glitches may have been missed. "
             "{1?Turn the volume up, or use a cable|Capture it digitally}."},
[NOTICE_OPENING_MISSING] = {"late_start", .voids_gate = true,
    .words = "The recording is silent until {0.3} s, and then starts in the middle of the "
             "reference. Look for an output or a stream that starts late."},
[NOTICE_EXCERPT] = {"cut_short", .voids_gate = true,
    .words = "{0.2} of the reference's {1.2} s are not in the recording. Record all of it, or cut "
             "the reference to what was played."},
[NOTICE_SOUND_STOPS] = {"cut_short", .voids_gate = true,
    .words = "The sound stops at {0.3} s, before the {1?recording|reference} does. Look for a "
             "stolen voice or a stream that ran dry, or cut the {1?recording|reference} there."},
[NOTICE_SOAK_CLIPPED] = {"clipping",
    .words = "The input reached full scale. Turn its gain down."},
[NOTICE_SOAK_WOKE_LATE] = {"late_start",
    .words = "The signal came back only after {0.1} s, so the soak ran that much longer."},
[NOTICE_SOAK_STOOD_STILL] = {"stalled", .voids_gate = true,
    .words = "The stream stood still for {0} ms, in which nothing was played or recorded. Look for "
             "what held up this program or the sound server."},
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

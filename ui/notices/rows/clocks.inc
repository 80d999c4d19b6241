[NOTICE_TRACE_NOT_WRITTEN] = {"trace_not_written",
    .words = "{A}"},
[NOTICE_CLICKS_STEPPED] = {"unstable",
    .words = "The round trip stepped from {0.2} to {1.2} ms, {2.1} s after the first click."},
[NOTICE_CLICKS_WANDERED] = {"unstable",
    .words = "The round trip wandered from {A} ms."},
[NOTICE_CLICKS_DRIFT] = {"drift",
    .words = "The round trip drifts by {0.2} ms a minute: the output and the input do not share a "
             "clock."},
[NOTICE_NO_LOOPBACK] = {"no_loopback",
    .words = "No click came back, so the hardware's share is unknown. Join the output to the "
             "input with a cable, or put a microphone by the speaker and let thock use it."},
[NOTICE_POOL_FULL] = {"pool_full", .voids_gate = true,
    .words = "{0} of {1} clicks found the voice pool full."},
[NOTICE_MISSING_CLICKS] = {"missing_clicks", .voids_gate = true,
    .words = "{0} of {1} clicks were played and never heard. The output may have slept, the "
             "stream dropped out, or noise covered them."},
[NOTICE_CLICKS_NEAR_XRUN] = {"xrun",
    .words = "The stream slipped while {0} of {1} clicks were on their way, which shows in their "
             "times. Close other programs.",
    .terminal = "Or try a longer --buffer-ms."},
[NOTICE_LOCKED_PHASE] = {"locked_phase",
    .words = "Hits are a whole number of frames apart, so each waited equally for its frame. In "
             "your game that wait may be anything up to {0.1} ms.",
    .terminal = "--frame-jitter-ms 1 shows the range."},
[NOTICE_FEW_CLICKS] = {"few_clicks", .voids_gate = true,
    .words = "Fewer than {0} clicks on a clock say too little about its SD.",
    .terminal = "Raise --clicks."},

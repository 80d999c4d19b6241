[NOTICE_OUTPUT_LATENCY] = {"output_latency",
    .words = "With the engine's output latency of {1.1} ms, {0} sound{0||s} that count{0|s|} as on time would "
             "be late. Lower the output latency or buffer size in the engine's settings."},
[NOTICE_BUSY_MACHINE] = {"busy_machine",
    .words = "The machine was busy: load {0.2}, cores {1}. The trace shows who waited for whom, "
             "but not the usual delays. Run it again on an idle machine for those."},
[NOTICE_DUMMY_DRIVER] = {"dummy_driver",
    .words = "The run used a dummy audio driver, which is not the device's path. Its callback "
             "times are a timer's; trace on a real device for those."},
[NOTICE_DROPPED_STAMPS] = {"dropped_stamps", .voids_gate = true,
    .words = "The recorder's buffer was full, and it dropped stamps: {0} in all. Sounds may seem "
             "missing, and blockers be absent. Raise capacity_stamps and trace again."},
[NOTICE_TRACE_CUT] = {"truncated", .voids_gate = true,
    .words = "The last line, {0}, is cut short and was left out. The game may have crashed, or be "
             "running still."},
[NOTICE_TRACE_UNFINISHED] = {"unfinished", .voids_gate = true,
    .words = "The trace has no end line: the game crashed, is running still, or did not close it. "
             "Its last moments may be missing."},
[NOTICE_MISSING_CALLBACK] = {"missing_callback",
    .words = "{0} planned sound{0||s} had no callback. Such a sound was dropped, was pending when "
             "the trace ended, or lost its voice to a later plan. It is not counted as on time."},
[NOTICE_STRAY_CALLBACK] = {"stray_callback",
    .words = "Left out: {0} callback{0||s} with no plan waiting on that voice. Plan a sound "
             "before it starts, and reuse a voice only once it has started."},
[NOTICE_UNPLANNED_JOB] = {"unplanned_job",
    .words = "The trace has stages of {0} job{0||s} with no plan. Such a job can be a blocker, "
             "but is in no kind's figures. Plan each job."},
[NOTICE_ESTIMATED_START] = {"estimated_start",
    .words = "{0} of {1} starts were estimated from the mixer's times, not stamped in its "
             "callback. Their delays may be off by a mix block; the stages are measured."},
[NOTICE_SHARED_THREAD_NAME] = {"shared_thread_name",
    .words = "Several jobs held one thread at once, so blockers add up to more than the wait. If "
             "the name stands for a pool, read them as the pool's."},
[NOTICE_BLOCKERS_CUT] = {"blockers_cut",
    .words = "The slow sounds have more than {0} blockers between them, so some list only their "
             "largest.",
    .terminal = "Lower --top to see more of each."},

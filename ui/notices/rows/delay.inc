[NOTICE_RECORDING_CLIPPED] = {"clipping",
    .words = "The recording is clipped, which widens the ± a little. Record with less gain."},
[NOTICE_PARTIAL] = {"partial",
    .words = "The recording holds only a part of the reference. The delay comes from that part."},
[NOTICE_REST_UNMATCHED] = {"partial",
    .words = "Only the first {0.1} s of the reference were matched. The delay after that is not "
             "known."},
[NOTICE_DELAY_STEPPED] = {"unstable",
    .words = "The delay steps from {0.2} to {1.2} ms at {A} s{2?, and again later|}. A buffer "
             "that is lost or held up does this."},
[NOTICE_OTHER_SPEED] = {"drift",
    .words = "The recording runs at another speed: it takes {0.2}% {1?longer|less time} than the "
             "reference, so the delay {1?grows|shrinks} by {2} ms a minute."},
[NOTICE_LATE_START] = {"late_start",
    .words = "The first {0.1} s of the reference are silent in the recording, as when an output "
             "has to wake. The delay comes from the rest."},
[NOTICE_RECORDING_FADED] = {"faded", .voids_gate = true,
    .words = "The sound vanished after {0.1} s. Turn off echo cancellation and noise suppression."},
[NOTICE_CHANNELS_DIFFER] = {"several_arrivals",
    .words = "This is channel {1}. The sound also arrives after {2.1} ms on channel {3}.",
    .terminal = "For that one, add --channel {3}."},
[NOTICE_SEVERAL_ARRIVALS] = {"several_arrivals",
    .words = "The sound also arrives after {2.1} ms, within {1} dB. The earlier path is often a "
             "leak: turn off input monitoring and any other loudspeaker."},
[NOTICE_DELAY_WANDERS] = {"unstable",
    .words = "The delay moves, and not at a steady rate. A resampler that adapts does this, and "
             "so does a microphone that is moved."},
[NOTICE_DRIFT] = {"drift",
    .words = "The delay {0?grows|shrinks} by {2.2} ms a minute ({1.1} ppm): the output and the "
             "input do not share a clock. Use one device for both, or follow the output's clock."},
[NOTICE_UNCLEAR_START] = {"unclear_start",
    .words = "The ± is wide because the first arrival is not clear. Play the sound louder, or "
             "move the microphone closer."},
[NOTICE_FAINT] = {"faint",
    .words = "The sound came back {0} dB down, so it may be crosstalk. Turn the volume or the "
             "input's gain up."},
[NOTICE_PROBE_CLIPPED] = {"clipping",
    .words = "The input clipped, so the probe was turned down to {0} dBFS and measured again. "
             "Turn the input's gain down."},
[NOTICE_XRUN_WHILE_FOLLOWED] = {"xrun",
    .words = "The driver flagged {0} xrun{0||s}. Each can shift the latency.",
    .terminal = "A larger --buffer-ms makes them rarer."},
[NOTICE_XRUN_AT_START] = {"xrun",
    .words = "The stream broke off before it settled. The figure is from after that.",
    .terminal = "--seconds shows whether it stays."},
[NOTICE_PROBE_UNHEARD] = {"faded", .voids_gate = true,
    .words = "The probe was not heard for {0.1} s in all, first at {1.1} s. Check the cable, and "
             "turn off echo cancellation and noise suppression."},
[NOTICE_STARTS_DIFFER] = {"unstable",
    .words = "The round trip changes each time the stream starts: from {A} ms in {0} starts. No "
             "offset can be more exact than that."},
[NOTICE_OTHER_DEVICE] = {"other_device",
    .words = "The profile was made on \"{A}\", and this round trip on \"{B}\". If those are "
             "different devices, give each a profile of its own."},
[NOTICE_PROBE_REMOVED] = {"faded", .voids_gate = true,
    .words = "Something on the path removes the probe once it starts."},
[NOTICE_CHECK_DEFAULTS] = {"advice", .is_advice = true,
    .terminal = "`thock devices` shows which are the default."},
[NOTICE_TRY_LARGER_BUFFER] = {"advice", .is_advice = true,
    .terminal = "Or try a larger --buffer-ms."},
[NOTICE_SEARCH_ALL_CHANNELS] = {"advice", .is_advice = true,
    .terminal = "Leave --channel out, and thock searches them all."},
[NOTICE_USE_THE_PROBE] = {"advice", .is_advice = true,
    .terminal = "`thock probe` writes the sound that is easiest to time."},

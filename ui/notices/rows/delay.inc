[NOTICE_RECORDING_CLIPPED] = {"clipping",
    .words = "The recording is clipped, which blurs the delay a little. Record with less gain."},
[NOTICE_PARTIAL] = {"partial",
    .words = "The recording holds only a part of the reference. The delay comes from that part."},
[NOTICE_DELAY_STEPPED] = {"unstable",
    .words = "The delay steps from {0.2} to {1.2} ms, {2.1} s into the recording{3?, and again "
             "later|}. Sound that is lost or held up does this. One offset cannot hold across a "
             "step."},
[NOTICE_OTHER_SPEED] = {"drift",
    .words = "The recording runs at another speed than the reference: it takes {0.2}% "
             "{1?longer|less time}, as {A}. The delay {1?grows|shrinks} by {2} ms a minute, so no "
             "fixed offset can hold."},
[NOTICE_LATE_START] = {"late_start",
    .words = "The first {0.1} s of the reference are missing from the recording, as when an "
             "output has to wake. The delay comes from the rest."},
[NOTICE_RECORDING_FADED] = {"faded", .voids_gate = true,
    .words = "The sound faded or vanished after {0.1} s. Echo cancellation and noise suppression "
             "do that: turn them off, and record again."},
[NOTICE_CHANNELS_DIFFER] = {"several_arrivals",
    .words = "The sound arrives after {0.1} ms on channel {1}, and after {2.1} ms on channel {3}. "
             "The result is that of channel {1}.",
    .terminal = "If you mean the other, run this again with --channel {3}."},
[NOTICE_SEVERAL_ARRIVALS] = {"several_arrivals",
    .words = "The sound arrives at {0.1} ms and, within {1} dB, at {2.1} ms. The earlier one is "
             "often a leak from output to input, and the later one the path that you mean. Turn "
             "off input monitoring and any other loudspeaker to be sure."},
[NOTICE_DELAY_WANDERS] = {"unstable",
    .words = "The delay moves between {A} ms, and not at a steady rate. A resampler that adapts "
             "does this, and so does a microphone that is moved. One offset cannot hold more "
             "closely than that."},
[NOTICE_DRIFT] = {"drift",
    .words = "The delay {0?grows|shrinks} by {1.1} ppm, which is {2.2} ms a minute: the output "
             "and the input do not share a clock. A fixed offset cannot hold between the two; use "
             "one device for both, or follow the output's own clock."},
[NOTICE_UNCLEAR_START] = {"unclear_start",
    .words = "It is not clear where the sound first arrives, so the uncertainty is wide. Play it "
             "louder, or move the microphone closer to the loudspeaker.",
    .terminal = "The sound from `thock probe` gives the clearest start."},
[NOTICE_FAINT] = {"faint",
    .words = "The sound came back {0} dB down. Turn the volume or the input's gain up, and make "
             "sure that this is the path you mean and not crosstalk."},
[NOTICE_PROBE_CLIPPED] = {"clipping",
    .words = "The input clipped, so the probe was turned down to {0} dBFS and measured again. "
             "Turn the input's gain down before you record anything else."},
[NOTICE_XRUN_WHILE_FOLLOWED] = {"xrun",
    .words = "The driver flagged an xrun {0} time{0||s} while the stream was followed. Each can "
             "shift the latency.",
    .terminal = "A larger --buffer-ms makes them rarer."},
[NOTICE_XRUN_AT_START] = {"xrun",
    .words = "The stream stumbled before it settled. The figure is that of the steady stream that "
             "followed.",
    .terminal = "--seconds shows whether it stays so."},
[NOTICE_PROBE_UNHEARD] = {"faded", .voids_gate = true,
    .words = "The probe faded or vanished for {0.1} s in all, and the delay in that time is not "
             "known. Echo cancellation and noise suppression do that, as does moving the "
             "microphone."},
[NOTICE_STARTS_DIFFER] = {"unstable",
    .words = "The round trip changes each time the stream starts: from {A} ms in {0} starts. No "
             "offset can be more exact than that."},
[NOTICE_ROUND_TRIP_STEPPED] = {"unstable",
    .words = "The latency stepped from {0.2} to {1.2} ms at {2.1} s{3?, and again later|}. That "
             "follows an xrun, or a change of buffer. One offset cannot hold across a step."},
[NOTICE_OTHER_DEVICE] = {"other_device",
    .words = "The profile was made on \"{A}\", and this round trip on \"{B}\". If those are "
             "different devices, give each a profile of its own."},
[NOTICE_PROBE_REMOVED] = {"faded", .voids_gate = true,
    .words = "Something on the path removes the probe once it starts."},
[NOTICE_CHECK_DEFAULTS] = {"advice", .is_advice = true,
    .terminal = "`thock devices` shows which are the default."},
[NOTICE_TRY_LARGER_BUFFER] = {"advice", .is_advice = true,
    .terminal = "Or try a larger --buffer-ms."},

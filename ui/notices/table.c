/* One row for each notice_id, in its order. notices.h tells how the words take their facts. */
#include "ui/notices/notices.h"

/* clang-format off */
static const notice_kind NOTICES[NOTICE_COUNT] = {
    /* Any command */
    [NOTICE_MORE_NOTICES] = {"more_warnings",
        .words = "{0} more warning{0| is|s are} not listed. Mend those above, and run this again."},
    [NOTICE_BEYOND_LIMIT] = {"beyond_limit",
        .words = "{A}.",
        .terminal = "--{B} allows {0~}."},

    /* Sound files */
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

    /* Devices */
    [NOTICE_NO_SOUND_CARD] = {"no_sound_card", .voids_gate = true,
        .words = "No sound card can be used, so thock simulates one. Its figures say nothing about "
                 "this computer, and are never saved."},
    [NOTICE_BUFFER_IGNORED] = {"buffer_ignored",
        .words = "On JACK the server alone sets the buffer."},
    [NOTICE_HEADSET_MICROPHONE] = {"headset_microphone",
        .words = "\"{A}\" is a Bluetooth microphone. Using it puts the headset into call mode, whose "
                 "delay is not what a game gets. Choose another microphone."},
    [NOTICE_MAYBE_HEADSET] = {"headset_microphone",
        .words = "If \"{A}\" is a Bluetooth headset, using its microphone puts it into call mode, "
                 "whose delay is not what a game gets. A wired one is fine."},
    [NOTICE_MONITOR_INPUT] = {"monitor_input",
        .words = "\"{A}\" is a monitor: a copy of the sound that never leaves the computer. To "
                 "measure speakers or headphones, choose a microphone or a cable as the input."},
    [NOTICE_BUFFER_RAISED] = {"buffer_raised",
        .words = "The sound kept breaking up, so thock lengthened its buffer to {0} ms. That buffer "
                 "is part of the delay that it measures."},
    [NOTICE_INTERRUPTED] = {"interrupted", .voids_gate = true,
        .words = "Stopped early. The result covers the time until then."},
    [NOTICE_IMPLAUSIBLE_REPORT] = {"implausible_report",
        .words = "The driver says that the output takes {0.1} ms, more than the whole round trip. A "
                 "game that trusts it will correct too much."},
    [NOTICE_NO_USABLE_REPORT] = {"implausible_report",
        .words = "The driver gives no usable figure for its delay, so the output's share is less "
                 "certain. The round trip does not depend on it."},
    [NOTICE_RATE_CHANGED] = {"rate_changed",
        .words = "\"{A}\" does not take {0} Hz, so {1} Hz was used."},
    [NOTICE_HOST_CHANGED] = {"host_changed",
        .words = "WASAPI did not work, so thock plays through {A}, which adds a delay that most games "
                 "do not have."},
    [NOTICE_NO_OUTPUT] = {"no_sound_card",
        .words = "No sound card was found. Plug one in, or start the sound server."},
    [NOTICE_DEFAULT_BUSY] = {"default_busy", .voids_gate = true,
        .words = "Another program holds the default sound card, so thock uses \"{A}\". Close that "
                 "program to use the default."},
    [NOTICE_ONLY_CARD_BUSY] = {"default_busy", .voids_gate = true,
        .words = "Another program holds the sound card. Close it, and try again."},
    [NOTICE_NO_PLUG_IN] = {"no_plug_in", .voids_gate = true,
        .words = "Games play through the sound server, which thock cannot reach without ALSA's "
                 "plug-in. Install libasound2-plugins (on Fedora alsa-plugins-pulseaudio, on Arch "
                 "alsa-plugins)."},
    [NOTICE_DEVICE_HELP] = {"advice", .is_advice = true,
        .terminal = "`thock devices` lists the devices, {0?|and }`thock doctor` checks them{0?, "
                    "and --device virtual simulates one|}."},

    /* analyze and measure */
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
        .words = "The first {0.1} s of the reference are missing from the recording, as when an output "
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

    /* glitch and soak */
    [NOTICE_TOO_MANY_GLITCHES] = {"too_many",
        .words = "Only the first {0} of {1} glitches are listed."},
    [NOTICE_UNMATCHED] = {"unmatched", .voids_gate = true,
        .words = "{0.3} s were silent, covered by other sound or too unclear to match, the first at "
                 "{1.3} s. {2?Use a cable, and turn off echo cancellation and noise suppression|Record "
                 "that sound alone and with no pause, before any effect or codec}."},
    [NOTICE_RESTS] = {"silent", .voids_gate = true,
        .words = "{0.3} s of silence, the first at {1.3} s, may be a rest or a dropout.",
        .terminal = "Give the sound that was played as --reference."},
    [NOTICE_NOISY] = {"noisy",
        .words = "The sound is only {0} dB above the noise, so small glitches may have been missed. "
                 "{1?Turn the volume up, or use a cable|Capture it digitally}."},
    [NOTICE_OPENING_MISSING] = {"late_start", .voids_gate = true,
        .words = "The sound starts only at {0.3} s{1?|, in the middle of the reference}. Look for an "
                 "output or a stream that starts late{1?, or cut off the silence|}."},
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

    /* clocks */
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

    /* sync */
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

    /* watch */
    [NOTICE_PICTURE_UNREADABLE] = {"no_picture",
        .words = "The picture was not timed: the window could not be read. Run the game in a window "
                 "that is wholly on the screen."},
    [NOTICE_PICTURE_STILL] = {"no_picture",
        .words = "The picture was not timed: the window never changed. Choose a key that shows "
                 "something, and leave full screen."},
    [NOTICE_PICTURE_UNRELATED] = {"no_picture",
        .words = "The picture was not timed: no first frame could be tied to the key. Choose a calmer "
                 "scene.",
        .terminal = "Or raise --gap-ms."},
    [NOTICE_PRESSES_STOPPED] = {"interrupted", .voids_gate = true,
        .words = "Stopped after {0} of {1} presses."},
    [NOTICE_PRESSES_LOST_FOCUS] = {"interrupted", .voids_gate = true,
        .words = "The game's window closed, was covered or lost the focus after {0} of {1} presses."},
    [NOTICE_PRESSES_TIMED_OUT] = {"interrupted", .voids_gate = true,
        .words = "The time ran out after {0} of {1} presses."},
    [NOTICE_MISSING_SOUNDS] = {"missing_sounds", .voids_gate = true,
        .words = "The sound was found after only {0} of {1} presses.",
        .terminal = "If the game ignores a press that comes too soon, raise --gap-ms."},
    [NOTICE_LATE_SOUNDS] = {"outliers",
        .words = "{0} of {1} sounds came much later than the rest, up to {2} ms after the key."},
    [NOTICE_START_UNDER_MUSIC] = {"hidden_start",
        .words = "The music could hide a soft beginning up to {0} ms sooner.",
        .terminal = "Turn it off, or give --sound FILE."},
    [NOTICE_START_UNDER_TAIL] = {"hidden_start",
        .words = "The last sound's tail could hide a soft beginning up to {0} ms sooner.",
        .terminal = "Raise --gap-ms, or give --sound FILE."},
    [NOTICE_OTHER_SOUND] = {"other_sound", .voids_gate = true,
        .words = "The game did not play the sound's file, or changed its pitch. The figures are of "
                 "what it did play."},
    [NOTICE_LEADING_SILENCE] = {"leading_silence",
        .words = "The sound's file begins with {0} ms of silence."},
    [NOTICE_BASELINE_OTHER_KEY] = {"other_setup",
        .words = "The baseline timed the key {A}, so it may be of another sound."},
    [NOTICE_BASELINE_OTHER_OUTPUT] = {"other_setup",
        .words = "The baseline is of another output, \"{A}\" ({B}), so the change may not be the "
                 "game's."},
    [NOTICE_ADVISE_ON_KEY] = {"advice", .is_advice = true,
        .words = "{0?The window did answer, so the game received the key|The window did not answer "
                 "the key either: check that it does something here}."},
    [NOTICE_ADVISE_MUSIC_OFF] = {"advice", .is_advice = true,
        .words = "Turn the music off.",
        .terminal = "The sound's own file, given with --sound, is found under louder music."},
    [NOTICE_ADVISE_LONGER_GAP] = {"advice", .is_advice = true,
        .words = "The sound may come, or last, more than {0} ms after the key.",
        .terminal = "If so, raise --gap-ms."},
    [NOTICE_SERVER_LOST_TIME] = {"xrun",
        .words = "The sound server lost time, and those moments were left out. A busy machine can make "
                 "a game late: close other programs."},

    /* trace */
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

    /* plays */
    [NOTICE_PLAYER_ASSUMED] = {"player_assumed",
        .words = "The game's settings name no player, so the commonest name was taken: \"{A}\"."},
    [NOTICE_REPLAYS_DAMAGED] = {"damaged",
        .words = "Passed over {0} damaged {0|replay|replays}."},
    [NOTICE_REPLAYS_UNKNOWN] = {"unknown_replays",
        .words = "Passed over {0} {0|play|plays} with a mode or a mod that thock cannot time."},
    [NOTICE_REPLAYS_WITHOUT_CHART] = {"no_chart",
        .words = "Passed over {0} {0|play|plays} whose beatmap is gone or has changed."},
    [NOTICE_REPLAYS_UNMATCHED] = {"unmatched",
        .words = "Passed over {0} {0|play that is|plays that are} too short, or far from the rest."},
    [NOTICE_CORRECTION_IGNORED] = {"correction_ignored",
        .words = "The last correction, of {0} ms, did not move your hits by half of that. You may be "
                 "playing by eye, which no offset mends, so it is better undone.",
        .terminal = "`thock export {A} --undo` does that."},

    /* Profiles and games */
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

    /* Calibration */
    [NOTICE_MICROPHONE_SILENT] = {"clicks_not_heard",
        .words = "The microphone was completely silent, so your taps were used instead. Check that it "
                 "is not muted, and that thock has permission to use it in your system's privacy "
                 "settings."},
    [NOTICE_CLICKS_NOT_HEARD] = {"clicks_not_heard",
        .words = "The microphone did not hear the clicks, so it was closed and your taps were used "
                 "instead. It needs loudspeakers, not headphones."},
    [NOTICE_TAPS_FOR_MONITOR] = {"monitor_input",
        .words = "No microphone is chosen: the input is only a copy of the computer's own sound. Your "
                 "taps were used instead. Plug in a microphone to try again."},
    [NOTICE_TAPS_FOR_HEADSET] = {"headset_microphone",
        .words = "The microphone is a headset's own. Opening it would change the headset's delay, so "
                 "your taps were used instead. Choose another microphone to try again."},
    [NOTICE_NO_MICROPHONE] = {"no_microphone",
        .words = "The microphone could not be used, so your taps were used instead. {A}"},
    [NOTICE_DIAL_ALONE] = {"dial_alone",
        .words = "The dial only tells how far sound and picture are apart. Do the sound step too, so "
                 "that there are offsets to save."},
    [NOTICE_PICTURE_EARLY] = {"picture_early",
        .words = "The picture's offset is now below zero, and no picture can come early. That is fine "
                 "if you tend to tap ahead of the beat. If not, the dial is off."},
    [NOTICE_KEYS_NOT_HEARD] = {"keys_not_heard",
        .words = "The microphone did not hear your key presses clearly, so your taps were used "
                 "instead. Put it beside you, tap more firmly or use a louder key."},
    [NOTICE_IGNORED_LINES] = {"ignored_lines",
        .words = "{A} holds no taps from line {0} on; that is left out."},

    /* The window */
    [NOTICE_SETTINGS_UNREADABLE] = {"settings",
        .words = "{A}"},
    [NOTICE_SETTINGS_NOT_SAVED] = {"settings",
        .words = "{A}"},
    [NOTICE_NOT_SAVED] = {"not_saved",
        .words = "{A}"},
};
/* clang-format on */

const notice_kind *notice_kind_of(notice_id id)
{
    return &NOTICES[id];
}

/* The layout of libthock's public structs on every 64-bit system, as released. Games that were
 * compiled earlier rely on it: add lines for what is new, and never change one. */
#include <thock/thock.h>

#define SIZE(type, bytes) _Static_assert(sizeof(void *) != 8 || sizeof(type) == (bytes), #type)
#define FIELD(type, field, offset, bytes)                                                          \
    _Static_assert(sizeof(void *) != 8 ||                                                          \
                       (offsetof(type, field) == (offset) && sizeof((type *)0)->field == (bytes)), \
                   #type "." #field)

_Static_assert(THOCK_CANCELLED == 20 && THOCK_METHOD_DRIVER == 6 && THOCK_VOICE_CANCELLED == 3 &&
                   THOCK_TAPS_DONE == 3,
               "an enum grows only at its end");

SIZE(thock_frame_timing, 32);
FIELD(thock_frame_timing, period_ms, 0, 8);
FIELD(thock_frame_timing, uncertainty_ms, 8, 8);
FIELD(thock_frame_timing, missed_frames, 16, 8);
FIELD(thock_frame_timing, last_refresh_ns, 24, 8);

SIZE(thock_mixer_config, 32);
FIELD(thock_mixer_config, sample_rate, 0, 8);
FIELD(thock_mixer_config, voices, 8, 8);
FIELD(thock_mixer_config, lookahead_ms, 16, 8);
FIELD(thock_mixer_config, ceiling, 24, 4);

SIZE(thock_sound, 24);
FIELD(thock_sound, samples, 0, 8);
FIELD(thock_sound, frames, 8, 8);
FIELD(thock_sound, gain, 16, 4);

SIZE(thock_receipt, 32);
FIELD(thock_receipt, voice, 0, 8);
FIELD(thock_receipt, outcome, 8, 4);
FIELD(thock_receipt, frame, 16, 8);
FIELD(thock_receipt, handed_ns, 24, 8);

SIZE(thock_mixer_counts, 40);
FIELD(thock_mixer_counts, started, 0, 8);
FIELD(thock_mixer_counts, late, 8, 8);
FIELD(thock_mixer_counts, pool_full, 16, 8);
FIELD(thock_mixer_counts, cancelled, 24, 8);
FIELD(thock_mixer_counts, lost_receipts, 32, 8);

SIZE(thock_figure, 24);
FIELD(thock_figure, method, 0, 4);
FIELD(thock_figure, ms, 8, 8);
FIELD(thock_figure, margin_ms, 16, 8);

SIZE(thock_profile, 1704);
FIELD(thock_profile, name, 0, 256);
FIELD(thock_profile, audio, 256, 24);
FIELD(thock_profile, video, 280, 24);
FIELD(thock_profile, bias, 304, 24);
FIELD(thock_profile, reported, 328, 24);
FIELD(thock_profile, round_trip, 352, 24);
FIELD(thock_profile, output, 376, 256);
FIELD(thock_profile, host_api, 632, 256);
FIELD(thock_profile, display, 888, 256);
FIELD(thock_profile, input, 1144, 256);
FIELD(thock_profile, sample_rate, 1400, 8);
FIELD(thock_profile, buffer_frames, 1408, 4);
FIELD(thock_profile, date, 1412, 32);

SIZE(thock_song_drift, 40);
FIELD(thock_song_drift, drift_ppm, 0, 8);
FIELD(thock_song_drift, uncertainty_ppm, 8, 8);
FIELD(thock_song_drift, played_s, 16, 8);
FIELD(thock_song_drift, game_ahead_ms, 24, 8);
FIELD(thock_song_drift, interruptions, 32, 8);

SIZE(thock_error, 1028);
FIELD(thock_error, status, 0, 4);
FIELD(thock_error, message, 4, 1024);

SIZE(thock_tap_result, 72);
FIELD(thock_tap_result, offset_ms, 0, 8);
FIELD(thock_tap_result, margin_ms, 8, 8);
FIELD(thock_tap_result, sd_ms, 16, 8);
FIELD(thock_tap_result, used, 24, 8);
FIELD(thock_tap_result, rejected, 32, 8);

SIZE(thock_taps_config, 56);
FIELD(thock_taps_config, tempo_bpm, 0, 8);
FIELD(thock_taps_config, lookahead_ms, 8, 8);
FIELD(thock_taps_config, min_taps, 16, 4);
FIELD(thock_taps_config, max_bars, 20, 4);

SIZE(thock_beat, 16);
FIELD(thock_beat, due_ns, 0, 8);
FIELD(thock_beat, place, 8, 4);

SIZE(thock_taps_progress, 48);
FIELD(thock_taps_progress, state, 0, 4);
FIELD(thock_taps_progress, fraction, 8, 8);
FIELD(thock_taps_progress, taps, 16, 8);
FIELD(thock_taps_progress, taps_in_rests, 24, 1);

SIZE(thock_trace_config, 72);
FIELD(thock_trace_config, args, 0, 8);
FIELD(thock_trace_config, arg_count, 8, 8);
FIELD(thock_trace_config, driver, 16, 8);
FIELD(thock_trace_config, capacity_stamps, 24, 8);
FIELD(thock_trace_config, skip_cpu_time, 32, 1);
FIELD(thock_trace_config, simulated, 33, 1);

SIZE(thock_trace_stage, 64);
FIELD(thock_trace_stage, job, 0, 8);
FIELD(thock_trace_stage, name, 8, 8);
FIELD(thock_trace_stage, thread, 16, 8);
FIELD(thock_trace_stage, within, 24, 8);
FIELD(thock_trace_stage, start_ns, 32, 8);
FIELD(thock_trace_stage, end_ns, 40, 8);
FIELD(thock_trace_stage, cpu_ns, 48, 8);
FIELD(thock_trace_stage, has_cpu_time, 56, 1);

SIZE(thock_trace_span, 72);
FIELD(thock_trace_span, stage, 0, 64);
FIELD(thock_trace_span, cpu_start_ns, 64, 8);

SIZE(thock_mixer_position, 48);
FIELD(thock_mixer_position, frame, 0, 8);
FIELD(thock_mixer_position, next_frame, 8, 8);
FIELD(thock_mixer_position, block_ns, 16, 8);

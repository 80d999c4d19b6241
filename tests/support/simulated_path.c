#include "tests/support/simulated_path.h"

#include "measure/loopback/player.h"
#include "tests/support/test.h"

static const double REVERB_MS = 150, REVERB_DECAY_MS = 45;
static const double LONGEST_SEEK_SECONDS = 12;
enum { REVERB_ECHOES = 200, BLOCK_FRAMES = 32, PROGRESS_FRAMES = 256 };

struct path_simulator {
    const simulated_path *path;
    double rate;
    thock_interpolator *interpolator;
    thock_random random;
    thock_signal direct; /* all that has come by the direct path, for the reverberation */
    struct {
        int64_t frames;
        float gain;
    } reverb[REVERB_ECHOES];
    thock_signal reversed_response;
    double smoothed;
};

double path_rate(const simulated_path *path)
{
    return path->sample_rate > 0 ? path->sample_rate : 8000;
}

path_simulator *simulator_create(const simulated_path *path, int64_t frames)
{
    path_simulator *sim = malloc(sizeof *sim);
    require(sim, "out of memory");
    size_t taps = path->response.count;
    *sim = (path_simulator){
        .path = path,
        .rate = path_rate(path),
        .interpolator = thock_interpolator_create(),
        .random = {~path->seed},
        .direct = thock_signal_new((thock_span){0, frames}),
        .reversed_response = thock_signal_new((thock_span){1 - (int64_t)taps, 1}),
    };
    require(sim->interpolator && sim->direct.samples && sim->reversed_response.samples,
            "out of memory");
    for (size_t i = 0; i < taps; i++)
        sim->reversed_response.samples[i] = path->response.samples[taps - 1 - i];
    for (size_t i = 0; i < REVERB_ECHOES; i++) {
        double after_ms = thock_random_between(&sim->random, 3, REVERB_MS);
        sim->reverb[i].frames = whole_frames(after_ms, sim->rate);
        sim->reverb[i].gain = (float)(path->reverb_gain * exp(-after_ms / REVERB_DECAY_MS) *
                                      thock_random_between(&sim->random, -1, 1));
    }
    return sim;
}

void simulator_destroy(path_simulator *sim)
{
    free(sim->interpolator);
    thock_signal_free(&sim->direct);
    thock_signal_free(&sim->reversed_response);
    free(sim);
}

static double played_at(const path_simulator *sim, thock_signal played, int64_t frame,
                        double after_ms)
{
    const simulated_path *path = sim->path;
    double since_jump_s = (double)frame / sim->rate - path->jump_at_s;
    double jumps = since_jump_s < 0         ? 0
                   : path->jump_every_s > 0 ? 1 + floor(since_jump_s / path->jump_every_s)
                                            : 1;
    if (path->jump_back_at_s > 0 && (double)frame >= path->jump_back_at_s * sim->rate)
        jumps = 0;
    double delay = frames_from_ms(path->delay_ms + after_ms + jumps * path->jump_ms, sim->rate) +
                   1e-6 * path->bend_ppm * fmax(0, (double)frame - path->bend_at_s * sim->rate);
    double source = ((double)frame - delay) / (1 + 1e-6 * path->drift_ppm);
    float value = 0;
    if (source >= path->wake_s * sim->rate || path->wake_s == 0)
        thock_interpolator_read(sim->interpolator, played, source, 1, &value, 1);
    return path->fade_at_s > 0 && source > path->fade_at_s * sim->rate ? path->fade_gain * value
                                                                       : value;
}

static double sound_at(path_simulator *sim, thock_signal played, int64_t frame)
{
    const simulated_path *path = sim->path;
    double sound = played_at(sim, played, frame, 0);
    sim->direct.samples[frame] = (float)sound;
    if (path->response.count)
        sound = thock_signal_dot(thock_signal_shifted(sim->reversed_response, frame), sim->direct);
    for (size_t i = 0; i < PATH_MAX_ECHOES; i++)
        if (path->echoes[i].gain != 0)
            sound += path->echoes[i].gain * played_at(sim, played, frame, path->echoes[i].after_ms);
    for (size_t i = 0; path->reverb_gain > 0 && i < REVERB_ECHOES; i++)
        sound += sim->reverb[i].gain * thock_signal_at(sim->direct, frame - sim->reverb[i].frames);
    if (path->low_pass_hz > 0) {
        sim->smoothed +=
            (1 - exp(-2 * THOCK_PI * path->low_pass_hz / sim->rate)) * (sound - sim->smoothed);
        sound = sim->smoothed;
    }
    return path->cut ? 0 : path->gain == 0 ? sound : path->gain * sound;
}

void simulator_hear(path_simulator *sim, thock_signal played, int64_t frame, float *heard,
                    size_t channels)
{
    const simulated_path *path = sim->path;
    double sound = sound_at(sim, played, frame);
    double hum = path->hum_peak * sin(2 * THOCK_PI * path->hum_hz * (double)frame / sim->rate);
    for (size_t channel = 0; channel < channels; channel++) {
        bool wired = !path->only_channel || path->only_channel == channel + 1;
        if (channel == 1 && path->second_later_ms != 0)
            sound = played_at(sim, played, frame, path->second_later_ms) * path->second_gain;
        double noise = path->noise_rms * thock_random_normal(&sim->random);
        heard[channel] = (float)clamp((wired ? sound : 0) + hum + noise, -1, 1);
    }
}

thock_signal path_record(const simulated_path *path, thock_signal played)
{
    int64_t frames = (int64_t)played.count + whole_frames(path->delay_ms + 500, path_rate(path));
    path_simulator *sim = simulator_create(path, frames);
    thock_signal recording = thock_signal_new((thock_span){0, frames});
    for (size_t i = 0; i < recording.count; i++)
        simulator_hear(sim, played, (int64_t)i, &recording.samples[i], 1);
    simulator_destroy(sim);
    return recording;
}

static bool one_in(thock_random *random, size_t chances)
{
    return thock_random_below(random, chances) == 0;
}

simulated_path random_plain_path(thock_random *random)
{
    const double probe_rms = 0.13;
    simulated_path path = {.seed = thock_random_bits(random)};
    double snr_db = thock_random_between(random, -15, 50);
    path.delay_ms = thock_random_between(random, 10, 300);
    path.gain = gain_from_db(thock_random_between(random, -60, -12));
    if (snr_db > 20 && one_in(random, 6))
        path.gain = thock_random_between(random, 4, 30);
    path.noise_rms = path.gain * probe_rms / gain_from_db(snr_db);
    if (one_in(random, 2))
        path.drift_ppm = thock_random_between(random, -500, 500);
    if (path.gain < 1 && one_in(random, 3)) {
        path.hum_peak = path.gain * thock_random_between(random, 0, 2);
        path.hum_hz = thock_random_between(random, 30, 1000);
    }
    if (one_in(random, 4))
        path.echoes[0] = (path_echo){thock_random_between(random, 0.5, 40),
                                     thock_random_between(random, -0.5, 0.5)};
    if (one_in(random, 2))
        path.gain = -path.gain;
    return path;
}

simulated_path random_room_path(thock_random *random)
{
    simulated_path path = {.seed = thock_random_bits(random), .gain = 0.05};
    path.delay_ms = thock_random_between(random, 10, 300);
    path.drift_ppm = thock_random_between(random, -100, 100);
    path.noise_rms = gain_from_db(thock_random_between(random, -70, -30));
    path.reverb_gain = thock_random_between(random, 0.1, 1.5);
    path.low_pass_hz = thock_random_between(random, 500, 3000);
    path.echoes[0] =
        (path_echo){thock_random_between(random, 2, 45), thock_random_between(random, -3.5, 3.5)};
    return path;
}

thock_signal new_probe(double seconds, double sample_rate, uint64_t seed)
{
    probe_generator probe;
    probe_start(&probe, sample_rate, seed);
    thock_signal signal = thock_signal_new((thock_span){0, frames_in(seconds, sample_rate)});
    for (size_t i = 0; i < signal.count; i++)
        signal.samples[i] = 0.25F * probe_next(&probe);
    return signal;
}

offline_outcome analyze_signals(thock_signal reference, thock_signal recording, double sample_rate)
{
    offline_outcome outcome = {0};
    delay_source played = delay_source_of(&reference, 1, sample_rate);
    delay_source heard = delay_source_of(&recording, 1, sample_rate);
    outcome.status =
        delay_analyze(&played, &heard, &outcome.analysis, &outcome.notices, &outcome.error);
    return outcome;
}

offline_outcome analyze_through(const simulated_path *path, thock_signal reference)
{
    thock_signal recording = path_record(path, reference);
    offline_outcome outcome = analyze_signals(reference, recording, path_rate(path));
    thock_signal_free(&recording);
    return outcome;
}

live_outcome measure_through(const simulated_path *path, meter_config config, bool flag_xrun)
{
    config.sample_rate = path_rate(path);
    config.channels = PATH_CHANNELS;
    int64_t longest = frames_in(config.seconds + LONGEST_SEEK_SECONDS, config.sample_rate);
    path_simulator *sim = simulator_create(path, longest);
    thock_signal played = thock_signal_new((thock_span){0, longest});
    loopback_meter *meter = meter_create(&config);
    require(meter && played.samples, "out of memory");
    probe_player player;
    player_start(&player, config.sample_rate, path->seed);

    live_outcome outcome = {.first_reading_s = NAN};
    loopback_progress progress = meter_progress(meter);
    for (int64_t now = 0; progress.phase != LOOPBACK_ENDED; now += BLOCK_FRAMES) {
        require(now + BLOCK_FRAMES <= longest, "the meter never ended");
        float heard[BLOCK_FRAMES * PATH_CHANNELS];
        player_set_peak(&player, meter_output_peak(meter));
        player_render(&player, played.samples + now, BLOCK_FRAMES);
        for (int64_t i = 0; i < BLOCK_FRAMES; i++)
            simulator_hear(sim, played, now + i, heard + i * PATH_CHANNELS, PATH_CHANNELS);
        meter_feed(meter, played.samples + now, heard, BLOCK_FRAMES);
        outcome.seconds = (double)(now + BLOCK_FRAMES) / config.sample_rate;
        if (flag_xrun && outcome.seconds >= path->jump_at_s) {
            meter_note_xrun(meter, now);
            flag_xrun = false;
        }
        meter_think(meter);
        if (now % PROGRESS_FRAMES == 0 || meter_output_peak(meter) == 0)
            progress = meter_progress(meter);
        if (isnan(outcome.first_reading_s) && !isnan(progress.reading_ms))
            outcome.first_reading_s = outcome.seconds;
    }
    outcome.status = meter_finish(meter, &outcome.take, &outcome.notices, &outcome.error);
    outcome.first_peak = thock_signal_peak(
        thock_signal_view(played, (thock_span){0, frames_in(0.5, config.sample_rate)}));
    outcome.highest_peak = thock_signal_peak(played);
    meter_destroy(meter);
    thock_signal_free(&played);
    simulator_destroy(sim);
    return outcome;
}

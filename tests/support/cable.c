#include "tests/support/cable.h"

#include "calib/support/random.h"
#include "calib/support/ring.h"
#include "tests/support/test.h"

#include <jack/jack.h>
#include <thock/time.h>

enum { HISTORY = 1 << 19, HALF_TAPS = 32, PHASES = 1024, CHANNELS = 2, MAX_ONSETS = 4096 };
static const float AUDIBLE = 1e-5F, LOUD = 0.02F;
static const double SILENCE_BEFORE_ONSET_S = 0.1;

static struct {
    cable_path path;
    jack_client_t *client;
    jack_port_t *playback[CHANNELS], *capture[CHANNELS];
    double sample_rate;
    thock_ring onsets;
    thock_random random;
    _Atomic float peak;
    int64_t frame, first_sound_frame, last_loud_frame;
    float history[HISTORY];
    float taps[PHASES + 1][2 * HALF_TAPS];
} cable;

/* JACK's threads are not instrumented, so ThreadSanitizer needs to see this hand-over. */
static atomic_bool plugged;

static void fill_taps(void)
{
    for (int phase = 0; phase <= PHASES; phase++)
        for (int tap = 0; tap < 2 * HALF_TAPS; tap++) {
            double angle = THOCK_PI * (tap - (HALF_TAPS - 1) - (double)phase / PHASES);
            double window = 0.42 + 0.5 * cos(angle / HALF_TAPS) + 0.08 * cos(2 * angle / HALF_TAPS);
            cable.taps[phase][tap] = (float)(angle == 0 ? 1 : window * sin(angle) / angle);
        }
}

static float sample_at(double position)
{
    int64_t whole = (int64_t)floor(position);
    const float *taps = cable.taps[lround((position - (double)whole) * PHASES)];
    float sum = 0;
    for (int tap = 0; tap < 2 * HALF_TAPS; tap++)
        sum += taps[tap] * cable.history[(whole + tap - (HALF_TAPS - 1)) & (HISTORY - 1)];
    return sum;
}

static double pass_through(float played, int64_t played_ns)
{
    const cable_path *path = &cable.path;
    if (fabsf(played) > cable.peak)
        cable.peak = fabsf(played);
    if (cable.first_sound_frame < 0 && fabsf(played) > AUDIBLE)
        cable.first_sound_frame = cable.frame;
    double age = cable.first_sound_frame < 0 ? 0 : (double)(cable.frame - cable.first_sound_frame);
    double delay_frames = path->delay_frames + age * path->drift_ppm * 1e-6 +
                          (age > path->jump_at_s * cable.sample_rate ? path->jump_frames : 0);
    if (fabsf(played) > LOUD) {
        int64_t onset_ns = played_ns + ns_from_s(delay_frames / cable.sample_rate);
        if ((double)(cable.frame - cable.last_loud_frame) >
            SILENCE_BEFORE_ONSET_S * cable.sample_rate)
            (void)thock_ring_write(&cable.onsets, &onset_ns, 1);
        cable.last_loud_frame = cable.frame;
    }
    cable.history[cable.frame & (HISTORY - 1)] = played;
    double heard = sample_at((double)cable.frame++ - delay_frames);
    return path->cut ? 0 : heard * (path->gain != 0 ? path->gain : 1);
}

static int on_period(jack_nframes_t frames, void *unused)
{
    (void)unused;
    if (!plugged)
        return 0;
    double rate = cable.sample_rate;
    int64_t period_ns =
        thock_now_ns() - ns_from_s(jack_frames_since_cycle_start(cable.client) / rate);
    const float *played = jack_port_get_buffer(cable.playback[0], frames);
    float *heard[CHANNELS] = {jack_port_get_buffer(cable.capture[0], frames),
                              jack_port_get_buffer(cable.capture[1], frames)};
    for (jack_nframes_t i = 0; i < frames; i++) {
        double sound = pass_through(played[i], period_ns + ns_from_s(i / rate));
        for (int channel = 0; channel < CHANNELS; channel++) {
            bool wired = !cable.path.only_channel || cable.path.only_channel == channel + 1;
            double noise = cable.path.noise_rms * thock_random_normal(&cable.random);
            heard[channel][i] = (float)clamp((wired ? sound : 0) + noise, -1, 1);
        }
    }
    return 0;
}

void cable_plug(cable_path path)
{
    cable_unplug();
    memset(&cable, 0, sizeof cable);
    cable.path = path;
    cable.first_sound_frame = -1;
    cable.last_loud_frame = -HISTORY;
    fill_taps();
    require(thock_ring_init(&cable.onsets, MAX_ONSETS, sizeof(int64_t)), "out of memory");
    cable.client = jack_client_open("cable", JackNoStartServer | JackUseExactName, NULL);
    require(cable.client, "no JACK server");
    cable.sample_rate = jack_get_sample_rate(cable.client);
    for (int c = 0; c < CHANNELS; c++) {
        cable.playback[c] = jack_port_register(cable.client, c ? "playback_2" : "playback_1",
                                               JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0);
        cable.capture[c] = jack_port_register(cable.client, c ? "capture_2" : "capture_1",
                                              JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0);
    }
    jack_set_process_callback(cable.client, on_period, NULL);
    plugged = true;
    require(jack_activate(cable.client) == 0, "JACK refused the cable");
}

void cable_unplug(void)
{
    if (!cable.client)
        return;
    (void)jack_client_close(cable.client);
    plugged = false;
    cable.client = NULL;
    thock_ring_free(&cable.onsets);
}

bool cable_take_onset(int64_t *onset_ns)
{
    return thock_ring_read(&cable.onsets, onset_ns, 1) == 1;
}

float cable_peak(void)
{
    return cable.peak;
}

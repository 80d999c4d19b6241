#include "measure/delay/probe.h"

#include "measure/dsp/sinc.h"

static const double LOWEST_HZ = 100;
static const double HIGHEST_SHARE_OF_RATE = 0.42;
/* Where the noise, of RMS near 0.9, is cut between filters, and at the end. */
static const float STAGE_LIMIT = 1.35F;
static const float FINAL_LIMIT = 1.55F;

static const double FILE_SECONDS = 5;
static const double FILE_FADE_SECONDS = 0.01;
static const double FILE_PEAK = 0.25;
enum { FILE_SEED = 1 };

void probe_start(probe_generator *probe, double sample_rate, uint64_t seed)
{
    *probe = (probe_generator){
        .random = {seed},
        .bass_rate = 1 - exp(-2 * THOCK_PI * LOWEST_HZ / sample_rate),
    };
    thock_sinc_taps((thock_sinc){2 * HIGHEST_SHARE_OF_RATE, PROBE_TAPS / 2.0, THOCK_WINDOW_HANN},
                    -(PROBE_TAPS - 1) / 2.0, probe->taps, PROBE_TAPS);
    for (int frame = 0; frame < PROBE_STAGES * PROBE_TAPS; frame++)
        probe_next(probe); /* fills the filters */
}

static float limited(float sample, float limit)
{
    return sample > limit ? limit : sample < -limit ? -limit : sample;
}

static float low_passed(probe_generator *probe, size_t stage, float sample)
{
    float *recent = probe->recent[stage] + probe->newest;
    recent[0] = recent[PROBE_TAPS] = sample;
    return (float)thock_dot(recent, probe->taps, PROBE_TAPS);
}

/* Random signs have no peaks at all. Filtering grows some, and cutting those spills a little out
 * of the band again, so the two take turns. */
float probe_next(probe_generator *probe)
{
    double sign = thock_random_bits(&probe->random) >> 63 ? 1 : -1;
    probe->bass += probe->bass_rate * (sign - probe->bass);
    float sample = (float)(sign - probe->bass);

    probe->newest = (probe->newest + PROBE_TAPS - 1) % PROBE_TAPS;
    for (size_t stage = 0; stage < PROBE_STAGES; stage++)
        sample = low_passed(probe, stage, limited(sample, STAGE_LIMIT));
    return limited(sample, FINAL_LIMIT) / FINAL_LIMIT;
}

thock_signal probe_for_file(double sample_rate)
{
    probe_generator probe;
    probe_start(&probe, sample_rate, FILE_SEED);
    thock_signal signal = thock_signal_new((thock_span){0, llround(FILE_SECONDS * sample_rate)});
    for (size_t i = 0; i < signal.count; i++)
        signal.samples[i] = (float)FILE_PEAK * probe_next(&probe);
    thock_signal_fade(signal, (size_t)(FILE_FADE_SECONDS * sample_rate));
    return signal;
}

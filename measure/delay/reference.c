#include "measure/delay/reference.h"

#include "measure/delay/response.h"
#include "measure/dsp/spectrum.h"

/* A tone has this share of its energy within this of one frequency. A held sound's autocorrelation
 * is as high beyond a path's length, which a steady tone reaches once it lasts for 0.5 s. */
static const double NEARLY_ALL = 0.9, TONE_REACH_HZ = 100;
static const double SCANNED_SHARE = 0.02; /* of the energy; the probe has more below 2.7 kHz */

static double energy_in(const thock_spectrum *spectrum, double from_bin, double to_bin)
{
    double sum = 0;
    for (size_t bin = (size_t)fmax(0, from_bin); (double)bin <= to_bin && bin < spectrum->bin_count;
         bin++)
        sum += thock_bin_power(spectrum->bins[bin]);
    return sum;
}

/* Of the sound's differences, so that a long bass note under other music does not decide it. A
 * struck note is held if it is that like itself once its decay is allowed for. */
static bool is_held(thock_signal sound, bool struck, double sample_rate)
{
    thock_signal rises = thock_signal_copy(sound, thock_signal_span(sound));
    thock_signal_add(rises, thock_signal_shifted(sound, 1), -1);
    int64_t path = whole_frames(DELAY_PATH_MS, sample_rate);
    thock_span later = {sound.first + path, thock_signal_span(sound).end};
    bool held = false;
    if (rises.samples) {
        double left =
            thock_signal_energy(thock_signal_view(rises, later)) / thock_signal_energy(rises);
        held = delay_autocorrelation(rises, (thock_span){path, 2 * path}) >
               NEARLY_ALL * (struck ? sqrt(left) : 1);
    }
    thock_signal_free(&rises);
    return held;
}

bool delay_dies_away(thock_signal sound, double sample_rate)
{
    int64_t path = whole_frames(DELAY_PATH_MS, sample_rate), block = path / 2;
    double loud = DELAY_LOUD_SHARE * thock_signal_peak(sound);
    for (int64_t first = sound.first; first < thock_signal_span(sound).end; first += block) {
        thock_span span = {first, first + block};
        double level = thock_signal_peak_in(sound, span);
        if (level >= loud &&
            thock_signal_peak_in(sound, thock_span_shifted(span, path)) < DELAY_LOUD_SHARE * level)
            return false;
    }
    return true;
}

delay_reference delay_judge(thock_signal sound, double sample_rate)
{
    delay_reference reference = {sound, DELAY_BROADBAND, 0};
    thock_spectrum spectrum = thock_spectrum_of(sound, 0);
    if (!spectrum.bins) {
        thock_signal_free(&reference.sound);
        return reference;
    }
    double all = energy_in(&spectrum, 0, INFINITY), below = 0;
    double hz_per_bin = sample_rate / 2 / (double)spectrum.bin_count,
           reach = TONE_REACH_HZ / hz_per_bin;
    size_t loudest = 0;
    for (size_t bin = 0; bin < spectrum.bin_count; bin++) {
        double power = thock_bin_power(spectrum.bins[bin]);
        loudest = power > thock_bin_power(spectrum.bins[loudest]) ? bin : loudest;
        if ((below += power) < SCANNED_SHARE * all)
            reference.top_hz = (double)bin * hz_per_bin;
    }
    /* Bass alone is no tone: most music has most of its energy there. */
    if ((double)loudest > 2 * reach &&
        energy_in(&spectrum, (double)loudest - reach, (double)loudest + reach) > NEARLY_ALL * all)
        reference =
            (delay_reference){sound, DELAY_TONE, (double)loudest * hz_per_bin + TONE_REACH_HZ};
    bool struck = delay_dies_away(sound, sample_rate);
    if ((struck && reference.kind == DELAY_TONE) || is_held(sound, struck, sample_rate))
        reference.kind = DELAY_HELD;
    thock_spectrum_free(&spectrum);
    return reference;
}

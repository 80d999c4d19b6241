#include "measure/delay/pulse.h"

#include "measure/dsp/interpolate.h"

static const double MAX_PHASE_ERROR = 0.25;  /* radians, RMS over the band */
static const double EVEN_PHASE_ERROR = 0.05; /* an arrival 20 dB down gives 0.07 */
static const double FOOT_SHARE = 0.1;        /* of a pulse's height: where its rise begins */
static const double SIGMAS = 3; /* the allowance for noise, and for an error in phase */
enum { MIN_REACH_FRAMES = 16, REACH_IN_HALF_WIDTHS = 6 };

/* The frames from `peak` back to where the envelope falls below `level`. */
static int64_t rise_frames(const delay_response *response, int64_t peak, double level)
{
    int64_t longest = whole_frames(DELAY_PATH_MS, response->sample_rate), frames = 1;
    while (frames < longest && delay_level_at(response, peak - frames) >= level)
        frames++;
    return frames;
}

double delay_rise_frames(const delay_response *response, int64_t peak, double noise)
{
    double level = delay_level_at(response, peak);
    double foot = fmax(FOOT_SHARE * level, fmin(SIGMAS * noise, level / 2));
    int64_t rise = rise_frames(response, peak, foot) + rise_frames(response, peak, level / 2);
    return (double)(rise + delay_strongest_in(response, (thock_span){peak, peak + rise}) - peak);
}

static int64_t reach_frames(const delay_response *response, int64_t half_width)
{
    return (int64_t)fmax(MIN_REACH_FRAMES,
                         fmin((double)(REACH_IN_HALF_WIDTHS * half_width),
                              frames_from_ms(2 * DELAY_PULSE_MS, response->sample_rate)));
}

/* How far the pulse's phase strays from that of a plain delay: the root of the share of its energy
 * that is odd about the crest, less what noise would put there. */
static double phase_error(const delay_response *response, thock_point crest, int64_t half_width,
                          double noise)
{
    int64_t reach = reach_frames(response, half_width);
    double odd = 0, all = crest.value * crest.value;
    for (int64_t frame = 1; frame <= reach; frame++) {
        double before = thock_interpolate(response->wave, crest.frame - (double)frame);
        double after = thock_interpolate(response->wave, crest.frame + (double)frame);
        odd += (after - before) * (after - before) / 2;
        all += before * before + after * after;
    }
    double freedom = fmax(1, 1.5 * (double)reach / (double)half_width);
    double odd_noise = (double)reach * noise * noise * (1 + SIGMAS * sqrt(2 / freedom));
    return sqrt(fmax(0, odd - odd_noise) / all);
}

/* In a narrow band the neighbouring troughs are nearly as deep as the crest is high. */
static bool leads_its_neighbours(const delay_response *response, thock_point crest,
                                 double radians_per_frame, double noise)
{
    double half_cycle = fmin(THOCK_PI / radians_per_frame, (double)response->wave.count);
    double neighbour = fmax(delay_level_at(response, llround(crest.frame - half_cycle)),
                            delay_level_at(response, llround(crest.frame + half_cycle)));
    return fabs(crest.value) - neighbour > SIGMAS * noise;
}

delay_pulse delay_examine_pulse(const delay_response *response, int64_t peak, double noise)
{
    double level = delay_level_at(response, peak);
    int64_t half_width = rise_frames(response, peak, level / 2);
    thock_signal top = thock_signal_view(response->wave, thock_span_around(peak, half_width));
    thock_point crest = thock_refine_peak(response->wave, thock_signal_peak_frame(top));
    double radians_per_frame = sqrt(fabs(crest.curvature / crest.value));
    double error = phase_error(response, crest, half_width, noise);

    delay_pulse pulse = {
        .symmetric = error < MAX_PHASE_ERROR &&
                     leads_its_neighbours(response, crest, radians_per_frame, noise),
        .inverted = crest.value < 0,
        .crest = crest.frame,
        .lag = crest.frame,
        .error_frames = SIGMAS * error / radians_per_frame,
        .rise_frames = delay_rise_frames(response, peak, noise),
        .even_frames = error < EVEN_PHASE_ERROR ? (double)reach_frames(response, half_width) : 0,
        .sd_frames = noise / (fabs(crest.value) * radians_per_frame),
    };
    if (!pulse.symmetric) {
        pulse.lag = delay_envelope_peak(response, peak);
        pulse.error_frames = pulse.rise_frames;
    }
    return pulse;
}

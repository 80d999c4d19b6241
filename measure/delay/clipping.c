#include "measure/delay/clipping.h"

#include <math.h>

static const double FULL_SCALE = 0.98;
static const double CEILING_SHARE = 0.995; /* of the peak */
/* The share of samples at the ceiling that shows clipping. Below full scale it takes more, since
 * the probe has a ceiling of its own. */
static const double SHARE_AT_FULL_SCALE = 0.002, SHARE_BELOW_FULL_SCALE = 0.1;
/* Quieter than this, equal samples are those of a coarse format. */
static const double LOWEST_CEILING = 0.05;
enum { PARTS = 8, MIN_CLIPPED_PARTS = 3 };

bool delay_is_clipped(thock_signal recording)
{
    double peak = thock_signal_peak(recording);
    double ceiling = CEILING_SHARE * peak;
    double share = peak >= FULL_SCALE ? SHARE_AT_FULL_SCALE : SHARE_BELOW_FULL_SCALE;
    size_t part_frames = recording.count / PARTS;
    int clipped_parts = 0;
    for (size_t part = 0; part < PARTS; part++) {
        size_t at_ceiling = 0;
        for (size_t i = 0; i < part_frames; i++)
            at_ceiling += fabsf(recording.samples[part * part_frames + i]) >= ceiling;
        clipped_parts += (double)at_ceiling > share * (double)part_frames;
    }
    return peak >= LOWEST_CEILING && clipped_parts >= MIN_CLIPPED_PARTS;
}

/* Clipping is a flat top at the channel's peak, which the wave runs into on a slope. */
#include "measure/glitch/music.h"

#include "calib/support/units.h"

enum { MIN_PLATEAU_FRAMES = 3, SLOPE_FRAMES = 4, FULL_SCALE_SLOPE_FRAMES = 3 };

/* The two ceilings of whole-number samples differ by one step. */
static const double min_peak_share = 0.99;

/* Whether the frames from `edge` outwards leave the plateau as a wave that was cut off would: not
 * in a jump or a straight line, as a square wave does, nor as gently as a rounded peak. */
static bool has_flank(const music_search *search, thock_signal block, int64_t edge, int outwards)
{
    const double min_drop_steps = 12, max_easing = 4, full_scale = 0.99;
    double top = thock_signal_at(block, edge), sign = top > 0 ? 1 : -1;
    int slope_frames = fabs(top) >= full_scale ? FULL_SCALE_SLOPE_FRAMES : SLOPE_FRAMES;
    double drops[SLOPE_FRAMES + 1] = {0};
    for (int i = 0; i <= slope_frames; i++) {
        drops[i] = sign * (thock_signal_at(block, edge + i * outwards) -
                           thock_signal_at(block, edge + (i + 1) * outwards));
        if (drops[i] <= 0 && i < slope_frames)
            return false;
    }
    double quantum = search->range.quantum;
    return drops[0] + drops[1] > min_drop_steps * quantum &&
           drops[1] * max_easing > drops[slope_frames - 1] + drops[slope_frames] &&
           fabs(drops[1] - drops[2]) > fmax(2 * quantum, 1e-5 * drops[1]);
}

/* A bright sound has no flanks to speak of, but then it is flat hardly anywhere else. */
static bool is_restless(thock_signal block, thock_span plateau)
{
    const int64_t reach_frames = 128;
    const double max_flat_share = 0.2;
    thock_signal around = thock_signal_view(block, thock_span_widened(plateau, reach_frames));
    size_t flat = 0;
    for (size_t i = 1; i < around.count; i++)
        flat += around.samples[i] == around.samples[i - 1] && around.samples[i] != 0;
    return (double)flat < max_flat_share * (double)around.count && !is_stepped(around);
}

/* A filtered square wave leaves its plateau as steeply, but creeps up to it. */
static bool is_sharp_corner(thock_signal block, int64_t edge, int outwards, double quantum)
{
    const double min_drop_steps = 12;
    return fabs(thock_signal_at(block, edge) -
                (double)thock_signal_at(block, edge + 2 * outwards)) > min_drop_steps * quantum;
}

void find_plateaus(music_search *search, thock_signal block, thock_span span)
{
    float lowest = (float)(min_peak_share * search->range.peak);
    int64_t readable_end = thock_signal_span(block).end - SLOPE_FRAMES - 1;
    for (int64_t frame = later(span.first, search->plateau_end); frame < span.end; frame++) {
        float top = block.samples[frame - block.first];
        if (fabsf(top) < lowest || top == 0)
            continue;
        thock_span plateau = span_from(frame, 1);
        while (plateau.end < readable_end && thock_signal_at(block, plateau.end) == top)
            plateau.end++;
        frame = plateau.end - 1;
        search->plateau_end = plateau.end;
        if (plateau.end - plateau.first >= MIN_PLATEAU_FRAMES &&
            is_sharp_corner(block, plateau.first, -1, search->range.quantum) &&
            is_sharp_corner(block, frame, 1, search->range.quantum) &&
            (has_flank(search, block, plateau.first, -1) || has_flank(search, block, frame, 1) ||
             is_restless(block, plateau)))
            glitch_log_add(search->log, search->channel,
                           (glitch){.kind = GLITCH_CLIPPING,
                                    .span = plateau,
                                    .frames = plateau.end - plateau.first,
                                    .count = plateau.end - plateau.first,
                                    .peak = fabsf(top)});
    }
}

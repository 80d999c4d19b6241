/* A silence is a run of the greatest sum, by Kadane's method, of how far each frame falls short of
 * half what was expected. A filter's tail can outlast a dropout; it has little slope, so the search
 * is repeated on the slope, and the edges are then placed by their steps. */
#include "measure/glitch/residual.h"

#include "calib/support/units.h"

/* A steep filter also takes sounds away. What it leaves beside them is far duller or brighter. */
static bool may_be_filtered_out(view seen, thock_span run)
{
    double ratios[2];
    for (int emphasis = 0; emphasis <= 1; emphasis++)
        ratios[emphasis] =
            energies_in(seen, run, emphasis).expected /
            (energies_in(seen, span_from(run.first - 2 - BLOCK_FRAMES, BLOCK_FRAMES), emphasis)
                 .heard +
             energies_in(seen, span_from(run.end + 2, BLOCK_FRAMES), emphasis).heard);
    return fabs(log10(ratios[1] / ratios[0])) > 1;
}

/* Whether the source is missing from `run`, and was due there well above the error beside it. */
static bool is_silence(const comparison *pair, view seen, thock_span run, double emphasis)
{
    const double max_share = 0.03;
    const double min_evidence = 800; /* frames' worth of error; a voice cancels less by chance */
    const energies inside = energies_in(seen, run, emphasis), plain = energies_in(seen, run, 0);
    /* A codec drops what is faint, and so does rounding without dither. */
    const double faintest =
        fmax((pair->is_altered ? COVERED_SHARE : ALTERED_SHARE) * pair->audible_power,
             square(pair->quantum));
    if (is_clear(plain) || plain.expected < faintest * plain.frames)
        return false;
    /* Towards its end, a filter's tail is all but a constant. A codec lets a tone in early. */
    int64_t late = run.end - (run.end - run.first) / 8;
    thock_signal last = thock_signal_view(
        seen.heard, (thock_span){later((run.first + late) / 2, late - BLOCK_FRAMES / 2), late});
    double pre_echo = pair->reference ? 0 : ALTERED_SHARE * plain.expected / plain.frames;
    if (variance_of(last) >
            pair->audible_power + pre_echo + COVERED_SHARE * square(mean_of(last)) ||
        (is_filtered(pair) && may_be_filtered_out(seen, run)))
        return false;
    energies before =
        energies_in(seen, span_from(run.first - 2 - SIDE_FRAMES, SIDE_FRAMES), emphasis);
    energies after = energies_in(seen, span_from(run.end + 2, SIDE_FRAMES), emphasis);
    /* One side may be out of step, if the sound waited. The other gives the gain, if it has sound.
     */
    const energies side =
        after.frames == 0 || (before.frames > 0 &&
                              least_error(before) * after.heard < least_error(after) * before.heard)
            ? before
            : after;
    const double beside = least_error(side) / SIDE_FRAMES;
    double due = inside.expected;
    if (side.expected > ALTERED_SHARE * inside.expected / inside.frames * SIDE_FRAMES)
        due *= CONTRAST * least_error(side) < side.heard ? square(fmin(best_gain(side), 1)) : 0;
    /* Hiss goes on through a dropout. */
    bool is_hiss = energies_in(seen, run, 1).heard > plain.heard;
    double noise = is_hiss && !pair->is_altered ? fmin(beside, pair->audible_power / CONTRAST) : 0;
    return due > min_evidence * beside && due > 2 * fmax(least_error(before), least_error(after)) &&
           inside.heard < max_share * due + 2 * noise * inside.frames;
}

static thock_span find_run(const comparison *pair, view seen, double emphasis)
{
    const float *heard = seen.heard.samples, *expected = seen.expected.samples;
    const int64_t min_frames = emphasis > 0 ? CELL_FRAMES : 3; /* fewer are a click */
    thock_span run = span_from(seen.heard.first, 0);
    double sum = 0, best = 0;
    for (size_t i = 1; i <= seen.heard.count; i++) {
        int64_t next = seen.heard.first + (int64_t)i + 1;
        sum = i == seen.heard.count ? 0
                                    : sum + square(expected[i] - emphasis * expected[i - 1]) -
                                          CONTRAST * square(heard[i] - emphasis * heard[i - 1]);
        if (sum > best) {
            best = sum;
            run.end = next;
        } else if (sum <= 0 || (best - sum) * (double)(run.end - run.first) > CELL_FRAMES * best) {
            if (run.end - run.first >= min_frames && is_silence(pair, seen, run, emphasis))
                return (thock_span){run.first - (emphasis > 0), run.end}; /* with its step */
            sum = best = 0;
            run = span_from(next, 0);
        }
    }
    return span_from(thock_signal_span(seen.heard).end, 0);
}

static bool has_tail(const comparison *pair, view seen, int64_t first)
{
    return mean_square(thock_signal_view(seen.heard, span_from(first, CELL_FRAMES / 2))) >
           pair->audible_power;
}

thock_span find_silence(const comparison *pair, view seen, int64_t from)
{
    const thock_span all = {later(from, seen.heard.first), thock_signal_span(seen.heard).end};
    const thock_signal nothing = {0};
    seen = view_part(seen, all);
    /* Most views have too little error to hold one. */
    if (error_at_gain(energies_in(seen, all, 0), 1) < COVERED_SHARE * pair->audible_power)
        return span_from(all.end, 0);
    thock_span run = find_run(pair, seen, 0);
    run = thock_span_frames(run) ? run : find_run(pair, seen, 1);
    int64_t reach = earlier((run.end - run.first) / 2, BLOCK_FRAMES);
    thock_signal head = thock_signal_view(seen.heard, thock_span_around(run.first, reach));
    thock_signal tail = thock_signal_view(seen.heard, thock_span_around(run.end - 1, reach));
    if (reach >= CELL_FRAMES / 2 && run.first > all.first && has_tail(pair, seen, run.first))
        run.first = splice_through((splice){0}, head, seen.expected, nothing, 1).frame;
    if (reach >= CELL_FRAMES / 2 && run.end < all.end &&
        has_tail(pair, seen, run.end - CELL_FRAMES))
        run.end = splice_through((splice){0}, tail, nothing, seen.expected, 1).frame;
    return run;
}

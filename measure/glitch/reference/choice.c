/* A rival's cost in a cell is the logarithm of its error over the present playback's. That needs no
 * knowledge of the path's noise, and a voice on top costs all rivals alike. Viterbi's algorithm
 * finds the sequence with the least cost, changes included. */
#include "measure/glitch/reference/choice.h"

#include "calib/support/units.h"

#include <float.h>

enum { MAX_CELLS = VIEW_FRAMES / CELL_FRAMES };

static const double change_cost = 4;
/* For each cell. Where the source is silent it ties with its absence, and is then preferred. */
static const double sought_cost = 0.4, absence_cost = 0.005;

static thock_span cell_span(const rivals *field, size_t cell)
{
    return span_from(field->items[0].seen.heard.first + (int64_t)cell * CELL_FRAMES, CELL_FRAMES);
}

/* A change of gain is no reason to change rivals, so each may take its own, at a price. */
static double cell_error(const rival *next, thock_span span, double emphasis)
{
    const double max_gain_ratio = 4, finest_share = 1e-5;
    energies sums = energies_in(next->seen, span, emphasis);
    double error = sums.error;
    if (next->model.gain != 0 && sums.expected > 0) {
        double gain = clamp(sums.product / sums.expected, 1 / max_gain_ratio, max_gain_ratio);
        error = fmin(error, 2 * error_at_gain(sums, gain));
    }
    return error + finest_share * sums.heard + square(FLT_EPSILON) * CELL_FRAMES;
}

/* The emphasis for the error that no rival can explain. */
static double shared_emphasis(const rivals *field, size_t cell_count,
                              double errors[MAX_CELLS][MAX_RIVALS])
{
    float samples[VIEW_FRAMES];
    view best = field->items[0].seen;
    best.expected.samples = samples;
    for (size_t cell = 0; cell < cell_count; cell++) {
        size_t least = 0;
        for (size_t i = 1; i < field->count; i++)
            least = errors[cell][i] < errors[cell][least] ? i : least;
        thock_signal_fill(thock_signal_view(best.expected, cell_span(field, cell)),
                          field->items[least].seen.expected);
    }
    return best_emphasis(best);
}

/* A rival must do better both with and without the emphasis: by chance it often does one. */
static void find_costs(const rivals *field, size_t cell_count, double costs[MAX_CELLS][MAX_RIVALS],
                       double *emphasis)
{
    for (size_t cell = 0; cell < cell_count; cell++)
        for (size_t i = 0; i < field->count; i++)
            costs[cell][i] = cell_error(&field->items[i], cell_span(field, cell), 0);
    *emphasis = shared_emphasis(field, cell_count, costs);
    for (size_t cell = 0; cell < cell_count; cell++) {
        double plain = costs[cell][0];
        double emphasized = cell_error(&field->items[0], cell_span(field, cell), *emphasis);
        for (size_t i = 0; i < field->count; i++) {
            const rival *next = &field->items[i];
            double ratio = cell_error(next, cell_span(field, cell), *emphasis) / emphasized;
            costs[cell][i] =
                log(fmax(costs[cell][i] / plain, ratio)) + (next->was_sought        ? sought_cost
                                                            : next->model.gain == 0 ? absence_cost
                                                                                    : 0);
        }
    }
}

/* The frame near `frame` at which a splice from one to the other leaves the least error. */
static int64_t best_splice(view before, view after, int64_t frame, double emphasis)
{
    thock_span inside = {before.heard.first + 1, thock_signal_span(before.heard).end};
    thock_span near = thock_span_overlap(thock_span_around(frame, 2 * CELL_FRAMES), inside);
    double excess = 0, least = INFINITY;
    int64_t best = later(frame, inside.first);
    for (int64_t at = near.first; at < near.end; at++) {
        const float *heard = &before.heard.samples[at - before.heard.first];
        const float *old = &before.expected.samples[at - before.heard.first];
        const float *new = &after.expected.samples[at - before.heard.first];
        double old_past = emphasis * (heard[-1] - old[-1]);
        double new_error = square(heard[0] - new[0] - emphasis *(heard[-1] - new[-1]));
        double cost = excess + square(heard[0] - new[0] - old_past) - new_error;
        if (cost < least || (cost == least && at <= frame)) {
            least = cost;
            best = at;
        }
        excess += square(heard[0] - old[0] - old_past) - new_error;
    }
    return best;
}

change first_change(const rivals *field)
{
    double costs[MAX_CELLS][MAX_RIVALS] = {{0}}, totals[MAX_RIVALS] = {0}, emphasis;
    size_t cell_count = (field->items[0].seen.heard.count + CELL_FRAMES - 1) / CELL_FRAMES;
    find_costs(field, cell_count, costs, &emphasis);

    /* From the last cell back, totals[i] is the least cost of the rest for one that starts as i. */
    change first = {0};
    for (size_t cell = cell_count; cell-- > 0;) {
        size_t least = 0;
        for (size_t i = 0; i < field->count; i++) {
            totals[i] += costs[cell][i];
            least = totals[i] < totals[least] ? i : least;
        }
        double changed = totals[least] + change_cost;
        if (changed < totals[0])
            first = (change){least, cell_span(field, cell).first};
        for (size_t i = 0; i < field->count; i++)
            totals[i] = fmin(totals[i], changed);
    }
    if (first.rival)
        first.frame = best_splice(field->items[0].seen, field->items[first.rival].seen, first.frame,
                                  emphasis);
    return first;
}

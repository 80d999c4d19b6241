#include "measure/figure/gate.h"

#include <math.h>

/* Far below one frame: what adding up spans in floating point can lose. */
#define ROUNDING_S 1e-7

checked_part checked_count(checked_kind kind, size_t asked, size_t checked)
{
    return (checked_part){.kind = kind, .asked = (double)asked, .checked = (double)checked};
}

static void add_gap(checked_part *part, checked_span gap)
{
    if (gap.to_s - gap.from_s <= ROUNDING_S)
        return;
    part->checked = fmax(0, part->checked - (gap.to_s - gap.from_s));
    if (part->gap_count < CHECKED_LISTED_GAPS)
        part->gaps[part->gap_count++] = gap;
}

checked_part checked_spans(checked_span asked, const checked_span *examined, size_t count)
{
    double seconds = asked.to_s - asked.from_s, reached_s = asked.from_s;
    checked_part part = {.kind = CHECKED_SECONDS, .asked = seconds, .checked = seconds};
    for (size_t i = 0; i < count; i++) {
        if (!(examined[i].to_s > examined[i].from_s))
            continue;
        add_gap(&part, (checked_span){reached_s, fmin(examined[i].from_s, asked.to_s)});
        reached_s = fmax(reached_s, examined[i].to_s);
    }
    add_gap(&part, (checked_span){reached_s, asked.to_s});
    return part;
}

bool checked_whole(const checked_part *part)
{
    return part->asked > 0 && part->checked >= part->asked - ROUNDING_S;
}

bool gate_is_whole(const gate_evidence *evidence)
{
    bool whole = evidence->part_count > 0 && !isnan(evidence->figure);
    for (size_t i = 0; i < evidence->part_count; i++)
        whole &= checked_whole(&evidence->parts[i]);
    return whole;
}

gate_outcome gate_judge(const gate_evidence *evidence, double limit, bool voided)
{
    if (evidence->figure > limit)
        return GATE_BEYOND;
    if (voided || !gate_is_whole(evidence))
        return GATE_UNCHECKED;
    return evidence->figure + evidence->uncertainty <= limit ? GATE_PASSED : GATE_TOO_CLOSE;
}

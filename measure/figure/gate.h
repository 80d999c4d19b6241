/* What a result rests on, and the one test of it against a limit. A gate passes when all that was
 * asked was checked and the figure's whole ± is within the limit. Empty evidence never passes. */
#ifndef MEASURE_FIGURE_GATE_H
#define MEASURE_FIGURE_GATE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    CHECKED_SECONDS,
    CHECKED_STARTS, /* of a stream */
    CHECKED_CLICKS,
    CHECKED_PRESSES,
    CHECKED_HITS,
    CHECKED_SOUNDS,
    CHECKED_STAMPS
} checked_kind;

typedef struct {
    double from_s, to_s;
} checked_span;

enum { CHECKED_LISTED_GAPS = 8, GATE_MAX_PARTS = 3 };

typedef struct {
    checked_kind kind;
    double asked, checked;
    checked_span gaps[CHECKED_LISTED_GAPS]; /* the first spans that were not examined */
    size_t gap_count;
} checked_part;

typedef struct {
    checked_part parts[GATE_MAX_PARTS];
    size_t part_count;
    double figure;      /* what the limit bounds from above: the worst of what was checked */
    double uncertainty; /* its ± */
} gate_evidence;

checked_part checked_count(checked_kind kind, size_t asked, size_t checked);

/* How much of `asked` the spans cover. They are in order of their starts, and may overlap. */
checked_part checked_spans(checked_span asked, const checked_span *examined, size_t count);

bool checked_whole(const checked_part *part);

/* There is a figure, and all that was asked was checked. */
bool gate_is_whole(const gate_evidence *evidence);

typedef enum {
    GATE_UNCHECKED, /* something was not checked, or a notice voids the gate */
    GATE_TOO_CLOSE, /* the figure is within the limit, and its ± is not */
    GATE_BEYOND,
    GATE_PASSED
} gate_outcome;

gate_outcome gate_judge(const gate_evidence *evidence, double limit, bool voided);

#endif

/* The end of a command that can be a gate: what was checked, and the exit code. */
#ifndef UI_RESULTS_GATE_H
#define UI_RESULTS_GATE_H

#include "measure/figure/gate.h"
#include "ui/cli/command.h"
#include "ui/fields/fields.h"

#define CHECKED_ROWS(X)                     \
    X(what, TEXT, KINDS[part->kind], NULL)  \
    X(asked, NUMBER, part->asked, NULL)     \
    X(checked, NUMBER, part->checked, NULL) \
    X(gaps_s, LIST,                         \
      (part->gap_count, json_range(part->gaps[i].from_s, part->gaps[i].to_s, UNIT_S)), NULL)
DECLARE_FIELDS(CHECKED, CHECKED_ROWS);

#define EVIDENCE_ROWS(X)                                                           \
    X(checked, LIST, (evidence->part_count, part_json(&evidence->parts[i])), NULL) \
    X(gate, TEXT, outcome, NULL)
DECLARE_FIELDS(EVIDENCE, EVIDENCE_ROWS);

typedef struct {
    const char *flag;   /* "max-ms" */
    const char *figure; /* its name, to start a sentence: "The longest round trip" */
    field_unit unit;    /* UNIT_NONE for a count */
} cli_gate;

/* cli_finish, with what was checked. If the gate's flag was given, the exit code is the gate's. */
cli_exit finish_checked(cli_call *call, json_t *result, const cli_gate *gate,
                        const gate_evidence *evidence);

/* "8 of 20 clicks", from a result's JSON; "" if it does not say. */
prose checked_in_words(const json_t *result);

#endif

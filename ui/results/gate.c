#include "ui/results/gate.h"

#include "calib/support/number.h"
#include "measure/figure/rounding.h"
#include "ui/cli/outcome.h"
#include "ui/notices/notices.h"

#include <math.h>

static const char *const KINDS[] = {
    [CHECKED_SECONDS] = "seconds", [CHECKED_STARTS] = "starts", [CHECKED_CLICKS] = "clicks",
    [CHECKED_PRESSES] = "presses", [CHECKED_HITS] = "hits",     [CHECKED_SOUNDS] = "sounds",
    [CHECKED_STAMPS] = "stamps",
};

static const char *const OUTCOMES[] = {[GATE_UNCHECKED] = "unchecked",
                                       [GATE_TOO_CLOSE] = "too_close",
                                       [GATE_BEYOND] = "beyond",
                                       [GATE_PASSED] = "passed"};

DEFINE_PRIVATE_FIELDS(CHECKED, CHECKED_ROWS, part_json(const checked_part *part))
DEFINE_PRIVATE_FIELDS(EVIDENCE, EVIDENCE_ROWS,
                      evidence_json(const gate_evidence *evidence, const char *outcome))

prose checked_in_words(const json_t *result)
{
    prose said = {""};
    field_list parts = field_items(result, &EVIDENCE.checked, GATE_MAX_PARTS);
    for (size_t i = 0; i < parts.count; i++) {
        const json_t *part = item_at(parts, i);
        const json_t *gap = json_array_get(field_value(part, &CHECKED.gaps_s), 0);
        say(&said, "%s%s of %s %.16s", i ? ", and " : "",
            thock_short_number(field_number(part, &CHECKED.checked)).text,
            thock_short_number(field_number(part, &CHECKED.asked)).text,
            field_text(part, &CHECKED.what, ""));
        if (gap)
            say(&said, " (the first gap is at %s s)",
                thock_short_number(number_of(json_array_get(gap, 0))).text);
    }
    return said;
}

static prose figure_in_words(const cli_gate *gate, const gate_evidence *evidence)
{
    double figure = evidence->figure, uncertainty = evidence->uncertainty;
    if (gate->unit != UNIT_NONE)
        return prose_of("%s is %s %s", gate->figure,
                        uncertainty > 0 ? figure_with_uncertainty(figure, uncertainty).text
                                        : thock_short_number(figure).text,
                        unit_name(gate->unit));
    return prose_of("%s is %s%s", gate->figure, thock_short_number(figure).text,
                    uncertainty > 0 ? prose_of(" ± %s", thock_short_number(uncertainty).text).text
                                    : "");
}

static thock_error why_not(const cli_call *call, gate_outcome outcome, const char *figure,
                           const char *flag, const gate_evidence *evidence, const char *checked)
{
    bool whole = gate_is_whole(evidence), falls_short = false;
    for (size_t i = 0; i < evidence->part_count; i++)
        falls_short |= evidence->parts[i].checked < evidence->parts[i].asked;
    prose why = prose_of("This does not show that --%s %s holds. ", flag,
                         thock_short_number(cli_number(call, flag, NAN)).text);
    if (outcome == GATE_TOO_CLOSE)
        say(&why,
            "%s, and that ± reaches past the limit. Measure for longer or on a cleaner path, or "
            "raise the limit.",
            figure);
    else if (!whole && !falls_short)
        say(&why, "There was too little to check.");
    else if (!whole)
        say(&why, "Only %s could be checked.", checked);
    if (outcome == GATE_UNCHECKED && notices_shown(&call->notices) > 0)
        say(&why, "%sFollow the warning, and try again.", whole ? "" : " ");
    bool stopped = thock_has_notice(&call->notices, NOTICE_INTERRUPTED);
    thock_error error;
    thock_set_error(&error, stopped ? THOCK_CANCELLED : THOCK_NOT_MEASURED, "%s", why.text);
    return error;
}

cli_exit finish_checked(cli_call *call, json_t *result, const cli_gate *gate,
                        const gate_evidence *evidence)
{
    bool is_gate = cli_has(call, gate->flag);
    double limit = cli_number(call, gate->flag, INFINITY);
    gate_outcome outcome = gate_judge(evidence, limit, notices_void_gate(&call->notices));
    result = result ? result : json_object();
    (void)json_object_update_new(result,
                                 evidence_json(evidence, is_gate ? OUTCOMES[outcome] : NULL));
    prose checked = checked_in_words(result), figure = figure_in_words(gate, evidence);

    if (!is_gate || outcome == GATE_PASSED) {
        if (is_gate)
            cli_paragraph(0, "Within --%s %s, over %s.", gate->flag, thock_short_number(limit).text,
                          checked.text);
        else if (cli_has(call, "details"))
            cli_paragraph(0, "Checked: %s.", checked.text);
        return cli_finish(call, result);
    }
    if (outcome == GATE_BEYOND) {
        THOCK_NOTIFY_WITH(&call->notices, NOTICE_BEYOND_LIMIT, .number = {limit},
                          .text = {figure.text, gate->flag});
        return cli_finish_as(call, result, CLI_EXIT_BEYOND_LIMIT);
    }
    thock_error error = why_not(call, outcome, figure.text, gate->flag, evidence, checked.text);
    return cli_fail_beside(call, &error, result);
}

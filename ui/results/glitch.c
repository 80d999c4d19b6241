#include "ui/results/glitch.h"

#include "calib/support/units.h"
#include "ui/cli/terminal.h"
#include "ui/results/gate.h"
#include "ui/results/glitch_words.h"

#include <string.h>

enum { BRIEF_ROWS = 10, DETAILED_ROWS = 100 };

static const char *const MODES[] = {"music", "tone", "reference"};
static const char *const RECURRENCES[] = {"none", "few", "regular", "intermittent"};

const cli_option glitch_options[] = {
    {"frame-size", CLI_WHOLE, "FRAMES", "your engine's block, to match lengths against", 1,
     1 << 20},
    {"max-glitches", CLI_WHOLE, "N",
     "exit with 4 if there are more, and with 3 if some sound was not checked", 0, 1e9},
    {0}};

static json_t *count_if(int64_t count, bool applies)
{
    return applies ? json_integer(count) : NULL;
}

json_t *channel_json(uint32_t channels, size_t channel)
{
    return count_if((int64_t)channel + 1, channels >> channel & 1);
}

static json_t *kind_json(uint32_t kinds, size_t kind)
{
    return kinds >> kind & 1 ? json_text(glitch_kind_name((glitch_kind)kind)) : NULL;
}

static json_t *cause_json(const glitch_result *result, const glitch *found, size_t index)
{
    glitch_words words = index ? glitch_block_hint(result, found) : glitch_cause(result, found);
    return words.text[0] ? json_text(words.text) : NULL;
}

static json_t *waveform_json(const glitch_waveform *waveform, double rate);
static json_t *glitch_json(const glitch_result *result, const glitch *found);
static json_t *reference_json(const glitch_result *result, const char *path);
DEFINE_FIELDS(WAVEFORM, WAVEFORM_ROWS, waveform_json(const glitch_waveform *waveform, double rate))
DEFINE_FIELDS(GLITCH, GLITCH_ROWS, glitch_json(const glitch_result *result, const glitch *found))
DEFINE_FIELDS(GLITCHES, GLITCHES_ROWS, glitches_json(const glitch_result *result))
DEFINE_FIELDS(GLITCH_REFERENCE, GLITCH_REFERENCE_ROWS,
              reference_json(const glitch_result *result, const char *path))
DEFINE_FIELDS(GLITCH_FILE, GLITCH_FILE_ROWS,
              glitch_file_json(const glitch_result *result, const char *path,
                               const char *reference_path))

static bool was_said(field_list glitches, size_t index, bool details)
{
    const json_t *own = item_at(glitches, index);
    for (size_t i = 0; i < index; i++) {
        const json_t *other = item_at(glitches, i);
        const field *row = details ? &GLITCH.causes : &GLITCH.kind;
        if (json_equal(field_value(own, row), field_value(other, row)))
            return true;
    }
    return false;
}

/* One sentence for each kind, or with `details` all that differ. */
static void print_causes(field_list glitches, bool details)
{
    int indent = 0;
    for (size_t i = 0; i < glitches.count; i++)
        indent = (int)max_size((size_t)indent,
                               strlen(field_text(item_at(glitches, i), &GLITCH.kind, "")) + 2);
    for (size_t i = 0; i < glitches.count; i++) {
        const json_t *found = item_at(glitches, i);
        field_list causes = field_items(found, &GLITCH.causes, details ? SIZE_MAX : 1);
        for (size_t k = 0; !was_said(glitches, i, details) && k < causes.count; k++)
            cli_labelled(k ? "" : field_text(found, &GLITCH.kind, ""), indent, "%s",
                         json_string_value(item_at(causes, k)));
    }
}

cli_exit finish_with_glitches(cli_call *call, const glitch_result *result, json_t *json,
                              const field *table)
{
    static const cli_gate gate = {"max-glitches", "The number of glitches", UNIT_NONE};
    bool details = cli_has(call, "details");
    field_list glitches =
        field_items(json, &GLITCHES.glitches, details ? DETAILED_ROWS : BRIEF_ROWS);
    if (!call->json && glitches.count) {
        cli_print("\n");
        print_table(glitches, GLITCH.rows);
        cli_print("\n");
        print_causes(glitches, details);
    }
    if (!call->json && details) {
        cli_print("\n");
        print_fields(json, table, true);
    }
    gate_evidence evidence = glitch_evidence(result);
    return finish_checked(call, json, &gate, &evidence);
}

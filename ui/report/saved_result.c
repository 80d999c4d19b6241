#include "ui/report/saved_result.h"

#include "calib/file/encoding.h"
#include "calib/support/text.h"
#include "ui/cli/outcome.h"

#include <stdlib.h>
#include <string.h>

#define HOW_TO_SAVE "Save one with: thock COMMAND --json > FILE"

/* Parsed, a value takes many times its two bytes of text, so they are counted first. */
static size_t most_values_in(const char *text, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += text[i] == ',' || text[i] == '[' || text[i] == '{';
    return count;
}

static thock_status check_kind(const json_t *first, bool has_more, const char *name,
                               thock_error *error)
{
    if (json_object_get(first, "type") && !field_value(first, &OUTCOME.warnings))
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s looks like a trace, not a result. Analyse it first, with: "
                          "thock trace FILE --json > result.json",
                          name);
    if (!field_value(first, &OUTCOME.command) ||
        !json_is_array(field_value(first, &OUTCOME.warnings)))
        return THOCK_FAIL(error, THOCK_BAD_FILE, "%s is JSON, but not a thock result. " HOW_TO_SAVE,
                          name);
    if (field_number(first, &OUTCOME.format) > CLI_RESULT_FORMAT)
        return THOCK_FAIL(error, THOCK_NEWER_VERSION,
                          "%s was written by a later thock. Update thock to draw it.", name);
    if (has_more)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s has more text after its result. Give each result a file of its own.",
                          name);
    return THOCK_OK;
}

thock_status parse_saved_result(const char *text, size_t size, const char *name, json_t **result,
                                thock_error *error)
{
    *result = NULL;
    const char *content = text;
    size_t length = size;
    thock_trim(&content, &length);
    if (length == 0 || content[0] != '{')
        return THOCK_FAIL(error, THOCK_BAD_FILE, "%s is %s. " HOW_TO_SAVE, name,
                          length ? "not a JSON result" : "empty");
    if (most_values_in(content, length) > SAVED_RESULT_MAX_VALUES)
        return THOCK_FAIL(error, THOCK_TOO_LARGE,
                          "%s holds over %d values, the limit for a result. For a trace, ask for "
                          "fewer sounds with --top.",
                          name, SAVED_RESULT_MAX_VALUES);

    json_error_t problem;
    size_t end = (size_t)(content - text) + length;
    json_t *first =
        json_loadb(text, end, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &problem);
    if (!first)
        return THOCK_FAIL(error, THOCK_BAD_FILE, "%s is damaged at line %d: %s. " HOW_TO_SAVE, name,
                          problem.line, problem.text);
    thock_status status = check_kind(first, (size_t)problem.position < end, name, error);
    if (status == THOCK_OK)
        *result = first;
    else
        json_decref(first);
    return status;
}

thock_status read_saved_result(const char *path, json_t **result, thock_error *error)
{
    thock_bytes text;
    thock_status status = thock_read_text_file(path, SAVED_RESULT_MAX_BYTES, &text, error);
    if (status != THOCK_OK)
        return status;
    status = parse_saved_result(text.data, text.size, path, result, error);
    free(text.data);
    return status;
}

#include "ui/results/soak.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "ui/results/glitch_words.h"

static const struct {
    const char *name, *advice;
} BLAMES[] = {
    [SOAK_CALLBACK_BUSY] = {"callback_busy", "mostly computing."},
    [SOAK_CALLBACK_BLOCKED] = {"callback_blocked", "mostly off the CPU: blocked or pre-empted."},
    [SOAK_NOT_SCHEDULED] = {"not_scheduled", "Try --realtime, --cpu or a larger buffer."},
    [SOAK_DRIVER] = {"driver", "The driver flagged an xrun though our callbacks kept time: look at "
                               "the sound server and its other clients."},
    [SOAK_ELSEWHERE] = {"elsewhere", "Our callbacks kept time and the driver flagged nothing: look "
                                     "at the system's mixer, the device or the link."},
};

static json_t *context_json(const soak_context *context);
static json_t *beside_json(const soak_context *context);
static json_t *callbacks_json(const soak_result *result);
DEFINE_FIELDS(SOAK_CONTEXT, SOAK_CONTEXT_ROWS, context_json(const soak_context *context))
DEFINE_FIELDS(SOAK_GLITCH, SOAK_GLITCH_ROWS, beside_json(const soak_context *context))
DEFINE_FIELDS(SOAK_CALLBACKS, SOAK_CALLBACKS_ROWS, callbacks_json(const soak_result *result))

static glitch_words explain(const soak_result *result, const soak_context *context)
{
    glitch_words words;
    thock_number_text block_ms = thock_format_number(result->block_ms, 1);
    const char *advice = BLAMES[context->blame].advice;
    if (context->blame == SOAK_CALLBACK_BUSY || context->blame == SOAK_CALLBACK_BLOCKED)
        thock_print_to(words.text, sizeof words.text,
                       "Our callback ran long: %s ms for a block of %s, %s",
                       thock_format_number(context->strain.wall_ms, 1).text, block_ms.text, advice);
    else if (context->blame == SOAK_NOT_SCHEDULED)
        thock_print_to(words.text, sizeof words.text,
                       "We were not scheduled: a callback began %s ms late, with blocks of %s. %s",
                       thock_format_number(context->strain.late_ms, 1).text, block_ms.text, advice);
    else
        thock_copy_text(words.text, sizeof words.text, advice);
    return words;
}

static json_t *found_json(const soak_result *result)
{
    const glitch_log *log = &result->glitches.log;
    json_t *json = glitches_json(&result->glitches);
    field_list entries = field_items(json, &GLITCHES.glitches, log->listed);
    for (size_t i = 0; i < entries.count; i++) {
        const glitch *found = &log->items[i];
        const soak_context *context = &result->contexts[found->order];
        (void)json_object_update_new(item_at(entries, i), beside_json(context));
        /* No timing causes a change of level, so nobody is blamed for one. */
        if (found->kind != GLITCH_CLIPPING && found->kind != GLITCH_ZIPPER)
            (void)json_array_insert_new(field_value(item_at(entries, i), &GLITCH.causes), 0,
                                        json_text(explain(result, context).text));
    }
    return json;
}

DEFINE_FIELDS(SOAK, SOAK_ROWS, soak_json(const soak_config *config, const soak_outcome *outcome))

/* The glitches of a file or of a soak, as text or JSON. */
#ifndef UI_RESULTS_GLITCH_H
#define UI_RESULTS_GLITCH_H

#include "measure/glitch/result.h"
#include "ui/cli/command.h"

#include <jansson.h>

/* --frame-size and --max-glitches. */
extern const cli_option glitch_options[];

typedef struct {
    char text[4 * GLITCH_MAX_CHANNELS];
} channel_list;

/* The channels of a mask, counted from 1. */
json_t *channels_json(uint32_t channels);
channel_list channels_text(uint32_t channels);

json_t *glitches_json(const glitch_result *result);

/* The table of glitches. `print_more` adds lines below a row, and may be NULL. */
void print_glitches(const glitch_result *result, void (*print_more)(const void *user, size_t index),
                    const void *user);

enum { GLITCH_DETAIL_INDENT = 12 };

/* Ends the command, held against --max-glitches. `json` is NULL after text. */
cli_exit finish_with_glitches(cli_call *call, const glitch_result *result, json_t *json);

#endif

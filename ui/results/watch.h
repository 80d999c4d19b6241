/* What thock watch found, as text and as JSON. */
#ifndef UI_RESULTS_WATCH_H
#define UI_RESULTS_WATCH_H

#include "measure/watch/capture/key_names.h"
#include "measure/watch/result.h"

#include <jansson.h>

typedef struct {
    const watch_capture *capture;
    const watch_keys *keys;
    const watch_result *result;
    bool by_hand;

    const char *profile; /* NULL without --profile */
    audio_output_share hardware;

    const watch_sample *baseline; /* NULL without --baseline */
    watch_change change;
} watch_view;

typedef struct {
    char text[1200];
} watch_words;

/* How late the sound is, what changed, and what to change first. */
watch_words watch_verdict(const watch_view *view);

void print_watch(const watch_view *view, bool lists_presses);
json_t *watch_json(const watch_view *view);

typedef struct {
    watch_sample sample;
    char first_key[WATCH_NAME_BYTES], output[WATCH_NAME_BYTES],
        server[WATCH_NAME_BYTES]; /* empty where the file does not say */
} watch_baseline;

/* Reads what watch_json saved. */
thock_status read_watch_baseline(const char *path, watch_baseline *baseline, thock_error *error);

/* Warns if the baseline was of another key, output or sound server than this run. */
void warn_of_other_setup(const watch_baseline *baseline, const watch_view *view,
                         thock_notices *notices);

#endif

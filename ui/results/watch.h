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

/* Reads what watch_json saved. */
thock_status read_watch_baseline(const char *path, watch_sample *baseline, thock_error *error);

#endif

/* An export's plan, and the list of games, as text and as JSON. */
#ifndef UI_RESULTS_EXPORT_H
#define UI_RESULTS_EXPORT_H

#include "calib/export/export.h"

#include <jansson.h>

typedef enum { EXPORT_PREVIEW, EXPORT_WRITE, EXPORT_UNDO } export_action;

/* `profile` is NULL for a correction from play, and for an undo. */
void export_print(const thock_export_plan *plan, const thock_profile *profile,
                  export_action action);
json_t *export_json(const thock_export_plan *plan, const thock_profile *profile);

void export_print_games(void);
json_t *export_games_json(void);

#endif

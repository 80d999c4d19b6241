/* An export to one game (export.c) and a switch of all games (use.c), as text and as JSON. */
#ifndef UI_RESULTS_EXPORT_H
#define UI_RESULTS_EXPORT_H

#include "calib/games/switch.h"
#include "ui/fields/fields.h"

typedef enum { EXPORT_PREVIEW, EXPORT_WRITE, EXPORT_UNDO } export_action;

void export_print(const thock_export_plan *plan, const thock_export_request *request,
                  export_action action, bool details);
json_t *export_json(const thock_export_plan *plan, const thock_export_request *request);

/* The key, its old value and its new one; and that as an indented line. */
prose export_change_words(const thock_export_change *change, bool by_hand);
void export_print_change(const thock_export_change *change, bool by_hand);
json_t *export_changes_json(const thock_export_plan *plan);

void use_print(const thock_switch *result, bool details);
json_t *use_json(const thock_switch *result);

#endif

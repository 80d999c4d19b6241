/* A switch of all games, as text and as JSON. */
#ifndef UI_RESULTS_USE_H
#define UI_RESULTS_USE_H

#include "calib/games/switch.h"

void use_print(const thock_switch *result, bool details);
json_t *use_json(const thock_switch *result);

#endif

/* The result of a soak, as text or JSON. */
#ifndef UI_RESULTS_SOAK_H
#define UI_RESULTS_SOAK_H

#include "measure/soak/session.h"

#include <jansson.h>

json_t *soak_json(const soak_config *config, const soak_outcome *outcome);
void print_soak(const soak_config *config, const soak_outcome *outcome);

#endif

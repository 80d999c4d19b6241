/* The result of `thock measure`. */
#ifndef UI_RESULTS_LOOPBACK_H
#define UI_RESULTS_LOOPBACK_H

#include "measure/loopback/result.h"

#include <jansson.h>

json_t *loopback_json(const loopback_result *result);
void print_loopback(const loopback_result *result);

#endif

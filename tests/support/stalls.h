/* scripts/retry runs a failed live test again only if thock itself reported a stall in it. The
 * runs of process.h are looked at by themselves; a test that calls thock's code passes its notices.
 */
#ifndef TESTS_SUPPORT_STALLS_H
#define TESTS_SUPPORT_STALLS_H

#include "calib/notice/notice.h"

#include <jansson.h>

void tell_of_stalls(const thock_notices *notices);
void tell_of_stalls_in_json(const json_t *answer);

#endif

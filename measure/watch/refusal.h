/* Why there is no number, and what to do about it. */
#ifndef MEASURE_WATCH_REFUSAL_H
#define MEASURE_WATCH_REFUSAL_H

#include "calib/support/error.h"
#include "measure/watch/pictures.h"
#include "measure/watch/sound/take.h"

/* For any outcome but WATCH_FOUND. */
thock_status watch_refuse_sound(const watch_capture *capture, watch_outcome outcome,
                                watch_picture_outcome picture, bool has_asset, thock_error *error);

void watch_warn_of_picture(watch_picture_outcome outcome, thock_notices *notices);

#endif

/* One opening of an output, with or without an input. It plays silence until it is told to begin,
 * and its frames count from then. For this folder alone: see live.h. */
#ifndef MEASURE_DEVICE_OPENING_H
#define MEASURE_DEVICE_OPENING_H

#include "measure/device/backend.h"
#include "measure/device/live.h"
#include "measure/device/timing.h"

typedef struct audio_opening audio_opening;

/* Starts the backend, and owns it from then on, even on failure. Closing takes NULL. */
thock_status opening_start(audio_backend *backend, const live_config *config,
                           audio_opening **opening, thock_error *error);
void opening_close(audio_opening *opening);

/* As a backend's check. A stream that has asked for nothing in seconds is lost too. */
thock_status opening_check(audio_opening *opening, thock_error *error);

/* The worse of the two, where there are two streams. */
stream_state opening_state(const audio_opening *opening);

bool opening_has_realtime(const audio_opening *opening);

/* These are as their namesakes in live.h. */
void opening_begin(audio_opening *opening);
audio_stream_info opening_info(const audio_opening *opening);
audio_progress opening_progress(const audio_opening *opening);
size_t opening_read(audio_opening *opening, float *samples, size_t max_frames);
int64_t opening_time_of_frame_ns(const audio_opening *opening, double frame);
double opening_frame_at(const audio_opening *opening, int64_t time_ns);

#endif

/* Judges a soak as it comes in, in constant memory: the glitches in what was heard, and beside
 * each how the callbacks fared. It knows of no device, and frame 0 is the signal's first. */
#ifndef MEASURE_SOAK_ANALYSIS_H
#define MEASURE_SOAK_ANALYSIS_H

#include "measure/glitch/result.h"

typedef struct {
    int64_t first_frame, frames;
    int64_t began_ns, wall_ns, cpu_ns;
    bool xrun; /* the driver flagged one */
} soak_callback;

/* The worst of some callbacks. A callback is due one block after the one before it began, or when
 * that ended, if later. */
typedef struct {
    double late_ms;
    double wall_ms, cpu_ms; /* of the longest */
    double load;            /* the machine's; NaN where the system keeps none */
    bool xrun;
} soak_strain;

typedef enum {
    SOAK_CALLBACK_BUSY,    /* it ran long, computing */
    SOAK_CALLBACK_BLOCKED, /* it ran long, off the CPU */
    SOAK_NOT_SCHEDULED,
    SOAK_DRIVER,   /* an xrun, with our callbacks on time */
    SOAK_ELSEWHERE /* no sign of trouble */
} soak_blame;

typedef struct {
    soak_strain strain;
    soak_blame blame;
} soak_context;

typedef struct {
    glitch_result glitches;
    soak_context *contexts; /* by a listed glitch's `order` */
    uint32_t heard_channels;

    int64_t callback_count, xrun_count;
    double block_ms; /* the mean */
    soak_strain worst;
} soak_result;

typedef struct soak_analysis soak_analysis;

/* `round_trip_ms` is what the driver reports, or NaN. NULL when memory runs out. */
soak_analysis *soak_analysis_create(double sample_rate, int channels, double round_trip_ms);
void soak_analysis_destroy(soak_analysis *analysis);

/* Both come in order, and a callback no later than the input of its frames. */
void soak_add_callback(soak_analysis *analysis, const soak_callback *callback, double load);
void soak_add_input(soak_analysis *analysis, const float *interleaved, size_t frames);

/* The frame from which the signal has come back steadily; -1 until it has. */
int64_t soak_first_heard(const soak_analysis *analysis);
size_t soak_glitch_count(const soak_analysis *analysis);

/* Once. THOCK_NO_SIGNAL if the signal never came back; else release the result. */
thock_status soak_conclude(soak_analysis *analysis, soak_result *result, thock_notices *notices,
                           thock_error *error);
void soak_result_free(soak_result *result);

#endif

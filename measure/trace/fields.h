/* The fields that thock reads from one line of a trace. */
#ifndef MEASURE_TRACE_FIELDS_H
#define MEASURE_TRACE_FIELDS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    THOCK_KEY_TYPE,
    THOCK_KEY_JOB,
    THOCK_KEY_NAME,
    THOCK_KEY_START_MS,
    THOCK_KEY_END_MS,
    THOCK_KEY_AT_MS,
    THOCK_KEY_VOICE,
    THOCK_KEY_THREAD,
    THOCK_KEY_CPU_MS,
    THOCK_KEY_KIND,
    THOCK_KEY_WITHIN,
    THOCK_KEY_ESTIMATED,
    THOCK_KEY_COUNT,
    THOCK_KEY_FORMAT,
    THOCK_KEY_ARGS,
    THOCK_KEY_DRIVER,
    THOCK_KEY_CORES,
    THOCK_KEY_LOAD,
    THOCK_KEY_SIMULATED,
    THOCK_KEY_MIX_BLOCK_MS,
    THOCK_KEY_OUTPUT_LATENCY_MS,
    THOCK_KEYS
} thock_key;

/* Points into the line or the JSON that it was taken from. */
typedef struct {
    json_type type; /* JSON_NULL for an absent field too */
    union {
        int64_t integer;
        double real;
        const char *text; /* `length` bytes, with no zero after them */
        const json_t *array;
    };
    size_t length;
} thock_field;

typedef struct {
    thock_field of[THOCK_KEYS];
} thock_fields;

const char *thock_key_name(thock_key key);

void thock_take_fields(const json_t *object, thock_fields *fields);

/* The same, several times faster, for a line of UTF-8 as recorders write it: one flat object, with
 * no escapes or exponents. False for any other line, good or bad: those are Jansson's to judge. */
bool thock_scan_plain_line(const char *text, size_t length, thock_fields *fields);

#endif

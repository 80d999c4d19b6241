/* The one gate that every flash passes: never more than three in a second (WCAG 2.3.1). */
#ifndef UI_SCREEN_WINDOW_FLASH_H
#define UI_SCREEN_WINDOW_FLASH_H

#include <stdbool.h>
#include <stdint.h>

enum { FLASHES_PER_SECOND = 3 };

/* {0} has never flashed. */
typedef struct {
    int64_t recent_ns[FLASHES_PER_SECOND]; /* newest first */
    int64_t count;
} flash_gate;

/* Starts a flash in the frame at `frame_ns`, unless that would be too many. */
bool flash_start(flash_gate *gate, int64_t frame_ns);

/* True for some 50 ms from each flash. */
bool flash_is_lit(const flash_gate *gate, int64_t frame_ns);

/* 1 while lit, then fading to 0. */
double flash_brightness(const flash_gate *gate, int64_t frame_ns);

#endif

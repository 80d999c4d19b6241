/* A profile as the pages show it. */
#ifndef UI_SCREEN_PAGES_PROFILE_VIEW_H
#define UI_SCREEN_PAGES_PROFILE_VIEW_H

#include "ui/results/calibration_words.h"
#include "ui/screen/draw/scene.h"

typedef struct {
    char text[4 * HEADLINE_BYTES];
} profile_line;

/* "Sound 130 ms late · Picture 40 ms late" */
profile_line profile_in_a_line(const thock_profile *profile);

/* The two offsets, side by side, from the top of *area. */
void profile_draw_offsets(scene *frame, box *area, const thock_profile *profile);

#endif

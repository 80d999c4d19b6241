/* What a calibration step looks like before, during and after. */
#ifndef UI_SCREEN_PAGES_STEP_VIEWS_H
#define UI_SCREEN_PAGES_STEP_VIEWS_H

#include "ui/results/calibration_words.h"
#include "ui/screen/draw/scene.h"
#include "ui/screen/pages/step_frame.h"

void step_draw_intro(scene *frame, box area, calibration_step step, const thock_notices *notices);

void step_draw_sound(scene *frame, box area, const step_frame *view);
void step_draw_sight(scene *frame, box area, const step_frame *view);
void step_draw_check(scene *frame, box area, const step_frame *view);

/* Both scores of a check, from the top. */
void step_draw_scores(scene *frame, box *area, const step_result *result);

void step_draw_result(scene *frame, box area, const step_result *result,
                      const thock_notices *sound_warnings);

#endif

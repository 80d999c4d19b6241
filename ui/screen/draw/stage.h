/* The two ways to show a beat. Each fills the area that it is given. */
#ifndef UI_SCREEN_DRAW_STAGE_H
#define UI_SCREEN_DRAW_STAGE_H

#include "ui/screen/draw/scene.h"

/* A round lamp, with a brightness from 0 to 1. */
void stage_lamp(scene *frame, box area, double brightness);

/* A ball over a floor, with a height and an opacity from 0 to 1. Nothing in it flashes. */
void stage_ball(scene *frame, box area, double height, double opacity);

/* The height of a ball that bounces at phases 0 and 1. */
double stage_arc(double phase);

#endif

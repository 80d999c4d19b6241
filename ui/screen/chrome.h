/* What surrounds every page: the header, the keys named along the bottom, and the overlays. */
#ifndef UI_SCREEN_CHROME_H
#define UI_SCREEN_CHROME_H

#include "ui/screen/app.h"
#include "ui/screen/draw/widgets.h"

/* The whole frame: the page within its surroundings or, with NULL, ui->window.waiting_for. */
void chrome_draw(app *ui, const page *shown);

/* Draws the page's rows, from the top of *area. They scroll if it is too short. */
void chrome_rows(app *ui, scene *frame, box *area);

/* The stages of the calibration, in the header. The dial is a part of STAGE_SIGHT. */
enum { STAGE_OUTPUT, STAGE_SOUND, STAGE_SIGHT, STAGE_CHECK, STAGE_SAVE };
void chrome_stages(app *ui, scene *frame, int current);

/* Likewise for the comparison without taps. */
enum { COMPARISON_MICROPHONE, COMPARISON_FIRST_SIDE, COMPARISON_SAVE = 1 + COMPARED_SIDES };
void chrome_comparison_stages(app *ui, scene *frame, int current);

/* Marks figures that come from no real device. */
void chrome_simulated(app *ui, scene *frame, bool simulated);

/* A card in the middle of `area`, for a pause or a question. */
void chrome_card(scene *frame, box area, const char *title, const char *message);

/* Each as a notice, from the top of *area. An error whose status is THOCK_OK shows nothing. */
void chrome_message(scene *frame, box *area, const char *message);
void chrome_error(scene *frame, box *area, const thock_error *error);
void chrome_warnings(scene *frame, box *area, const thock_notices *notices);

/* Uses ui->window.frame to draw it. */
void chrome_set_icon(app *ui);

#endif

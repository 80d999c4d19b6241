/* What surrounds every page: the header, the keys named along the bottom, and the overlays. */
#ifndef UI_SCREEN_CHROME_H
#define UI_SCREEN_CHROME_H

#include "ui/screen/app.h"

typedef struct {
    box header; /* what is left of it, beside the name */
    box body;
} page_layout;

/* Draws the header, the page's choices and its keys. */
page_layout chrome_page(const app *ui, scene *frame);

/* Draws the page's rows, from the top of *area. They scroll if it is too short. */
void chrome_rows(app *ui, scene *frame, box *area);

/* The stages of the calibration, in the header. The dial counts as a part of the sight's. */
enum { STAGE_OUTPUT, STAGE_SOUND, STAGE_SIGHT, STAGE_CHECK, STAGE_SAVE };
void chrome_stages(const app *ui, scene *frame, page_layout *layout, int current);

/* Likewise for the comparison without taps. */
enum { COMPARISON_MICROPHONE, COMPARISON_FIRST_SIDE, COMPARISON_SAVE = 1 + COMPARED_SIDES };
void chrome_comparison_stages(const app *ui, scene *frame, page_layout *layout, int current);

/* Marks figures that come from no real device. */
void chrome_simulated(scene *frame, page_layout *layout, bool simulated);

/* A card in the middle of `area`, for a pause or a question. */
void chrome_card(scene *frame, box area, const char *title, const char *message);

/* An error's or a warning's message as a notice, from the top of *area. */
void chrome_message(scene *frame, box *area, const char *message);
void chrome_warnings(scene *frame, box *area, const thock_notices *notices);

/* Uses ui->window.frame to draw it. */
void chrome_set_icon(app *ui);

void chrome_wait(const app *ui, scene *frame, const char *message);

/* The toast and the marker, over all else. */
void chrome_overlays(const app *ui, scene *frame, int64_t frame_ns);

#endif

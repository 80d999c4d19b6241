/* The question that is shown in place of the page while ui->asking is set. */
#ifndef UI_SCREEN_RUN_QUESTION_H
#define UI_SCREEN_RUN_QUESTION_H

#include "ui/screen/app.h"

void question_act(app *ui, const input_event *event);
void question_draw(app *ui, scene *frame);

#endif

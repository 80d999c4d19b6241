/* Hands input to the current page, has it drawn, and turns to the next. */
#ifndef UI_SCREEN_RUN_APP_LOOP_H
#define UI_SCREEN_RUN_APP_LOOP_H

#include "ui/screen/app.h"

/* Start, then advance until it returns false. ui->failure then says how it ended. */
void app_start(app *ui);
bool app_advance(app *ui);

#endif

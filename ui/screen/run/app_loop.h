/* Hands input to the current page, has it drawn, and turns to the next. */
#ifndef UI_SCREEN_RUN_APP_LOOP_H
#define UI_SCREEN_RUN_APP_LOOP_H

#include "ui/screen/app.h"

/* Opens the window, once SDL is started. Keeps `options` and `outcome`. */
thock_status app_create(const screen_options *options, screen_outcome *outcome, app **created,
                        thock_error *error);
void app_destroy(app *ui);

/* Start, then advance until it returns false. ui->failure then says how it ended. */
void app_start(app *ui);
bool app_advance(app *ui);

/* As if it came from SDL's queue. */
void app_take_event(app *ui, const SDL_Event *raw, int64_t stamp_ns);

#endif

#include "ui/screen/run/screen.h"

#include "ui/screen/run/app_loop.h"
#include "ui/screen/run/drivers.h"

thock_status screen_run(const screen_options *options, screen_outcome *outcome, thock_error *error)
{
    *outcome = (screen_outcome){0};
    if (!display_connect())
        return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                          "There is no display to open a window on. Start thock from a desktop, "
                          "or use thock clocks or thock measure, which need none.");
    app *ui = NULL;
    thock_status status = app_create(options, driver_for(options), outcome, &ui, error);
    if (status == THOCK_OK) {
        app_start(ui);
        while (app_advance(ui))
            continue;
        *error = ui->failure;
        status = error->status;
        app_destroy(ui);
    }
    display_disconnect();
    return status;
}

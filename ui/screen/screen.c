#include "ui/screen/screen.h"

#include "ui/screen/app.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/playback.h"

#include <stdlib.h>

static thock_status prepare(app *ui, thock_error *error)
{
    const screen_options *options = ui->options;
    thock_error unreadable;
    if (preferences_load(&ui->chosen, &unreadable) != THOCK_OK)
        thock_warn(&ui->outcome->warnings, "settings", "%s", unreadable.message);
    ui->chosen.no_flash |= options->no_flash;
    ui->chosen.fullscreen |= options->fullscreen;

    ui->sound = calibrator_create();
    if (!ui->sound)
        return THOCK_OUT_OF_MEMORY(error);
    thock_status status = playback_find_output(ui, error);
    if (status == THOCK_OK && options->profile)
        status = thock_profile_load_or_new(options->profile, &ui->guide.profile, error);
    if (status != THOCK_OK)
        return status;
    ui->guide.step = options->step;
    flow_reset(calibrator_flow(ui->sound), &ui->guide.profile);
    flow_allow_microphone(calibrator_flow(ui->sound), options->listen);

    ui->type = fonts_open();
    if (!ui->type || !display_open(&ui->screen, ui->chosen.fullscreen))
        return THOCK_FAIL(error, THOCK_IO_ERROR,
                          "Cannot open a window (%s). Try again with SDL_RENDER_DRIVER=software.",
                          SDL_GetError());
    return THOCK_OK;
}

static thock_status run(app *ui, thock_error *error)
{
    static const page *const FIRST_PAGES[] = {[SCREEN_GUIDED] = &home_page,
                                              [SCREEN_CLOCKS] = &clocks_page,
                                              [SCREEN_ONE_STEP] = &step_page};
    thock_status status = prepare(ui, error);
    if (status == THOCK_OK) {
        status = app_run(ui, FIRST_PAGES[ui->options->mode]);
        *error = ui->failure;
    }
    display_close(&ui->screen);
    fonts_close(ui->type);
    calibrator_destroy(ui->sound);
    return status;
}

thock_status screen_run(const screen_options *options, screen_outcome *outcome, thock_error *error)
{
    *outcome = (screen_outcome){0};
    if (!display_connect())
        return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                          "There is no display to open a window on. Start thock from a desktop, "
                          "or use thock clocks or thock measure, which need none.");
    app *ui = calloc(1, sizeof *ui);
    if (!ui) {
        display_disconnect();
        return THOCK_OUT_OF_MEMORY(error);
    }
    ui->options = options;
    ui->outcome = outcome;
    thock_status status = run(ui, error);
    free(ui);
    display_disconnect();
    return status;
}

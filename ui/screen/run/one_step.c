/* The window for one step: it starts at once, and ends with its result or its error. */
#include "ui/results/calibration_words.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/playback.h"
#include "ui/screen/run/drivers.h"

static void start(app *ui)
{
    app_go(ui, ui->options->mode == SCREEN_CLOCKS ? &clocks_page : &step_page);
}

static void step_finished(app *ui)
{
    screen_outcome *outcome = ui->outcome;
    outcome->step = ui->flow.result;
    thock_add_notices(&outcome->notices, &ui->sound.notices);
    outcome->stream = ui->sound.stream;
    app_end(ui);
    if (!ui->options->profile || outcome->step.error.status != THOCK_OK || !app_has_new_offsets(ui))
        return;
    thock_error error;
    if (playback_save(ui, ui->options->profile, &error) == THOCK_OK)
        return;
    if (error.status == THOCK_SIMULATED || error.status == THOCK_NOT_MEASURED)
        THOCK_NOTIFY_WITH(&outcome->notices, NOTICE_NOT_SAVED, .text = {error.message});
    else
        thock_set_error(&ui->failure, error.status, "%s, but that was not saved. %s",
                        describe_step(&outcome->step).headline.text, error.message);
}

static void sound_lost(app *ui)
{
    ui->failure = ui->output.trouble;
    app_end(ui);
}

static void finish_clocks(app *ui, clocks_session *session, double dial_ms)
{
    ui->outcome->dial_ms = dial_ms;
    ui->failure.status = clocks_finish(session, &ui->outcome->clocks, &ui->failure);
    app_end(ui);
}

const driver one_step_driver = {
    .start = start,
    .go_on = app_end,
    .leave = app_cancel,
    .close = app_cancel,
    .fail = app_end,
    .step_finished = step_finished,
    .sound_lost = sound_lost,
    .finish_clocks = finish_clocks,
};

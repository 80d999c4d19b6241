/* The window as a player uses it: every way starts and ends at Home, and none loses a result
 * without asking. */
#include "ui/screen/pages/pages.h"
#include "ui/screen/run/drivers.h"

static void start(app *ui)
{
    app_go(ui, &home_page);
}

static const page *next_page(const guide *way)
{
    if (!way->output_known)
        return &output_page;
    if (way->steps_done)
        return way->comparison.is_timing_pictures ? &compare_picture_page : &result_page;
    if (way->step == STEP_SOUND && !way->microphone_asked)
        return &microphone_page;
    return way->step != STEP_DIAL && way->button.id == NO_TAP_BUTTON ? &button_page : &step_page;
}

static void go_on(app *ui)
{
    app_go(ui, next_page(&ui->guide));
}

static void leave(app *ui)
{
    if (app_has_unsaved_results(ui))
        app_ask(ui, &leave_question);
    else
        app_go(ui, &home_page);
}

/* Closing it a second time needs no answer. */
static void close_window(app *ui)
{
    ui->failure.status = THOCK_OK;
    if (app_has_unsaved_results(ui) && ui->page.question != &quit_question)
        app_ask(ui, &quit_question);
    else
        app_end(ui);
}

static void fail(app *ui)
{
    app_go(ui, &trouble_page);
}

static void drop(app *ui, const char *path)
{
    if (app_has_unsaved_results(ui) || ui->page.current == &step_page ||
        ui->page.current == &compare_listen_page) {
        app_toast(ui, "Finish measuring first, and then drop it again");
        return;
    }
    ui->picked.video = thock_make_path("%s", path);
    app_go(ui, &video_page);
}

const driver guided_driver = {
    .guides = true,
    .start = start,
    .go_on = go_on,
    .leave = leave,
    .close = close_window,
    .fail = fail,
    .drop = drop,
};

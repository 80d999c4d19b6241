#include "calib/support/units.h"
#include "ui/screen/pages/parts.h"

enum { PANEL_HEIGHT = 80 };

static void run_and_tell(void *user)
{
    background *work = user;
    work->error.status = work->run(work->state);
    atomic_store(&work->is_done, true);
}

void background_start(background *work, thock_status (*run)(void *state), void *state)
{
    background_stop(work);
    *work = (background){.run = run, .state = state};
    work->thread = thock_os_start_thread(run_and_tell, work);
    if (!work->thread)
        run_and_tell(work);
}

bool background_report(void *user, double done, double total)
{
    background *work = user;
    if (isfinite(done / total))
        atomic_store(&work->done_percent, (int)(100 * clamp(done / total, 0, 1)));
    return !atomic_load(&work->is_cancelled);
}

bool background_poll(app *ui, background *work)
{
    if (!work->run)
        return false;
    int percent = atomic_load(&work->done_percent);
    bool has_ended = atomic_load(&work->is_done);
    ui->window.needs_frame |= has_ended || percent != work->shown_percent;
    work->shown_percent = percent;
    if (has_ended)
        background_stop(work);
    return has_ended;
}

void background_stop(background *work)
{
    atomic_store(&work->is_cancelled, true);
    if (work->thread)
        thock_os_join_thread(work->thread);
    work->thread = NULL;
    work->run = NULL;
}

void background_draw(scene *frame, box area, const background *work, const char *caption)
{
    area = widget_panel(frame, box_cut_top(&area, PANEL_HEIGHT));
    widget_bar(frame, box_cut_bottom(&area, SPACE_SMALL), work->shown_percent / 100.0, COLOUR_TEAL);
    box_cut_bottom(&area, SPACE_SMALL);
    text_line(frame, area, TEXT_LABEL, caption);
}

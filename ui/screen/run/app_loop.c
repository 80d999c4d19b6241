#include "ui/screen/run/app_loop.h"

#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "measure/os/console.h"
#include "ui/screen/chrome.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/playback.h"
#include "ui/screen/run/question.h"

#include <stdlib.h>

enum { MENU_NAP_MS = 10 };

/* A press on a button or a row is that button's action, and no tap. */
static void aim(const app *ui, input_event *event)
{
    const scene *frame = &ui->frame;
    point at_px = {event->at.x * frame->area.width * frame->scale,
                   event->at.y * frame->area.height * frame->scale};
    const scene_target *target = scene_target_at(frame, at_px);
    if (!target)
        return;
    event->row = target->row;
    if (event->tap == TAP_DOWN && target->does != ACTION_TAP) {
        event->does = target->does;
        event->tap = TAP_NONE;
    }
}

static bool page_is_live(const app *ui)
{
    return ui->current && !ui->next && !ui->ended && !ui->waiting_for;
}

/* Closing it a second time needs no answer. */
static void close_window(app *ui)
{
    if (!app_is_single_step(ui) && app_has_unsaved_results(ui) && ui->asking != ASK_TO_QUIT)
        app_ask(ui, ASK_TO_QUIT);
    else
        app_quit(ui);
}

static void handle(app *ui, input_event *event)
{
    if (event->placed)
        aim(ui, event);
    if (event->source != SOURCE_WINDOW && event->does != ACTION_POINT)
        ui->on_pad = event->source == SOURCE_PAD;
    if (event->does == ACTION_CONFIRM || event->does == ACTION_BACK)
        ui->toast[0] = '\0';
    ui->needs_frame = true;
    ui->needs_refit |= event->does == ACTION_REPAINT;
    ui->needs_pace |= event->does == ACTION_NEW_DISPLAY;
    if (event->does == ACTION_FOCUS_LOST || event->does == ACTION_FOCUS_GAINED)
        ui->out_of_focus = event->does == ACTION_FOCUS_LOST;

    bool is_volume = event->does == ACTION_QUIETER || event->does == ACTION_LOUDER;
    if (event->does == ACTION_QUIT) {
        close_window(ui);
    } else if (ui->asking) {
        question_act(ui, event);
    } else if (event->does == ACTION_FULLSCREEN && !ui->tapping) {
        app_toggle_fullscreen(ui);
    } else if (is_volume && !ui->typing && !ui->tapping) {
        app_step_volume(ui, event->does == ACTION_LOUDER ? 1 : -1);
        app_toast(ui, "Volume %d%%", ui->chosen.volume_percent);
    } else {
        ui->current->act(ui, event);
    }
}

static int64_t host_now_ns(void *context)
{
    (void)context;
    return thock_now_ns();
}

static void host_sleep_until(void *context, int64_t wake_ns)
{
    (void)context;
    thock_os_sleep_until(wake_ns);
}

static void host_serve(void *context, int64_t stamp_ns)
{
    app *ui = context;
    SDL_Event raw;
    input_event event;
    /* What follows a change of page is left in the queue for the next one. */
    while (page_is_live(ui) && SDL_PollEvent(&raw))
        if (input_translate(&ui->input, &raw, stamp_ns, &event))
            handle(ui, &event);
    int64_t now_ns = thock_now_ns();
    if (page_is_live(ui) && input_repeat(&ui->input, now_ns, &event))
        handle(ui, &event);
    if (thock_os_interrupted() && !ui->ended)
        app_quit(ui);
    playback_poll(ui, now_ns);
    if (page_is_live(ui) && ui->current->poll)
        ui->current->poll(ui, now_ns);
    if (ui->toast[0] && now_ns > ui->toast_until_ns) {
        ui->toast[0] = '\0';
        ui->needs_frame = true;
    }
}

static void host_compose(void *context, int64_t frame_ns)
{
    app *ui = context;
    const SDL_Surface *picture = ui->screen.sheet.picture;
    ui->needs_frame = false;
    scene_begin(&ui->frame, ui->type, picture->w, picture->h);
    if (ui->waiting_for)
        chrome_wait(ui, &ui->frame, ui->waiting_for);
    else if (ui->asking)
        question_draw(ui, &ui->frame);
    else
        ui->current->draw(ui, &ui->frame, frame_ns);
    chrome_overlays(ui, &ui->frame, frame_ns);
    canvas_compare(&ui->screen.sheet, &ui->frame);
}

static bool host_paint(void *context)
{
    app *ui = context;
    return display_paint(&ui->screen, &ui->frame);
}

static void host_present(void *context)
{
    app *ui = context;
    display_present(&ui->screen);
}

static const frame_host HOST = {host_now_ns,  host_sleep_until, host_serve,
                                host_compose, host_paint,       host_present};

static void leave_page(app *ui)
{
    if (ui->current && ui->current->leave)
        ui->current->leave(ui);
    free(ui->state);
    ui->state = NULL;
    ui->current = NULL;
    ui->timed = ui->tapping = false;
    app_set_typing(ui, false);
}

static void enter_next_page(app *ui)
{
    const page *to = ui->next;
    leave_page(ui);
    ui->next = NULL;
    ui->state = calloc(1, to->state_bytes + 1);
    if (!ui->state) {
        (void)THOCK_OUT_OF_MEMORY(&ui->failure);
        app_end(ui);
        return;
    }
    if (to != &trouble_page)
        ui->failure.status = THOCK_OK;
    ui->current = to;
    ui->needs_frame = true;
    ui->frame.target_count = 0;
    app_set_title(ui, to->name);
    if (to->enter)
        to->enter(ui);
}

static void refit(app *ui)
{
    ui->needs_refit = false;
    ui->needs_frame = true;
    if (display_refit(&ui->screen))
        return;
    thock_set_error(&ui->failure, THOCK_NO_DISPLAY,
                    "The window can no longer be drawn (%s). Start thock again.", SDL_GetError());
    app_end(ui);
}

static void run_page(app *ui)
{
    const page *shown = ui->current;
    if (!ui->timed && !ui->needs_frame) {
        frame_loop_idle(&ui->loop, ns_from_ms(MENU_NAP_MS));
        return;
    }
    int64_t moment_ns = shown->moment_ns ? shown->moment_ns(ui) : NO_MOMENT;
    if (frame_loop_step(&ui->loop, moment_ns) && shown->presented && page_is_live(ui))
        shown->presented(ui, ui->loop.pace.last_ns);
}

void app_start(app *ui)
{
    static const page *const FIRST_PAGES[] = {[SCREEN_GUIDED] = &home_page,
                                              [SCREEN_CLOCKS] = &clocks_page,
                                              [SCREEN_ONE_STEP] = &step_page};
    ui->home = &home_page;
    ui->trouble = &trouble_page;
    chrome_set_icon(ui);
    frame_loop_start(&ui->loop, &HOST, ui, (pacer){0});
    app_show_wait(ui, ""); /* so that there is a picture while the pace is timed */
    ui->needs_pace = true;
    app_go(ui, FIRST_PAGES[ui->options->mode]);
}

bool app_advance(app *ui)
{
    if (ui->ended) {
        leave_page(ui);
        return false;
    }
    if (ui->needs_pace) {
        ui->needs_pace = false;
        ui->loop.pace = display_find_pace(&ui->screen);
    } else if (ui->needs_refit) {
        refit(ui);
    } else if (ui->next) {
        enter_next_page(ui);
    } else {
        run_page(ui);
    }
    return true;
}

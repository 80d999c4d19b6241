#include "ui/screen/run/app_loop.h"

#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "measure/os/console.h"
#include "ui/screen/pages/pages.h"

#include <stdlib.h>

enum { MENU_NAP_MS = 10 };
enum {
    READING_TIME_MS = 400
}; /* a press that writes comes sooner only as half of a double press */

/* A press on a button or a row is that button's action, and no tap. */
static void find_target(const app *ui, input_event *event)
{
    const scene *frame = &ui->window.frame;
    point at_px = {event->at.x * frame->area.width * frame->scale,
                   event->at.y * frame->area.height * frame->scale};
    const scene_target *target = scene_target_at(frame, at_px);
    if (!target)
        return;
    event->row = target->row;
    if (event->tap == TAP_DOWN && target->control != CONTROL_SPACE) {
        event->control = target->control;
        event->tap = TAP_NONE;
    }
}

static bool page_is_live(const app *ui)
{
    return ui->page.current && !ui->page.next && !ui->ended && !ui->window.waiting_for;
}

static const page *list_buttons(app *ui)
{
    const page *shown = ui->page.question ? ui->page.question : ui->page.current;
    buttons_clear(&ui->page.buttons);
    shown->buttons(ui, &ui->page.buttons);
    return shown;
}

static void press(app *ui, const button *pressed, int64_t stamp_ns)
{
    if (pressed->writes && stamp_ns - ui->page.shown_ns < ns_from_ms(READING_TIME_MS))
        return;
    if (ui->page.question)
        app_dismiss(ui);
    if (pressed->action)
        pressed->action(ui);
    if (pressed->opens)
        app_go(ui, pressed->opens);
    if (pressed->writes)
        ui->page.shown_ns = thock_now_ns();
}

static void hand_to_page(app *ui, const input_event *event)
{
    const page *shown = list_buttons(ui);
    bool types_a_blank = ui->page.typing && event->control == CONTROL_SPACE;
    if (types_a_blank || (shown->handle && shown->handle(ui, event)))
        return;
    const button *aimed = buttons_find(&ui->page.buttons, app_focus(ui), event);
    if (!aimed)
        return;
    ui->page.item = aimed->item;
    if (event->control == CONTROL_LEFT || event->control == CONTROL_RIGHT)
        aimed->turn(ui, input_dial_step_ms(event));
    else if (event->control == CONTROL_UP || event->control == CONTROL_DOWN)
        aimed->turn(ui, event->control == CONTROL_UP ? -1 : 1);
    else
        press(ui, aimed, event->stamp_ns);
}

static void dispatch(app *ui, input_event *event)
{
    if (event->placed)
        find_target(ui, event);
    if (event->control == CONTROL_CONFIRM || event->control == CONTROL_BACK)
        ui->window.toast[0] = '\0';
    ui->window.needs_frame = true;
    ui->window.needs_refit |= event->control == CONTROL_REPAINT;
    ui->window.needs_pace |= event->control == CONTROL_NEW_DISPLAY;
    if (event->control == CONTROL_FOCUS_LOST || event->control == CONTROL_FOCUS_GAINED)
        ui->window.out_of_focus = event->control == CONTROL_FOCUS_LOST;

    bool is_volume = event->control == CONTROL_QUIETER || event->control == CONTROL_LOUDER;
    if (event->control == CONTROL_QUIT) {
        app_close(ui);
    } else if (event->control == CONTROL_FULLSCREEN && !ui->page.tapping) {
        app_toggle_fullscreen(ui);
    } else if (is_volume && !ui->page.typing && !ui->page.tapping) {
        app_step_volume(ui, event->control == CONTROL_LOUDER ? 1 : -1);
        app_toast(ui, "Volume %d%%", ui->chosen.volume_percent);
    } else {
        hand_to_page(ui, event);
    }
}

void app_take_event(app *ui, const SDL_Event *raw, int64_t stamp_ns)
{
    input_event event;
    if (raw->type == SDL_DROPFILE && ui->guided)
        app_drop_file(ui, raw->drop.file);
    if (raw->type == SDL_DROPFILE || raw->type == SDL_DROPTEXT)
        SDL_free(raw->drop.file);
    else if (input_translate(&ui->window.input, raw, stamp_ns, &event))
        dispatch(ui, &event);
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
        app_take_event(ui, &raw, stamp_ns);
    while (input_take_note(&ui->window.input, !ui->window.out_of_focus, &event))
        if (page_is_live(ui))
            dispatch(ui, &event);
    int64_t now_ns = thock_now_ns();
    if (page_is_live(ui) && input_repeat(&ui->window.input, now_ns, &event))
        dispatch(ui, &event);
    if (thock_os_interrupted() && !ui->ended)
        app_cancel(ui);
    playback_poll(ui, now_ns);
    if (page_is_live(ui) && ui->page.current->poll)
        ui->page.current->poll(ui, now_ns);
    if (ui->window.toast[0] && now_ns > ui->window.toast_until_ns) {
        ui->window.toast[0] = '\0';
        ui->window.needs_frame = true;
    }
}

static void host_compose(void *context, int64_t frame_ns)
{
    app *ui = context;
    const SDL_Surface *picture = ui->window.screen.sheet.picture;
    ui->window.needs_frame = false;
    scene_begin(&ui->window.frame, ui->window.type, picture->w, picture->h);
    ui->window.frame_ns = frame_ns;
    chrome_draw(ui, ui->window.waiting_for ? NULL : list_buttons(ui));
    canvas_compare(&ui->window.screen.sheet, &ui->window.frame);
}

static bool host_paint(void *context)
{
    app *ui = context;
    return display_paint(&ui->window.screen, &ui->window.frame);
}

static void host_present(void *context)
{
    app *ui = context;
    display_present(&ui->window.screen);
}

static const frame_host HOST = {host_now_ns,  host_sleep_until, host_serve,
                                host_compose, host_paint,       host_present};

static void leave_page(app *ui)
{
    if (ui->page.current && ui->page.current->leave)
        ui->page.current->leave(ui);
    free(ui->state);
    ui->state = NULL;
    ui->page.current = ui->page.question = NULL;
    ui->page.focus = (button_focus){0};
    ui->page.timed = ui->page.tapping = false;
    app_set_typing(ui, false);
}

static void enter_next_page(app *ui)
{
    const page *to = ui->page.next;
    leave_page(ui);
    ui->page.next = NULL;
    ui->state = calloc(1, to->state_bytes + 1);
    if (!ui->state) {
        (void)THOCK_OUT_OF_MEMORY(&ui->failure);
        app_end(ui);
        return;
    }
    if (to != &trouble_page)
        ui->failure.status = THOCK_OK;
    ui->page.current = to;
    ui->window.needs_frame = true;
    ui->window.frame.target_count = 0;
    app_set_title(ui, to->name);
    if (to->enter)
        to->enter(ui);
    ui->page.shown_ns = thock_now_ns();
}

static void refit(app *ui)
{
    ui->window.needs_refit = false;
    ui->window.needs_frame = true;
    if (display_refit(&ui->window.screen))
        return;
    thock_set_error(&ui->failure, THOCK_NO_DISPLAY,
                    "The window can no longer be drawn (%s). Start thock again.", SDL_GetError());
    app_end(ui);
}

static void run_page(app *ui)
{
    const page *shown = ui->page.current;
    if (!ui->page.timed && !ui->window.needs_frame) {
        frame_loop_idle(&ui->window.loop, ns_from_ms(MENU_NAP_MS));
        return;
    }
    int64_t moment_ns = shown->moment_ns ? shown->moment_ns(ui) : NO_MOMENT;
    if (frame_loop_step(&ui->window.loop, moment_ns) && shown->presented && page_is_live(ui))
        shown->presented(ui, ui->window.loop.pace.last_ns);
}

static thock_status prepare(app *ui, thock_error *error)
{
    const screen_options *options = ui->options;
    thock_error unreadable;
    if (preferences_load(&ui->stored, &unreadable) != THOCK_OK)
        THOCK_NOTIFY_WITH(&ui->outcome->notices, NOTICE_SETTINGS_UNREADABLE,
                          .text = {unreadable.message});
    ui->chosen = ui->stored;
    ui->chosen.no_flash |= options->no_flash;
    ui->chosen.fullscreen |= options->fullscreen;

    ui->sound.flow = &ui->flow;
    ui->sound.volume = (double)ui->chosen.volume_percent / VOLUME_MAX_PERCENT;
    if (ui->guided && !options->route.output)
        ui->output.system = system_output_open();
    thock_status status = playback_find_output(ui, error);
    if (status == THOCK_OK && options->profile)
        status = thock_profile_load_or_new(options->profile, &ui->guide.profile, error);
    if (status != THOCK_OK)
        return status;
    ui->guide.step = options->step;
    flow_reset(&ui->flow, &ui->guide.profile);
    ui->flow.microphone_allowed = options->listen;

    ui->window.type = fonts_open();
    if (!ui->window.type || !display_open(&ui->window.screen, ui->chosen.fullscreen))
        return THOCK_FAIL(error, THOCK_IO_ERROR,
                          "Cannot open a window (%s). Try again with SDL_RENDER_DRIVER=software.",
                          SDL_GetError());
    return THOCK_OK;
}

thock_status app_create(const screen_options *options, screen_outcome *outcome, app **created,
                        thock_error *error)
{
    app *ui = calloc(1, sizeof *ui);
    if (!ui)
        return THOCK_OUT_OF_MEMORY(error);
    ui->options = options;
    ui->outcome = outcome;
    ui->guided = options->mode == SCREEN_GUIDED;
    thock_status status = prepare(ui, error);
    if (status == THOCK_OK)
        *created = ui;
    else
        app_destroy(ui);
    return status;
}

void app_destroy(app *ui)
{
    input_close(&ui->window.input);
    display_close(&ui->window.screen);
    fonts_close(ui->window.type);
    calibrator_close(&ui->sound);
    flow_leave(&ui->flow);
    system_output_close(ui->output.system);
    free(ui);
}

void app_start(app *ui)
{
    chrome_set_icon(ui);
    frame_loop_start(&ui->window.loop, &HOST, ui, (pacer){0});
    app_show_wait(ui, ""); /* so that there is a picture while the pace is timed */
    ui->window.needs_pace = true;
    app_go(ui, ui->guided                           ? &home_page
               : ui->options->mode == SCREEN_CLOCKS ? &clocks_page
                                                    : &step_page);
}

bool app_advance(app *ui)
{
    if (ui->ended) {
        leave_page(ui);
        return false;
    }
    if (ui->window.needs_pace) {
        ui->window.needs_pace = false;
        ui->window.loop.pace = display_find_pace(&ui->window.screen);
    } else if (ui->window.needs_refit) {
        refit(ui);
    } else if (ui->page.next) {
        enter_next_page(ui);
    } else {
        run_page(ui);
    }
    return true;
}

thock_status screen_run(const screen_options *options, screen_outcome *outcome, thock_error *error)
{
    *outcome = (screen_outcome){0};
    if (!display_connect())
        return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                          "There is no display to open a window on. Start thock from a desktop, "
                          "or use thock clocks or thock measure, which need none.");
    app *ui = NULL;
    thock_status status = app_create(options, outcome, &ui, error);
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

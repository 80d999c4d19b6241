#include "ui/screen/app.h"

#include "calib/support/text.h"
#include "calib/support/units.h"

#include <stdarg.h>
#include <thock/time.h>

enum { TOAST_MS = 1800 };

void app_go(app *ui, const page *to)
{
    ui->page.next = to;
}

void app_end(app *ui)
{
    ui->ended = true;
}

void app_ask(app *ui, const page *question)
{
    ui->page.question = question;
    ui->page.answer = (button_focus){0};
    ui->window.frame.target_count = 0;
}

void app_dismiss(app *ui)
{
    app_ask(ui, NULL);
}

button_focus *app_focus(app *ui)
{
    return ui->page.question ? &ui->page.answer : &ui->page.focus;
}

bool app_on_pad(const app *ui)
{
    return ui->window.input.latest == SOURCE_PAD;
}

bool app_has_new_offsets(const app *ui)
{
    return findings_change(&ui->flow.findings, &ui->guide.profile);
}

bool app_has_unsaved_results(const app *ui)
{
    return app_has_new_offsets(ui) || ui->guide.comparison.found.measured[COMPARED_NEW];
}

void app_cancel(app *ui)
{
    thock_set_error(&ui->failure, THOCK_CANCELLED, "Left before the end. Nothing was saved.");
    app_end(ui);
}

void app_show_wait(app *ui, const char *message)
{
    ui->window.waiting_for = message;
    while (!frame_loop_step(&ui->window.loop, NO_MOMENT))
        continue;
    ui->window.waiting_for = NULL;
    ui->window.needs_frame = true;
}

void app_toast(app *ui, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(ui->window.toast, sizeof ui->window.toast, format, values);
    va_end(values);
    ui->window.toast_until_ns = thock_now_ns() + ns_from_ms(TOAST_MS);
    ui->window.needs_frame = true;
}

void app_set_title(app *ui, const char *name)
{
    char title[sizeof ui->window.toast];
    thock_print_to(title, sizeof title, "thock - %s", name);
    SDL_SetWindowTitle(ui->window.screen.window, title);
}

void app_set_typing(app *ui, bool typing)
{
    ui->page.typing = typing;
    if (typing)
        SDL_StartTextInput();
    else
        SDL_StopTextInput();
}

bool app_frame_shows(const app *ui, int64_t moment_ns)
{
    return ui->window.frame_ns >= pacer_nearest_ns(&ui->window.loop.pace, moment_ns);
}

static void keep_preferences(app *ui)
{
    thock_error error;
    if (preferences_save(&ui->stored, &error) == THOCK_OK)
        return;
    THOCK_NOTIFY_WITH(&ui->outcome->notices, NOTICE_SETTINGS_NOT_SAVED, .text = {error.message});
    app_toast(ui, "This setting could not be saved for next time");
}

void app_step_volume(app *ui, int steps)
{
    int percent = ui->chosen.volume_percent + steps * VOLUME_STEP_PERCENT;
    ui->stored.volume_percent = ui->chosen.volume_percent =
        SDL_clamp(percent, VOLUME_STEP_PERCENT, VOLUME_MAX_PERCENT);
    ui->sound.volume = (double)ui->chosen.volume_percent / VOLUME_MAX_PERCENT;
    keep_preferences(ui);
}

void app_toggle_fullscreen(app *ui)
{
    ui->stored.fullscreen = ui->chosen.fullscreen = !ui->chosen.fullscreen;
    display_set_fullscreen(&ui->window.screen, ui->chosen.fullscreen);
    ui->window.needs_pace = true; /* the driver may now queue frames, or no longer */
    keep_preferences(ui);
}

void app_toggle_flashes(app *ui)
{
    ui->stored.no_flash = ui->chosen.no_flash = !ui->chosen.no_flash;
    keep_preferences(ui);
}

void app_note_follow_offered(app *ui)
{
    ui->stored.follow_offered = true;
    keep_preferences(ui);
}

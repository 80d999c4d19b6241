/* The settings, the tools for developers, and the offer to follow the output. */
#include "measure/follow/desktop.h"
#include "measure/follow/follow.h"
#include "ui/screen/pages/pages.h"

static bool set_following(app *ui, bool on)
{
    app_note_follow_offered(ui);
    return app_succeeds(ui, follow_turn(on, &ui->failure));
}

typedef struct {
    bool follows;
} more_view;

static void enter(app *ui)
{
    ((more_view *)ui->state)->follows = follow_is_running() || desktop_follows_at_login();
}

static void toggle_following(app *ui)
{
    more_view *view = ui->state;
    if (set_following(ui, !view->follows))
        view->follows = !view->follows;
}

static const char *on_or_off(bool on)
{
    return on ? "On" : "Off";
}

static void buttons(const app *ui, button_list *list)
{
    const more_view *view = ui->state;
    if (desktop_can_follow())
        ADD_ROW(list, "Switch games by itself", toggle_following, .writes = true,
                .note = "Whenever your sound moves", .value = on_or_off(view->follows));
    ADD_ROW(list, "Volume", .turn = playback_turn_volume, .note = "Of the clicks",
            .value = buttons_text(list, "%d%%", ui->chosen.volume_percent));
    ADD_ROW(list, "Flashes", app_toggle_flashes, .note = "Off shows a bouncing ball instead",
            .value = on_or_off(!ui->chosen.no_flash));
    ADD_ROW(list, "Fullscreen", app_toggle_fullscreen, .note = "Calibrate the way that you play",
            .value = on_or_off(ui->chosen.fullscreen));
    ADD_ROW(list, "Check a video", .opens = &video_page,
            .note = "Is its sound behind its picture?");
    ADD_ROW(list, "Loopback test", .opens = &loopback_page,
            .note = "Time one output with a cable or a microphone");
    ADD_ROW(list, "Clocks", .opens = &clocks_page,
            .note = "For developers: where a game's delay comes from");
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}

static void draw(app *ui, scene *frame, box area)
{
    chrome_rows(ui, frame, &area);
    chrome_error(frame, &area, &ui->output.trouble);
}

const page more_page = {
    .name = "More",
    .title = "Settings and tools",
    .state_bytes = sizeof(more_view),
    .enter = enter,
    .buttons = buttons,
    .draw = draw,
};

static void agree_to_follow(app *ui)
{
    if (set_following(ui, true))
        app_go(ui, &home_page);
}

static void follow_buttons(const app *ui, button_list *list)
{
    (void)ui;
    ADD_CHOICE(list, "Yes, switch by itself", agree_to_follow, .writes = true);
    ADD_CHOICE(list, "No, thanks", app_note_follow_offered, &home_page, .key = CONTROL_BACK);
}

const page follow_page = {
    .name = "Follow",
    .title = "Switch by itself from now on?",
    .lead = "Whenever your sound moves, thock sets your games for it and tells you. It starts "
            "when you log in, and needs no window. You can turn it off under More.",
    .is_card = true,
    .buttons = follow_buttons};

/* The first page: where the sound is, whether each game is set for it, and what to do next. */
#include "calib/profile/store.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/follow/follow.h"
#include "ui/screen/pages/parts.h"

#include <string.h>
#include <thock/time.h>

enum { REFRESH_EVERY_MS = 1000, HEADING_HEIGHT = 112 };

/* What stands between the player and games that are right, the most pressing first. */
typedef enum {
    NEED_FIRST_PROFILE,
    NEED_PROFILE,
    NEED_CHOICE, /* the system does not name its output */
    NEED_PLACING,
    NEED_MEASUREMENT,
    NEED_SWITCH,
    NEED_CLOSING,
    NEED_ATTENTION,
    NEED_GAMES,
    NEED_NOTHING
} home_need;

/* Each need's words, and its main button's label if that is fixed. A button that opens no page
 * switches the games. */
static const struct {
    const char *verdict, *label;
    const page *opens;
} NEEDS[] = {
    [NEED_FIRST_PROFILE] =
        {.verdict = "Measure how late it is, and thock puts your games back on the beat.",
         "Get started",
         &add_page},
    [NEED_PROFILE] = {.verdict = "It is not measured yet, so your games may be off the beat.",
                      "Measure this output",
                      &add_page},
    [NEED_CHOICE] = {.verdict =
                         "Your system does not say what that is, so choose its profile yourself.",
                     "Choose a profile",
                     &profiles_page},
    [NEED_PLACING] = {.verdict = "thock does not know yet whether your games are set for it.",
                      "Check my games"},
    [NEED_MEASUREMENT] = {.verdict = "One more measurement, and thock can set your games for it."},
    [NEED_SWITCH] = {.verdict = "Your games are not all set for it.", "Switch my games"},
    [NEED_CLOSING] = {.verdict = "Close the game that is running, so that it can be set."},
    [NEED_ATTENTION] = {.verdict = "A game needs your help."},
    [NEED_GAMES] = {.verdict = "thock has found none of your games yet.",
                    "Find my game",
                    &games_page},
    [NEED_NOTHING] = {.verdict = "✓ Your games are set for it."}};

typedef struct {
    thock_switch games;
    thock_error failure;
    profile_list profiles;
    profile_lag lag;
    home_need need;
    int troubled; /* the game of NEED_ATTENTION */
    bool follows;
    int64_t refreshed_ns;
} home_view;

static home_need need_of_games(home_view *view)
{
    const thock_switch *games = &view->games;
    home_need need = NEED_GAMES;
    bool has_games = false;
    for (size_t index = 0; index < games->game_count; index++) {
        const thock_switched_game *game = &games->games[index];
        if (thock_is_step(&game->plan))
            continue;
        has_games = true;
        home_need own = game->problem.status == THOCK_AMBIGUOUS ? NEED_PLACING
                        : game->state == THOCK_STATE_ELSEWHERE  ? NEED_SWITCH
                        : game->state == THOCK_STATE_RUNNING    ? NEED_CLOSING
                        : game->state != THOCK_STATE_RIGHT      ? NEED_ATTENTION
                                                                : NEED_GAMES;
        if (own < need)
            view->troubled = (int)index;
        need = SDL_min(need, own);
    }
    if (need > NEED_MEASUREMENT && first_unmeasured(games))
        return NEED_MEASUREMENT;
    return need == NEED_GAMES && has_games ? NEED_NOTHING : need;
}

static home_need need_of(const app *ui, home_view *view)
{
    if (view->profiles.count == 0)
        return NEED_FIRST_PROFILE;
    if (!view->games.to[0])
        return thock_output_is_generic(ui->output.games_output) ? NEED_CHOICE : NEED_PROFILE;
    return need_of_games(view);
}

/* True if the main button now means something else. */
static bool refresh(app *ui)
{
    home_view *view = ui->state;
    char before[THOCK_PROFILE_TEXT_BYTES];
    home_need needed = view->need;
    thock_copy_text(before, sizeof before, view->games.to);
    (void)playback_follow_system(ui);
    thock_free_switch(&view->games);
    view->failure.status =
        thock_games_status(ui->output.games_output, &view->games, &view->failure);
    (void)profile_list_read(&view->profiles, NULL);
    view->lag = games_lag(&view->games);
    for (int index = 0; !view->lag.sound.method && index < view->profiles.count; index++)
        if (strcmp(view->profiles.items[index].name, view->games.to) == 0)
            view->lag = profile_lag_among(&view->profiles.items[index], &view->profiles);
    view->follows = follow_is_running();
    view->need = need_of(ui, view);
    view->refreshed_ns = thock_now_ns();
    ui->window.needs_frame = true;
    if (view->need == needed && strcmp(before, view->games.to) == 0)
        return false;
    ui->page.shown_ns = view->refreshed_ns;
    ui->page.focus.choice = 0;
    return true;
}

static void enter(app *ui)
{
    calibrator_close(&ui->sound);
    if (ui->output.was_picked)
        (void)playback_find_output(ui, NULL);
    ui->guide = (guide_state){.microphone_asked = ui->options->listen};
    if (ui->options->profile)
        (void)thock_profile_load_or_new(ui->options->profile, &ui->guide.profile, NULL);
    flow_reset(&ui->flow, &ui->guide.profile);
    ui->page.focus.on_choices = true;
    (void)refresh(ui);
}

static void leave(app *ui)
{
    thock_free_switch(&((home_view *)ui->state)->games);
}

static void poll(app *ui, int64_t now_ns)
{
    const home_view *view = ui->state;
    if (playback_follow_system(ui) || now_ns - view->refreshed_ns > ns_from_ms(REFRESH_EVERY_MS))
        (void)refresh(ui);
}

/* With no sound server, nothing tells of earbuds that were connected while the player was away. */
static bool handle(app *ui, const input_event *event)
{
    const system_output *system = ui->output.system;
    if (event->control == CONTROL_FOCUS_GAINED && system && !system_output_name(system)[0]) {
        (void)playback_find_output(ui, NULL);
        (void)refresh(ui);
    }
    return false;
}

/* It writes only what is on show, so it looks again first. */
static void switch_games(app *ui)
{
    const home_view *view = ui->state;
    if (!refresh(ui))
        switch_to(ui, view->games.to)->at_once = view->need == NEED_SWITCH;
}

static void measure_missing(app *ui)
{
    missing_measure(ui, &((const home_view *)ui->state)->games);
}

static void open_game(app *ui)
{
    ui->picked.game = ((const home_view *)ui->state)->games.games[ui->page.item].plan.game;
    app_go(ui, &game_page);
}

static void ask_to_quit(app *ui)
{
    app_ask(ui, &quit_question);
}

static void add_main_button(const home_view *view, button_list *list)
{
    home_need need = view->need;
    if (need == NEED_MEASUREMENT) {
        ADD_CHOICE(list, missing_label(list, &view->games), measure_missing);
    } else if (need == NEED_ATTENTION) {
        const char *name = view->games.games[view->troubled].plan.game->name;
        ADD_CHOICE(list, buttons_text(list, "Look at %s", name), open_game, .item = view->troubled);
    } else {
        if (NEEDS[need].label)
            ADD_CHOICE(list, NEEDS[need].label, NEEDS[need].opens ? NULL : switch_games,
                       NEEDS[need].opens, .writes = need == NEED_SWITCH);
        if (NEEDS[need].opens != &add_page)
            ADD_CHOICE(list, "Add earbuds or a TV", .opens = &add_page);
    }
}

/* A controller's Back is also a guitar's red fret, so that one asks first. */
static void buttons(const app *ui, button_list *list)
{
    const home_view *view = ui->state;
    add_game_rows(list, &view->games, open_game);
    add_other_games_row(list, &view->lag, &games_page);
    add_main_button(view, list);
    if (view->profiles.count > 0 && view->need != NEED_CHOICE)
        ADD_CHOICE(list, "Profiles", .opens = &profiles_page);
    ADD_CHOICE(list, "More", .opens = &more_page);
    ADD_KEY(list, CONTROL_BACK, "Quit", app_on_pad(ui) ? ask_to_quit : app_end);
}

static void draw_heading(const app *ui, scene *frame, box area)
{
    const home_view *view = ui->state;
    const char *output = ui->output.games_output, *profile = view->games.to;
    box top = box_cut_top(&area, SPACE_LARGE);
    bool simulated = ui->output.device.simulated;
    bool has_no_card = simulated && !ui->options->route.output;
    box_cut_left(&top, SPACE + text_line(frame, top, TEXT_SMALL,
                                         has_no_card ? "No sound card was found, so thock uses"
                                                     : "Your sound is on"));
    if (profile[0] && strcmp(profile, output) != 0)
        text_format(frame, top, flush_right(TEXT_SMALL), "Profile: %s", profile);
    text_line(frame, box_cut_top(&area, line_height(TEXT_TITLE)), TEXT_TITLE,
              simulated ? "The virtual device" : output);
    colour tint = view->need == NEED_NOTHING                                     ? COLOUR_TEAL
                  : view->need == NEED_FIRST_PROFILE || view->need == NEED_GAMES ? COLOUR_MUTED
                                                                                 : COLOUR_AMBER;
    text_line(frame, box_cut_top(&area, line_height(TEXT_BODY)),
              inked(TEXT_BODY, simulated ? COLOUR_VIOLET : tint),
              simulated ? "It makes no sound, and nothing that is measured on it is saved."
                        : NEEDS[view->need].verdict);
}

static void draw(app *ui, scene *frame, box area)
{
    const home_view *view = ui->state;
    chrome_simulated(ui, frame, ui->output.device.simulated);
    if (view->follows)
        widget_badge(frame, &ui->window.header, COLOUR_TEAL, "Switches by itself");
    draw_heading(ui, frame, box_cut_top(&area, HEADING_HEIGHT));
    chrome_error(frame, &area, &view->failure);
    chrome_rows(ui, frame, &area);
}

const page home_page = {.name = "Home",
                        .state_bytes = sizeof(home_view),
                        .enter = enter,
                        .leave = leave,
                        .poll = poll,
                        .buttons = buttons,
                        .handle = handle,
                        .draw = draw};

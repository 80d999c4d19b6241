/* The first page. It offers to switch the games when the output has changed. */
#include "calib/games/switch.h"
#include "calib/profile/catalogue.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/stage.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/game_pages.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/playback.h"

#include <string.h>
#include <thock/time.h>

enum { SWITCH, COMPARE, CALIBRATE, PROFILES, GAMES, MORE, ENTRY_COUNT };
enum { MENU_WIDTH = 380, TRAIL_BALLS = 11, BALL_RADIUS = 17, STATUS_HEIGHT = 148 };
enum { LOOK_AGAIN_AFTER_MS = 1000 };

static const menu_row ENTRIES[ENTRY_COUNT] = {
    [SWITCH] = {.title = "Switch my games", .detail = "Move them all to another set-up"},
    [COMPARE] = {.title = "Add earbuds or a TV", .detail = "With a microphone, and no tapping"},
    [CALIBRATE] = {.title = "Calibrate", .detail = "Tap along, and get your offsets"},
    [PROFILES] = {.title = "Profiles", .detail = "Your saved set-ups"},
    [GAMES] = {.title = "Games", .detail = "Change one game's offset"},
    [MORE] = {.title = "More", .detail = "Settings, and tools for developers"},
};

typedef struct {
    menu list;
    thock_profile match; /* of the output that games play on; it has no name if there is none */
    char games_are_on[THOCK_PROFILE_TEXT_BYTES];
    size_t profile_count;
    bool offers_switch;
} home_view;

static void count_profile(const thock_profile *profile, const thock_error *problem, void *user)
{
    (void)profile;
    *(size_t *)user += problem == NULL;
}

/* The games may be on a second profile of the same output by the player's own choice. */
static bool games_are_elsewhere(const app *ui, const home_view *view)
{
    thock_profile present;
    if (strcmp(view->games_are_on, view->match.name) == 0)
        return false;
    return ui->output.games_output_changed ||
           (view->games_are_on[0] &&
            thock_profile_load(view->games_are_on, &present, NULL) == THOCK_OK &&
            present.output[0] && !thock_output_is_generic(present.output) &&
            strcmp(present.output, ui->output.games_output) != 0);
}

static int first_row(const app *ui, const home_view *view)
{
    if (view->offers_switch)
        return SWITCH;
    if (ui->output.games_output_changed && !view->match.name[0])
        return COMPARE;
    return view->profile_count > 1 ? SWITCH : CALIBRATE;
}

static void enter(app *ui)
{
    home_view *view = ui->state;
    calibrator_close(ui->sound);
    if (!ui->options->route.output &&
        thock_now_ns() - ui->output.looked_ns > ns_from_ms(LOOK_AGAIN_AFTER_MS))
        (void)playback_find_output(ui, NULL);
    ui->guide = (guide){.microphone_asked = ui->options->listen};
    if (ui->options->profile)
        (void)thock_profile_load_or_new(ui->options->profile, &ui->guide.profile, NULL);
    flow_reset(app_flow(ui), &ui->guide.profile);

    (void)thock_profile_list(count_profile, &view->profile_count, NULL);
    (void)thock_games_profile(view->games_are_on);
    view->offers_switch =
        thock_profile_match(ui->output.games_output, &view->match, NULL) == THOCK_OK &&
        games_are_elsewhere(ui, view);
    bool resumes = ui->picked.home_row != NO_ROW && !view->offers_switch;
    view->list.focus = resumes ? ui->picked.home_row : first_row(ui, view);
}

static void open_entry(app *ui, int row)
{
    static const page *const PAGES[ENTRY_COUNT] = {[COMPARE] = &compare_microphone_page,
                                                   [CALIBRATE] = &output_page,
                                                   [PROFILES] = &profiles_page,
                                                   [GAMES] = &games_page,
                                                   [MORE] = &more_page};
    const home_view *view = ui->state;
    ui->picked.home_row = row;
    if (row == SWITCH && view->offers_switch) {
        ui->output.games_output_changed = false;
        switch_page_open(ui, view->match.name, NULL);
    } else if (row == SWITCH) {
        app_go(ui, &switch_page);
    } else {
        if (row == CALIBRATE)
            ui->guide.set_up_known = ui->guide.profile.name[0] != '\0';
        if ((row == GAMES || row == MORE) && !ui->guide.profile.name[0])
            (void)thock_profile_match(ui->output.device.name, &ui->guide.profile, NULL);
        app_go(ui, PAGES[row]);
    }
}

/* A controller's Back is also a guitar's red fret, so that one asks first. A player who comes back
 * to the window may just have connected their earbuds. */
static void act(app *ui, const input_event *event)
{
    home_view *view = ui->state;
    if (menu_act(&view->list, ENTRY_COUNT, event))
        open_entry(ui, view->list.focus);
    else if (event->control == CONTROL_BACK && event->source == SOURCE_PAD)
        app_ask(ui, &quit_question);
    else if (event->control == CONTROL_BACK)
        app_end(ui);
    else if (event->control == CONTROL_TAB || event->control == CONTROL_FOCUS_GAINED)
        app_go(ui, &home_page);
    if (event->control == CONTROL_UP || event->control == CONTROL_DOWN)
        ui->picked.home_row = view->list.focus;
}

/* A ball's last bounce, and the sound that spreads from where it lands. */
static void draw_picture(scene *frame, box area)
{
    box ground = box_cut_bottom(&area, SPACE_TINY);
    double span = 0.72 * area.width - BALL_RADIUS;
    point at = {0};
    for (int ball = 0; ball <= TRAIL_BALLS; ball++) {
        double phase = (double)ball / TRAIL_BALLS;
        double radius = BALL_RADIUS * (0.3 + 0.45 * phase);
        at = (point){area.x + SPACE_SMALL + phase * span,
                     ground.y - BALL_RADIUS - stage_arc(phase) * (area.height - 2 * BALL_RADIUS)};
        if (ball < TRAIL_BALLS)
            scene_disc(frame, at, radius, faded(COLOUR_AMBER, 0.1 + 0.55 * phase * phase));
    }
    scene_clip(frame, area);
    for (int wave = 2; wave <= 4; wave++)
        scene_ring(frame, (point){at.x, ground.y}, (wave + 0.8) * BALL_RADIUS, STROKE,
                   faded(COLOUR_TEAL, 1.25 - wave / 4.0));
    widget_ball(frame, at, BALL_RADIUS, COLOUR_AMBER);
    scene_clip(frame, frame->area);
    scene_fill(frame, ground, STROKE, COLOUR_TEAL);
}

static void draw_fact(scene *frame, box area, colour tint, const char *name, const char *value)
{
    text_line(frame, box_cut_top(&area, area.height / 2), TEXT_SMALL, name);
    text_line(frame, area, inked(TEXT_LABEL, tint), value);
}

static void draw_status(const app *ui, scene *frame, box area)
{
    const home_view *view = ui->state;
    area = widget_panel(frame, area);
    box top = box_cut_top(&area, (area.height - SPACE) / 2);
    box_cut_top(&area, SPACE);
    if (ui->output.device.simulated) {
        draw_fact(frame, top, COLOUR_VIOLET,
                  ui->options->route.output ? "Your output" : "No sound card was found",
                  "The virtual device");
        text_paragraph(frame, &area, TEXT_SMALL, "Its sound is simulated, and nothing is saved.");
        return;
    }
    draw_fact(frame, top, COLOUR_TEXT,
              ui->output.games_output_changed ? "Your output has changed to" : "Your output",
              ui->output.games_output);
    if (ui->output.games_output_changed && !view->match.name[0])
        text_paragraph(frame, &area, inked(TEXT_SMALL, COLOUR_AMBER),
                       "It has no profile yet. Add it, and your games can follow.");
    else if (view->games_are_on[0])
        draw_fact(frame, area, view->offers_switch ? COLOUR_AMBER : COLOUR_TEAL,
                  view->offers_switch ? "Your games are still set for" : "Your games are set for",
                  view->games_are_on);
    else
        draw_fact(frame, area, view->match.name[0] ? COLOUR_TEAL : COLOUR_MUTED, "Its profile",
                  view->match.name[0] ? view->match.name : "None yet");
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    const hint hints[] = {{CONTROL_UP, "Choose"},
                          {CONTROL_CONFIRM, "Open"},
                          {CONTROL_TAB, ui->options->route.output ? NULL : "Look for new outputs"},
                          {CONTROL_BACK, "Quit"},
                          {0}};
    home_view *view = ui->state;
    menu_row rows[ENTRY_COUNT];
    char offer[2 * THOCK_PROFILE_TEXT_BYTES];
    memcpy(rows, ENTRIES, sizeof rows);
    thock_print_to(offer, sizeof offer, "Switch to “%s”", view->match.name);
    if (view->offers_switch)
        rows[SWITCH] = (menu_row){.title = offer, .detail = "Move all my games to this output"};
    page_layout layout = chrome_page_with(ui, frame, hints);
    chrome_simulated(frame, &layout, ui->output.device.simulated);
    box area =
        box_around(box_middle(layout.body), layout.body.width, menu_height(ENTRIES, ENTRY_COUNT));
    menu_draw(frame, &view->list, box_cut_right(&area, MENU_WIDTH), rows, ENTRY_COUNT);
    box_cut_right(&area, SPACE_EDGE + SPACE_SMALL);

    text_style headline = TEXT_TITLE;
    headline.size = area.width / 9.5;
    text_line(frame, box_cut_top(&area, 1.2 * headline.size), headline, "Put the sound");
    text_line(frame, box_cut_top(&area, 1.2 * headline.size), headline, "back on the beat.");
    box_cut_top(&area, SPACE_SMALL);
    text_paragraph(frame, &area, TEXT_BODY, "In every game, on any output.");
    draw_status(ui, frame, box_cut_bottom(&area, STATUS_HEIGHT));
    draw_picture(frame, box_inset(area, 0, SPACE_LARGE));
}

const page home_page = {
    .name = "Home", .state_bytes = sizeof(home_view), .enter = enter, .act = act, .draw = draw};

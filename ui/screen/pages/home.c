/* The first page. */
#include "calib/support/text.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/draw/stage.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/pages/profile_view.h"

enum { CALIBRATE, PROFILES, GAMES, LOOPBACK, CLOCKS, SETTINGS, ENTRY_COUNT };
enum { MENU_WIDTH = 380, TRAIL_BALLS = 11, BALL_RADIUS = 17 };

static const menu_row ENTRIES[ENTRY_COUNT] = {
    [CALIBRATE] = {.title = "Calibrate", .detail = "Tap along, and get your offsets"},
    [PROFILES] = {.title = "Profiles", .detail = "One for each set-up: TV, earbuds…"},
    [GAMES] = {.title = "Games", .detail = "Put your offsets into a game"},
    [LOOPBACK] = {.title = "Loopback test", .detail = "Time it with a cable or a microphone"},
    [CLOCKS] = {.title = "Clocks", .detail = "For developers: who owns the delay"},
    [SETTINGS] = {.title = "Settings", .detail = "Volume, flashes, fullscreen"},
};

typedef struct {
    menu list;
    thock_profile match; /* of the current output; it has no name if there is none */
} home_view;

static void enter(app *ui)
{
    home_view *view = ui->state;
    calibrator_close(ui->sound);
    ui->guide = (guide){.microphone_asked = ui->options->listen};
    if (ui->options->profile)
        (void)thock_profile_load_or_new(ui->options->profile, &ui->guide.profile, NULL);
    view->match = ui->guide.profile;
    if (!view->match.name[0])
        (void)thock_profile_match(ui->output.name, &view->match, NULL);
    view->list.focus = ui->home_row;
}

static void act(app *ui, const input_event *event)
{
    static const page *const PAGES[ENTRY_COUNT] = {
        [CALIBRATE] = &output_page,  [PROFILES] = &profiles_page, [GAMES] = &games_page,
        [LOOPBACK] = &loopback_page, [CLOCKS] = &clocks_page,     [SETTINGS] = &settings_page};
    home_view *view = ui->state;
    if (event->does == ACTION_BACK)
        app_end(ui);
    if (!menu_act(&view->list, ENTRY_COUNT, event))
        return;
    ui->home_row = view->list.focus;
    if (view->list.focus == CALIBRATE)
        ui->guide.set_up_known = ui->guide.profile.name[0] != '\0';
    if (view->list.focus == GAMES || view->list.focus == LOOPBACK)
        ui->guide.profile = view->match;
    flow_reset(calibrator_flow(ui->sound), &ui->guide.profile);
    app_go(ui, PAGES[view->list.focus]);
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

static void draw_status(const app *ui, scene *frame, box area)
{
    const home_view *view = ui->state;
    area = box_inset(widget_panel(frame, area), 0, -SPACE_TINY);
    box heading = box_cut_top(&area, area.height / 2);
    const char *words = "No profile is known for it yet.";
    profile_line offsets = profile_in_a_line(&view->match);
    if (ui->output.simulated) {
        text_line(frame, heading, inked(TEXT_LABEL, COLOUR_VIOLET),
                  !thock_has_warning(&ui->outcome->warnings, "no_sound_card")
                      ? "Virtual device"
                      : "No sound card was found");
        words = "Sound is simulated; nothing is saved.";
    } else if (view->match.name[0]) {
        text_format(frame, heading, inked(TEXT_LABEL, COLOUR_TEAL), "Profile: %s",
                    view->match.name);
        words = offsets.text;
    } else {
        text_format(frame, heading, TEXT_LABEL, "Output: %s", ui->output.name);
    }
    text_paragraph(frame, &area, TEXT_SMALL, words);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {
        {ACTION_UP, "Choose"}, {ACTION_CONFIRM, "Open"}, {ACTION_BACK, "Quit"}, {0}};
    home_view *view = ui->state;
    page_layout layout = chrome_page(ui, frame, hints);
    chrome_simulated(frame, &layout, ui->output.simulated);
    box area =
        box_around(box_middle(layout.body), layout.body.width, menu_height(ENTRIES, ENTRY_COUNT));
    menu_draw(frame, &view->list, box_cut_right(&area, MENU_WIDTH), ENTRIES, ENTRY_COUNT);
    box_cut_right(&area, SPACE_EDGE + SPACE_SMALL);

    text_style headline = TEXT_TITLE;
    headline.size = area.width / 9.5;
    text_line(frame, box_cut_top(&area, 1.2 * headline.size), headline, "Put the sound");
    text_line(frame, box_cut_top(&area, 1.2 * headline.size), headline, "back on the beat.");
    box_cut_top(&area, SPACE_SMALL);
    text_paragraph(frame, &area, TEXT_BODY, "Measure your delay once, and use it in every game.");
    draw_status(ui, frame, box_cut_bottom(&area, menu_height(ENTRIES, 1)));
    draw_picture(frame, box_inset(area, 0, SPACE_LARGE));
}

const page home_page = {
    .name = "Home", .state_bytes = sizeof(home_view), .enter = enter, .act = act, .draw = draw};

/* The games found on this machine, and those whose offset is typed in. */
#include "calib/export/export.h"
#include "calib/support/text.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"

enum { MAX_GAMES = 64 };

typedef struct {
    size_t game_indices[MAX_GAMES];
    menu_row rows[MAX_GAMES];
    int count, found_count;
    menu list;
} games_view;

static void add_games(const app *ui, games_view *view, thock_game_kind kind)
{
    for (size_t index = 0; index < thock_game_count() && view->count < MAX_GAMES; index++) {
        const thock_game *game = thock_game_at(index);
        char path[THOCK_MAX_PATH_BYTES];
        bool has_file = kind == THOCK_GAME_FILE;
        if (game->kind != kind || (has_file && !thock_game_find_settings(game, path, sizeof path)))
            continue;
        if (index == ui->game_index)
            view->list.focus = view->count;
        view->game_indices[view->count] = index;
        view->rows[view->count++] =
            (menu_row){.title = game->name, .value = has_file ? "✓ Found" : "Shows what to type"};
    }
}

static void enter(app *ui)
{
    games_view *view = ui->state;
    calibrator_close(ui->sound);
    thock_profile *profile = &ui->guide.profile;
    if (!profile->name[0] && thock_profile_load(NULL, profile, NULL) != THOCK_OK) {
        app_toast(ui, "First choose a profile, or make one");
        app_go(ui, &profiles_page);
        return;
    }
    add_games(ui, view, THOCK_GAME_FILE);
    view->found_count = view->count;
    add_games(ui, view, THOCK_GAME_TYPE_IN);
}

static void act(app *ui, const input_event *event)
{
    games_view *view = ui->state;
    if (menu_act(&view->list, view->count, event)) {
        ui->game_index = view->game_indices[view->list.focus];
        app_go(ui, &game_page);
    } else if (event->does == ACTION_BACK) {
        app_back_out(ui);
    }
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {
        {ACTION_UP, "Choose"}, {ACTION_CONFIRM, "Show the change"}, {ACTION_BACK, "Done"}, {0}};
    games_view *view = ui->state;
    char title[2 * THOCK_PROFILE_TEXT_BYTES];
    thock_print_to(title, sizeof title, "Use “%s” in a game", ui->guide.profile.name);
    box area = chrome_page(ui, frame, hints).body;
    widget_title(frame, &area, ALIGN_LEFT, title,
                 view->found_count > 0
                     ? "You see the change before anything is written."
                     : "No game's settings were found in their usual places. For a game that is "
                       "kept elsewhere, run thock export GAME --config FILE.");
    menu_draw(frame, &view->list, area, view->rows, view->count);
}

const page games_page = {
    .name = "Games", .state_bytes = sizeof(games_view), .enter = enter, .act = act, .draw = draw};

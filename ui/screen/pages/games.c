/* Every game: those found on this machine, those that are typed into, and the rest. */
#include "calib/games/switch.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"

enum { MAX_GAMES = 64 };

typedef enum { FOUND, TYPED_IN, NOT_FOUND, GROUP_COUNT } group;

typedef struct {
    size_t game_indices[MAX_GAMES];
    menu_row rows[MAX_GAMES];
    int count, found_count;
    menu list;
} games_view;

static group group_of(const thock_game *game)
{
    thock_path path;
    if (game->kind == THOCK_GAME_FILE)
        return thock_game_find_settings(game, NULL, &path) ? FOUND : NOT_FOUND;
    return game->kind == THOCK_GAME_TYPE_IN ? TYPED_IN : GROUP_COUNT;
}

static void add_games(const app *ui, games_view *view, group wanted)
{
    static const char *const WORDS[] = {
        [FOUND] = "✓ Found", [TYPED_IN] = "You type the number", [NOT_FOUND] = "Not found"};
    for (size_t index = 0; index < thock_game_count() && view->count < MAX_GAMES; index++) {
        if (group_of(thock_game_at(index)) != wanted)
            continue;
        if (ui->picked.game_picked && index == ui->picked.game_index)
            view->list.focus = view->count;
        view->game_indices[view->count] = index;
        view->rows[view->count++] =
            (menu_row){.title = thock_game_at(index)->name, .value = WORDS[wanted]};
    }
}

static void enter(app *ui)
{
    games_view *view = ui->state;
    calibrator_close(ui->sound);
    char last[THOCK_PROFILE_TEXT_BYTES];
    if (!ui->guide.profile.name[0])
        (void)thock_profile_load(thock_games_profile(last) ? last : NULL, &ui->guide.profile, NULL);
    add_games(ui, view, FOUND);
    view->found_count = view->count;
    add_games(ui, view, TYPED_IN);
    add_games(ui, view, NOT_FOUND);
}

static void act(app *ui, const input_event *event)
{
    games_view *view = ui->state;
    if (menu_act(&view->list, view->count, event)) {
        ui->picked.game_index = view->game_indices[view->list.focus];
        ui->picked.game_picked = true;
        app_go(ui, &game_page);
    } else if (event->control == CONTROL_BACK) {
        app_leave(ui);
    }
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {
        {CONTROL_UP, "Choose"}, {CONTROL_CONFIRM, "Open"}, {CONTROL_BACK, "Done"}, {0}};
    games_view *view = ui->state;
    box area = chrome_page_with(ui, frame, hints).body;
    widget_title(frame, &area, ALIGN_LEFT, "Your games",
                 view->found_count > 0
                     ? "Pick one to set its offset. Nothing changes until you apply it."
                     : "None was found. Pick yours to see what to type, or to choose its folder.");
    menu_draw(frame, &view->list, area, view->rows, view->count);
}

const page games_page = {
    .name = "Games", .state_bytes = sizeof(games_view), .enter = enter, .act = act, .draw = draw};

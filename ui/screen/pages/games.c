/* The games that thock knows and has not found. */
#include "calib/games/locate.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"

#include <stdlib.h>

enum { MAX_GAMES = 64 };

typedef struct {
    const thock_game *games[MAX_GAMES];
    int count;
} games_view;

static int by_name(const void *one, const void *other)
{
    return SDL_strcasecmp((*(const thock_game *const *)one)->name,
                          (*(const thock_game *const *)other)->name);
}

static void enter(app *ui)
{
    games_view *view = ui->state;
    for (size_t index = 0; index < thock_game_count() && view->count < MAX_GAMES; index++) {
        const thock_game *game = thock_game_at(index);
        thock_path path;
        if (game->kind != THOCK_GAME_ENGINE && !thock_game_find_settings(game, NULL, &path))
            view->games[view->count++] = game;
    }
    qsort((void *)view->games, (size_t)view->count, sizeof(const thock_game *), by_name);
}

static void pick(app *ui)
{
    ui->picked.game = ((const games_view *)ui->state)->games[app_item(ui)];
}

static void buttons(const app *ui, button_list *list)
{
    const games_view *view = ui->state;
    for (int row = 0; row < view->count; row++)
        ADD_ROW(list, view->games[row]->name, pick, &game_page, .item = row,
                .note = view->games[row]->kind == THOCK_GAME_FILE ? "Show thock its folder"
                                                                  : "You type the number in");
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    box area = chrome_page(ui, frame).body;
    widget_title(frame, &area, ALIGN_LEFT, "Other games",
                 "Pick one that you play, and it joins your list.");
    chrome_rows(ui, frame, &area);
}

const page games_page = {
    .name = "Games",
    .state_bytes = sizeof(games_view),
    .enter = enter,
    .buttons = buttons,
    .draw = draw,
};

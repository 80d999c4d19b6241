/* The games that thock knows and has not found, and the walk to the folder of one. */
#include "calib/games/game_file.h"
#include "calib/games/locate.h"
#include "calib/support/text.h"
#include "ui/fields/prose.h"
#include "ui/screen/pages/pages.h"

#include <stdlib.h>
#include <string.h>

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

static void list_games(app *ui)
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
    ui->picked.game = ((const games_view *)ui->state)->games[ui->page.item];
}

static void games_buttons(const app *ui, button_list *list)
{
    const games_view *view = ui->state;
    for (int row = 0; row < view->count; row++)
        ADD_ROW(list, view->games[row]->name, pick, &game_page, .item = row,
                .note = view->games[row]->kind == THOCK_GAME_FILE ? "Show thock its folder"
                                                                  : "You type the number in");
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}

const page games_page = {
    .name = "Games",
    .title = "Other games",
    .lead = "Pick one that you play, and it joins your list.",
    .state_bytes = sizeof(games_view),
    .enter = list_games,
    .buttons = games_buttons,
};

enum { MAX_FOLDERS = 2000, NAME_BYTES = 256, UP_ROW = 0, FIRST_FOLDER_ROW };

typedef struct {
    char name[NAME_BYTES];
    bool has_settings;
} subfolder;

typedef struct {
    const thock_game *game;
    thock_path here; /* "" above the drives, on Windows */
    subfolder folders[MAX_FOLDERS];
    int count;
} folder_view;

static bool ends_in_slash(const char *path)
{
    return !thock_last_name(path)[0];
}

static thock_path path_of(const folder_view *view, const char *name)
{
    if (!view->here.text[0])
        return thock_make_path("%s/", name);
    return thock_make_path("%s%s%s", view->here.text, ends_in_slash(view->here.text) ? "" : "/",
                           name);
}

static void offer_folder(const char *name, void *user)
{
    folder_view *view = user;
    thock_path path = path_of(view, name);
    if (view->count == MAX_FOLDERS || strlen(name) >= NAME_BYTES ||
        thock_os_path_kind(path.text) != THOCK_PATH_FOLDER)
        return;
    subfolder *folder = &view->folders[view->count++];
    thock_copy_text(folder->name, sizeof folder->name, name);
    folder->has_settings = thock_folder_holds_game(view->game, path.text);
}

/* The game's own first, and hidden folders last. */
static int by_use(const void *left, const void *right)
{
    const subfolder *one = left, *other = right;
    if (one->has_settings != other->has_settings)
        return other->has_settings - one->has_settings;
    int hidden = (one->name[0] == '.') - (other->name[0] == '.');
    return hidden ? hidden : SDL_strcasecmp(one->name, other->name);
}

static void show(app *ui, thock_path folder)
{
    folder_view *view = ui->state;
    view->here = folder;
    view->count = 0;
    if (folder.text[0])
        (void)thock_os_list_folder(folder.text, offer_folder, view);
    for (char drive[] = "C:"; !folder.text[0] && drive[0] <= 'Z'; drive[0]++)
        offer_folder(drive, view);
    qsort(view->folders, (size_t)view->count, sizeof *view->folders, by_use);
    ui->page.focus = (button_focus){.row = view->count > 0 ? FIRST_FOLDER_ROW : UP_ROW};
}

static void go_up(app *ui)
{
    const folder_view *view = ui->state;
    thock_path left = view->here, above = thock_path_beside(left.text, "");
    size_t length = strlen(above.text);
    bool at_root = ends_in_slash(left.text), on_drive = left.text[0] && left.text[1] == ':';
    if (at_root && !on_drive)
        return;
    if (at_root)
        above.text[0] = '\0';
    else if (length > (on_drive ? strlen("C:/") : strlen("/")))
        above.text[length - 1] = '\0';
    show(ui, above);
    ui->page.focus.row = UP_ROW;
}

static void enter(app *ui)
{
    folder_view *view = ui->state;
    view->game = ui->picked.game;
    thock_path home = thock_expanded_path("~");
    show(ui, thock_real_path(home.text[0] ? home.text : "."));
}

static void open_folder(app *ui)
{
    const folder_view *view = ui->state;
    const subfolder *folder = &view->folders[ui->page.item];
    thock_path path = path_of(view, folder->name);
    if (!folder->has_settings) {
        show(ui, path);
    } else if (app_succeeds(ui, thock_choose_place(view->game, path.text, &ui->failure))) {
        app_toast(ui, "Found it. thock will remember this folder");
        app_go(ui, &game_page);
    }
}

/* A letter goes to the next folder that starts with it. */
static void jump(app *ui, const char *letter)
{
    const folder_view *view = ui->state;
    for (int step = 0; step < view->count; step++) {
        int index = (ui->page.focus.row + step) % view->count;
        if (SDL_strncasecmp(view->folders[index].name, letter, strlen(letter)) == 0) {
            ui->page.focus.row = FIRST_FOLDER_ROW + index;
            return;
        }
    }
}

/* The walk needs no keyboard, so typing starts only with a key. */
static bool handle(app *ui, const input_event *event)
{
    if (event->source == SOURCE_KEYBOARD && !ui->page.typing)
        app_set_typing(ui, true);
    if (event->control == CONTROL_TYPE)
        jump(ui, event->text);
    return event->control == CONTROL_TYPE;
}

static void buttons(const app *ui, button_list *list)
{
    const folder_view *view = ui->state;
    ADD_ROW(list, "↑ Up one folder", go_up);
    for (int i = 0; i < view->count; i++)
        ADD_ROW(list, view->folders[i].name, open_folder, .item = i,
                .value = view->folders[i].has_settings ? "✓ The settings are here" : NULL);
    ADD_KEY(list, CONTROL_ERASE, "Up", go_up);
    ADD_KEY(list, CONTROL_BACK, "Cancel", .opens = &game_page);
}

static void draw(app *ui, scene *frame, box area)
{
    folder_view *view = ui->state;
    widget_title(frame, &area, ALIGN_LEFT, prose_of("Where is %s?", view->game->name).text,
                 "Open folders until one has a tick. A new game has no settings "
                 "until you have started and closed it once.");
    const char *shown = view->here.text[0] ? view->here.text : "This computer";
    while (scene_string_width(frame, TEXT_LABEL, shown) > area.width && strpbrk(shown + 1, "/\\"))
        shown = strpbrk(shown + 1, "/\\");
    text_line(frame, box_cut_top(&area, line_height(TEXT_LABEL)), inked(TEXT_LABEL, COLOUR_TEAL),
              shown);
    box_cut_top(&area, SPACE_SMALL);
    chrome_rows(ui, frame, &area);
}

const page game_folder_page = {
    .name = "Folder",
    .state_bytes = sizeof(folder_view),
    .enter = enter,
    .buttons = buttons,
    .handle = handle,
    .draw = draw,
};

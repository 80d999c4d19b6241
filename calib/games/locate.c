#include "calib/games/locate.h"

#include "calib/file/encoding.h"
#include "calib/games/quirks.h"
#include "calib/games/stored.h"
#include "calib/games/system.h"
#include "calib/support/array.h"
#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LIST_BYTES = 4 << 20 };

static const char *const STEAM_FOLDERS[] = {
    "$ProgramFiles(x86)/Steam",
    "~/Library/Application Support/Steam",
    "$XDG_DATA_HOME/Steam",
    "~/.local/share/Steam",
    "~/.steam/steam",
    "~/.var/app/com.valvesoftware.Steam/.local/share/Steam",
    "~/snap/steam/common/.local/share/Steam",
};

/* From an opening quote to past the closing one. A word that is too long comes out empty. */
static const char *read_quoted(const char *at, thock_path *word)
{
    size_t length = 0;
    for (at++; *at && *at != '"'; at++, length++) {
        at += at[0] == '\\' && (at[1] == '\\' || at[1] == '"');
        if (length < sizeof word->text)
            word->text[length] = *at;
    }
    word->text[length < sizeof word->text ? length : 0] = '\0';
    return *at ? at + 1 : at;
}

/* Before 2021 a library was a numbered pair; since then it is a numbered block with a path. */
static bool names_library(const char *key, long depth)
{
    if (depth == 1)
        return key[0] && !key[strspn(key, "0123456789")];
    return depth == 2 && thock_same_ignoring_case(key, "path");
}

void thock_visit_listed_libraries(const char *text, thock_library_visitor *visit, void *user)
{
    thock_path key = {""}, value = {""};
    bool has_key = false;
    long depth = 0;
    while (*text) {
        if (*text == '"') {
            text = read_quoted(text, has_key ? &value : &key);
            if (has_key && value.text[0] && names_library(key.text, depth))
                visit(value.text, user);
            has_key = !has_key;
        } else if (strncmp(text, "//", 2) == 0) {
            text += strcspn(text, "\r\n");
        } else {
            depth += (*text == '{') - (*text == '}');
            has_key &= *text != '{' && *text != '}';
            text++;
        }
    }
}

static void visit_steam(const thock_path *steam, thock_library_visitor *visit, void *user)
{
    static const char *const LISTS[] = {"steamapps", "config"};
    if (thock_os_path_kind(steam->text) != THOCK_PATH_FOLDER)
        return;
    visit(steam->text, user);
    for (size_t i = 0; i < THOCK_COUNT(LISTS); i++) {
        thock_path list = thock_make_path("%s/%s/libraryfolders.vdf", steam->text, LISTS[i]);
        thock_bytes text;
        if (thock_read_text_file(list.text, MAX_LIST_BYTES, &text, NULL) != THOCK_OK)
            continue;
        thock_visit_listed_libraries(text.data, visit, user);
        free(text.data);
    }
}

/* Each Steam on the machine, and the other libraries that it lists. One may come twice. */
static void visit_steam_libraries(thock_library_visitor *visit, void *user)
{
    thock_path steam = thock_registered_steam_folder();
    visit_steam(&steam, visit, user);
    for (size_t i = 0; i < THOCK_COUNT(STEAM_FOLDERS); i++) {
        steam = thock_expanded_path(STEAM_FOLDERS[i]);
        visit_steam(&steam, visit, user);
    }
}

typedef struct {
    const thock_game *game;
    thock_path best, other; /* empty until found */
} settings_search;

/* The subfolders whose names start with a prefix, from the last in order: the newest version,
 * and "release" before "nightly". */
typedef struct {
    const char *prefix;
    thock_path before, found;
} name_search;

static bool find_in_folder(const thock_game *game, const char *folder, thock_path *path)
{
    if (game->quirks && game->quirks->find_in_folder && game->quirks->find_in_folder(folder, path))
        return true;
    if (game->subfolder) {
        *path = thock_make_path("%s/%s/%s", folder, game->subfolder, game->file_name);
        if (thock_is_file(path->text))
            return true;
    }
    *path = thock_make_path("%s/%s", folder, game->file_name);
    return thock_is_file(path->text);
}

static void try_folder(settings_search *search, const char *folder, const char *only_with)
{
    thock_path path = thock_make_path("%s/%s", folder, only_with ? only_with : "");
    if (only_with && thock_os_path_kind(path.text) == THOCK_PATH_ABSENT)
        return;
    if (!find_in_folder(search->game, folder, &path))
        return;
    if (!search->best.text[0])
        search->best = path;
    else if (!search->other.text[0] && !thock_os_same_file(search->best.text, path.text))
        search->other = path;
}

static void offer_name(const char *name, void *user)
{
    name_search *search = user;
    if (strncmp(name, search->prefix, strlen(search->prefix)) == 0 &&
        (!search->before.text[0] || strcmp(name, search->before.text) < 0) &&
        strcmp(name, search->found.text) > 0)
        search->found = thock_make_path("%s", name);
}

static void try_place(settings_search *search, const thock_game_place *place)
{
    thock_path folder = thock_expanded_path(place->folder);
    size_t length = strlen(folder.text);
    if (length == 0)
        return;
    if (folder.text[length - 1] != '*') {
        try_folder(search, folder.text, place->only_with);
        return;
    }
    folder.text[length - 1] = '\0';
    thock_path parent = thock_path_beside(folder.text, "");
    name_search names = {.prefix = thock_last_name(folder.text)};
    while (thock_os_list_folder(parent.text, offer_name, &names) == 0 && names.found.text[0]) {
        thock_path match = thock_path_beside(folder.text, names.found.text);
        try_folder(search, match.text, place->only_with);
        names.before = names.found;
        names.found.text[0] = '\0';
    }
}

static void try_steam_library(const char *library, void *user)
{
    settings_search *search = user;
    thock_path folder =
        thock_make_path("%s/steamapps/common/%s", library, search->game->steam_folder);
    try_folder(search, folder.text, NULL);
}

static bool find_in_chosen_place(const thock_game *game, thock_path *path)
{
    thock_path place = thock_stored_place(game->id);
    *path = place;
    return thock_is_file(place.text) ||
           (place.text[0] && find_in_folder(game, place.text, path) && thock_is_file(path->text));
}

static thock_status find_in_usual_places(const thock_game *game, thock_path *path,
                                         thock_notices *notices, thock_error *error)
{
    settings_search search = {.game = game};
    for (size_t i = 0; i < THOCK_MAX_GAME_PLACES && game->places[i].folder; i++)
        try_place(&search, &game->places[i]);
    if (game->steam_folder)
        visit_steam_libraries(try_steam_library, &search);
    if (!search.best.text[0])
        return THOCK_FAIL(error, THOCK_NOT_FOUND,
                          "%s's %s is in none of its usual places. Name that file, or the game's "
                          "folder. A new install has none until you have changed "
                          "a setting in the game and closed it.",
                          game->name, game->file_name);
    if (search.other.text[0])
        THOCK_NOTIFY_WITH(notices, NOTICE_OTHER_INSTALL, .text = {search.other.text});
    *path = search.best;
    return THOCK_OK;
}

thock_status thock_locate_settings(const thock_game *game, const char *given, thock_path *path,
                                   thock_notices *notices, thock_error *error)
{
    if (!given)
        return find_in_chosen_place(game, path) ? THOCK_OK
                                                : find_in_usual_places(game, path, notices, error);
    *path = thock_make_path("%s", given);
    if (!path->text[0])
        return THOCK_FAIL(error, THOCK_NOT_FOUND, "The path is empty or too long. Name another.");
    if (thock_os_path_kind(given) != THOCK_PATH_FOLDER || find_in_folder(game, given, path))
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_NOT_FOUND,
                      "%s is a folder, and %s's %s is not in it. Name that file.", given,
                      game->name, game->file_name);
}

bool thock_game_find_settings(const thock_game *game, const char *given, thock_path *path)
{
    return game->kind == THOCK_GAME_FILE &&
           thock_locate_settings(game, given, path, NULL, NULL) == THOCK_OK &&
           thock_is_file(path->text);
}

typedef struct {
    const thock_game *game;
    bool found;
} program_search;

bool thock_game_owns_program(const thock_game *game, const char *program)
{
    static const char *const ENDINGS[] = {"", ".exe", ".x86_64", ".jar", ".AppImage"};
    bool is_named = false;
    for (size_t i = 0; i < THOCK_MAX_GAME_PROGRAMS && game->programs[i]; i++)
        for (size_t ending = 0; ending < THOCK_COUNT(ENDINGS); ending++)
            is_named |= thock_same_ignoring_case(
                thock_last_name(program),
                thock_make_path("%s%s", game->programs[i], ENDINGS[ending]).text);
    return is_named &&
           (!game->quirks || !game->quirks->owns_program || game->quirks->owns_program(program));
}

static void offer_program(const char *program, void *user)
{
    program_search *search = user;
    search->found |= thock_game_owns_program(search->game, program);
}

bool thock_game_is_running(const thock_game *game)
{
    program_search search = {.game = game};
    thock_visit_running_programs(offer_program, &search);
    return search.found;
}

thock_status thock_refuse_running(const thock_game *game, thock_error *error)
{
    return THOCK_FAIL(error, THOCK_NOT_READY,
                      "%s is running, so it was left for later. Close it and try again.",
                      game->name);
}

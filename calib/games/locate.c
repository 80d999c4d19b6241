#include "calib/games/locate.h"

#include "calib/games/steam.h"
#include "calib/games/stored.h"
#include "calib/games/traps.h"
#include "calib/support/text.h"

#include <string.h>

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
    if (game->traps && game->traps->find_in_folder && game->traps->find_in_folder(folder, path))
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
        thock_visit_steam_libraries(try_steam_library, &search);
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

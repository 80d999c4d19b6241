#include "calib/export/locate.h"

#include "calib/export/traps.h"
#include "calib/os/real_path.h"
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

static bool same_file(const thock_path *first, const thock_path *second)
{
    thock_path first_real, second_real;
    return thock_os_real_path(first->text, first_real.text) &&
           thock_os_real_path(second->text, second_real.text) &&
           strcmp(first_real.text, second_real.text) == 0;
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
    else if (!search->other.text[0] && !same_file(&search->best, &path))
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

/* Empty if the folder starts with a variable that is not set. */
static thock_path expanded(const char *folder)
{
    if (folder[0] != '~' && folder[0] != '$')
        return thock_make_path("%s", folder);
    size_t length = strcspn(folder, "/");
    thock_path variable = thock_make_path("%.*s", (int)length - 1, folder + 1), root;
    bool known = folder[0] == '$'
                     ? thock_os_environment(variable.text, root.text, sizeof root.text)
                     : thock_os_environment("USERPROFILE", root.text, sizeof root.text) ||
                           thock_os_environment("HOME", root.text, sizeof root.text);
    return known ? thock_make_path("%s%s", root.text, folder + length) : (thock_path){""};
}

static void try_place(settings_search *search, const thock_game_place *place)
{
    thock_path folder = expanded(place->folder);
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

static thock_status find_in_usual_places(const thock_game *game, thock_path *path,
                                         thock_warnings *warnings, thock_error *error)
{
    settings_search search = {.game = game};
    for (size_t i = 0; i < THOCK_MAX_GAME_PLACES && game->places[i].folder; i++)
        try_place(&search, &game->places[i]);
    if (!search.best.text[0])
        return THOCK_FAIL(error, THOCK_NOT_FOUND,
                          "%s's %s is in none of its usual places. Name that file, or the game's "
                          "folder, with --config. A new install has none until you have changed "
                          "a setting in the game and closed it.",
                          game->name, game->file_name);
    if (search.other.text[0])
        thock_warn(warnings, "other_install",
                   "There is also %s. If you play that one, name it with --config.",
                   search.other.text);
    *path = search.best;
    return THOCK_OK;
}

thock_status thock_locate_settings(const thock_game *game, const char *given, thock_path *path,
                                   thock_warnings *warnings, thock_error *error)
{
    if (!given)
        return find_in_usual_places(game, path, warnings, error);
    *path = thock_make_path("%s", given);
    if (!path->text[0])
        return THOCK_FAIL(error, THOCK_NOT_FOUND, "The path is empty or too long. Check --config.");
    if (thock_os_path_kind(given) != THOCK_PATH_FOLDER || find_in_folder(game, given, path))
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_NOT_FOUND,
                      "%s is a folder, and %s's %s is not in it. Name that file with --config.",
                      given, game->name, game->file_name);
}

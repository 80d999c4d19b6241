#include "calib/games/game_file.h"

#include "calib/games/locate.h"
#include "calib/games/quirks.h"
#include "calib/games/stored.h"

#include <string.h>

/* By what it holds and not by its name, which a link or a copy changes. */
static bool belongs_to(const thock_game *game, const thock_settings *settings)
{
    enum { KEYS_NEEDED = 2 };
    if (game->syntax.format == THOCK_SETTINGS_XML)
        return thock_span_is(settings, settings->root, game->section);
    for (size_t i = 0; i < thock_game_key_count(game); i++)
        if (thock_settings_find(settings, game->section, game->keys[i].name))
            return true;
    size_t found = 0;
    for (size_t i = 0; i < THOCK_MAX_IDENTIFYING_KEYS && game->identifying_keys[i]; i++)
        found += thock_settings_find(settings, game->section, game->identifying_keys[i]) != NULL;
    return found >= KEYS_NEEDED;
}

static thock_status refuse(const thock_game_file *file, thock_error *error)
{
    const thock_game *game = file->game;
    const char *path = file->path.text;
    thock_settings any_case = file->settings;
    any_case.syntax.ignores_case = true;
    if (belongs_to(game, &any_case))
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s has its keys in a letter case that %s does not read. Spell them as "
                          "the game does, such as %s, and try again.",
                          path, game->name, game->keys[0].name);
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s %s %s's settings, and was left as it is. Name the game's %s, or its "
                      "folder.",
                      path, any_case.length ? "does not hold" : "is empty, unlike", game->name,
                      game->file_name);
}

static thock_status check_key(const thock_game_file *file, const char *key, thock_error *error)
{
    const thock_game *game = file->game;
    const thock_settings *settings = &file->settings;
    const char *path = file->path.text;
    const thock_entry *entry = thock_settings_find(settings, game->section, key);
    if (!entry || !settings->text)
        return THOCK_OK;
    size_t line = thock_settings_line(settings, entry->key.start);
    if (game->rejects_repeats && thock_settings_count(settings, game->section, key) > 1)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s has %s again on line %zu, and %s misreads a repeated key. Delete "
                          "that line and try again.",
                          path, key, line, game->name);
    if (game->syntax.format == THOCK_SETTINGS_XML &&
        (!thock_span_is(settings, entry->type, "float") || entry->value.start == 0))
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "In %s, the entry %s on line %zu lacks type=\"float\" or a value, which "
                          "%s refuses. Delete that entry and try again.",
                          path, key, line, game->name);
    char first = settings->text[entry->value.start];
    if (game->syntax.format == THOCK_SETTINGS_JSON && (first == '{' || first == '['))
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "In %s, %s on line %zu is not a number, as it is in %s's settings. "
                          "Name the right file.",
                          path, key, line, game->name);
    return THOCK_OK;
}

thock_status thock_check_game_file(const thock_game_file *file, thock_error *error)
{
    thock_status status = belongs_to(file->game, &file->settings) ? THOCK_OK : refuse(file, error);
    for (size_t i = 0; status == THOCK_OK && i < thock_game_key_count(file->game); i++)
        status = check_key(file, file->game->keys[i].name, error);
    return status;
}

thock_status thock_read_game_file(thock_game_file *file, thock_error *error)
{
    thock_status status =
        thock_settings_read(file->path.text, file->game->syntax, &file->settings, error);
    return status == THOCK_OK ? thock_check_game_file(file, error) : status;
}

thock_path thock_by_hand_path(const thock_game *game)
{
    thock_path name = thock_make_path("%s.ini", game->id), folder = thock_stored_path("");
    /* By its real path even while it is absent, since the journal knows it by that. */
    return folder.text[0] ? thock_make_path("%s/%s", thock_real_path(folder.text).text, name.text)
                          : folder;
}

thock_status thock_open_by_hand(const thock_game *game, thock_game_file *file, thock_error *error)
{
    static const char EMPTY[] = "version=1\n";
    static const thock_settings_syntax SYNTAX = {.format = THOCK_SETTINGS_INI};
    *file = (thock_game_file){.game = game, .path = thock_by_hand_path(game), .by_hand = true};
    if (!thock_is_file(file->path.text))
        return thock_settings_parse(EMPTY, strlen(EMPTY), SYNTAX, "", &file->settings, error);
    thock_status status = thock_settings_read(file->path.text, SYNTAX, &file->settings, error);
    const thock_entry *version = thock_settings_find(&file->settings, "", "version");
    if (version && !thock_span_is(&file->settings, version->value, "1"))
        return thock_newer_version(file->path.text, error);
    return status;
}

thock_status thock_open_game_file(const thock_game *game, const char *given, thock_game_file *file,
                                  thock_notices *notices, thock_error *error)
{
    *file = (thock_game_file){.game = game};
    if (game->menu && !given && !thock_game_find_settings(game, NULL, &file->path))
        return thock_open_by_hand(game, file, error);
    thock_status status = thock_locate_settings(game, given, &file->path, notices, error);
    if (status == THOCK_OK)
        status = thock_read_game_file(file, error);
    thock_path above;
    if (status != THOCK_OK || !game->quirks || !game->quirks->find_overriding_file ||
        !game->quirks->find_overriding_file(file, &above))
        return status;
    *file = (thock_game_file){.game = game, .path = above, .beneath = file->settings};
    return thock_read_game_file(file, error);
}

void thock_close_game_file(thock_game_file *file)
{
    thock_settings_free(&file->settings);
    thock_settings_free(&file->beneath);
}

bool thock_folder_holds_game(const thock_game *game, const char *folder)
{
    thock_game_file file;
    bool holds = thock_open_game_file(game, folder, &file, NULL, NULL) == THOCK_OK;
    for (size_t i = 0; holds && i < thock_game_count(); i++) {
        thock_path other;
        holds = thock_game_at(i) == game ||
                !thock_game_find_settings(thock_game_at(i), NULL, &other) ||
                !thock_os_same_file(other.text, file.path.text);
    }
    thock_close_game_file(&file);
    return holds;
}

thock_status thock_choose_place(const thock_game *game, const char *place, thock_error *error)
{
    thock_game_file file;
    thock_status status = thock_open_game_file(game, place, &file, NULL, error);
    thock_close_game_file(&file);
    return status == THOCK_OK ? thock_store_place(game->id, thock_real_path(place).text, error)
                              : status;
}

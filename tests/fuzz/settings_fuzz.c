/* Offers the bytes to every game as its settings file. What one accepts must take its keys, stay
 * that game's, and keep every other entry. They are also read as Steam's list of libraries. */
#include "calib/games/game_file.h"
#include "calib/games/locate.h"
#include "calib/support/text.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void set_key(const thock_game *game, thock_game_file *file, const thock_game_key *key)
{
    static const char NUMBER[] = "-123";
    (void)thock_present_ms(file, key);
    bool had_key = thock_settings_find(&file->settings, game->section, key->name) != NULL;
    size_t entry_count = file->settings.entry_count;
    if (thock_settings_set(&file->settings, game->section, key->name, NUMBER, NULL) != THOCK_OK)
        return;
    thock_value value = thock_read_value(file, key);
    if (strcmp(value.text, NUMBER) != 0 || file->settings.entry_count != entry_count + !had_key ||
        thock_check_game_file(file, NULL) != THOCK_OK)
        abort();
    if (!had_key && thock_settings_remove(&file->settings, game->section, key->name) &&
        file->settings.entry_count != entry_count)
        abort();
}

static void check_library(const char *library, void *user)
{
    (void)user;
    if (!library[0] || strlen(library) >= THOCK_MAX_PATH_BYTES)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = thock_duplicate_text((const char *)data, size);
    if (text)
        thock_visit_listed_libraries(text, check_library, NULL);
    free(text);
    static thock_game_file file;
    for (size_t index = 0; index < thock_game_count(); index++) {
        const thock_game *game = file.game = thock_game_at(index);
        if (game->kind != THOCK_GAME_FILE)
            continue;
        if (!thock_settings_parse((const char *)data, size, game->syntax, "fuzz", &file.settings,
                                  NULL) &&
            !thock_check_game_file(&file, NULL))
            for (size_t key = 0; key < thock_game_key_count(game); key++)
                set_key(game, &file, &game->keys[key]);
        thock_close_game_file(&file);
    }
    return 0;
}

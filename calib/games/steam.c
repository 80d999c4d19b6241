#include "calib/games/steam.h"

#include "calib/file/encoding.h"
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

void thock_visit_steam_libraries(thock_library_visitor *visit, void *user)
{
    thock_path steam = thock_registered_steam_folder();
    visit_steam(&steam, visit, user);
    for (size_t i = 0; i < THOCK_COUNT(STEAM_FOLDERS); i++) {
        steam = thock_expanded_path(STEAM_FOLDERS[i]);
        visit_steam(&steam, visit, user);
    }
}

#include "calib/games/stored.h"

#include "calib/file/encoding.h"
#include "calib/games/games.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ESCAPE_BYTES = 3, HEX = 16 };

static const char PLACES[] = "places.json", SET_UPS[] = "set-ups.json";
static const thock_stored_format PLACES_FORMAT = {
    "thock-places", 1, "thock would forget the folders that you chose for your games."};
static const thock_stored_format SET_UPS_FORMAT = {
    "thock-set-ups", 1,
    "Your games would keep their values, but thock would forget those for your other profiles."};

thock_path thock_stored_path(const char *name)
{
    thock_path folder;
    if (thock_profile_folder(&folder, NULL) != THOCK_OK)
        return (thock_path){""};
    return thock_make_path("%s/games/%s", folder.text, name);
}

thock_status thock_make_stored_folder(thock_error *error)
{
    thock_path profiles;
    thock_status status = thock_profile_folder(&profiles, error);
    if (status != THOCK_OK)
        return status;
    thock_path folder = thock_make_path("%s/games", profiles.text);
    status = thock_make_folders(folder.text, error);
    if (status == THOCK_OK) /* the journal keeps a file that an engine's export was forced over */
        thock_os_make_private(folder.text);
    return status;
}

thock_status thock_newer_version(const char *path, thock_error *error)
{
    return THOCK_FAIL(error, THOCK_NEWER_VERSION,
                      "%s was written by a later version of thock, and was left as it is. Update "
                      "thock.",
                      path);
}

thock_status thock_read_stored(const char *path, const thock_stored_format *format, json_t **root,
                               thock_error *error)
{
    *root = NULL;
    if (thock_os_path_kind(path) == THOCK_PATH_ABSENT)
        return THOCK_OK;
    thock_bytes text;
    thock_status status = thock_read_text_file(path, THOCK_MAX_STORED_BYTES, &text, error);
    if (status != THOCK_OK)
        return status;
    json_t *read = json_loadb(text.data, text.size, 0, NULL);
    free(text.data);
    json_int_t version = json_integer_value(json_object_get(read, "version"));
    bool named = strcmp(thock_stored_text(read, "format"), format->name) == 0;
    if (named && version == format->version) {
        *root = read;
        return THOCK_OK;
    }
    json_decref(read);
    if (named && version > format->version)
        return thock_newer_version(path, error);
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s is damaged, so nothing was changed. Mend that file, or delete it. %s",
                      path, format->if_damaged);
}

thock_status thock_write_stored(const char *path, const thock_stored_format *format,
                                const json_t *root, thock_error *error)
{
    char *text = json_dumps(root, JSON_COMPACT);
    if (!text)
        return THOCK_OUT_OF_MEMORY(error);
    size_t size = strlen(text);
    text[size++] = '\n';
    thock_status status = THOCK_TOO_LARGE;
    if (size > THOCK_MAX_STORED_BYTES)
        thock_set_error(error, status,
                        "%s would grow past %d MiB, so nothing was changed. Delete that file. %s",
                        path, THOCK_MAX_STORED_BYTES >> 20, format->if_damaged);
    else
        status = thock_write_file(path, text, size, error);
    free(text);
    return status;
}

const char *thock_stored_text(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

char *thock_escape_bytes(const char *bytes, size_t size)
{
    char *text = malloc(ESCAPE_BYTES * size + 1), *end = text;
    if (!text)
        return NULL;
    for (size_t at = 0; at < size;) {
        uint32_t letter;
        size_t length = thock_utf8_decode(bytes + at, size - at, &letter);
        if (length == 0 || letter == 0 || letter == '%') {
            thock_print_to(end, ESCAPE_BYTES + 1, "%%%02X", (unsigned char)bytes[at++]);
            end += ESCAPE_BYTES;
        } else {
            memcpy(end, bytes + at, length);
            end += length;
            at += length;
        }
    }
    *end = '\0';
    return text;
}

char *thock_unescape_bytes(const char *text, size_t *size)
{
    char *bytes = calloc(strlen(text) + 1, 1);
    for (*size = 0; bytes && *text; ++*size) {
        bool escaped =
            text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        bytes[*size] = escaped ? (char)strtol((char[]){text[1], text[2], 0}, NULL, HEX) : text[0];
        text += escaped ? ESCAPE_BYTES : 1;
    }
    return bytes;
}

json_t *thock_bytes_json(const char *text)
{
    char *escaped = thock_escape_bytes(text, strlen(text));
    json_t *value = json_string(escaped);
    free(escaped);
    return value;
}

thock_path thock_stored_bytes(const json_t *value)
{
    size_t size;
    char *bytes =
        json_is_string(value) ? thock_unescape_bytes(json_string_value(value), &size) : NULL;
    thock_path text;
    thock_copy_text(text.text, sizeof text.text, bytes ? bytes : "");
    free(bytes);
    return text;
}

thock_status thock_read_set_ups(json_t **root, thock_error *error)
{
    return thock_read_stored(thock_stored_path(SET_UPS).text, &SET_UPS_FORMAT, root, error);
}

/* By id. The caller releases it. */
static thock_status read_places(json_t **places, thock_error *error)
{
    json_t *root;
    thock_status status =
        thock_read_stored(thock_stored_path(PLACES).text, &PLACES_FORMAT, &root, error);
    if (status == THOCK_OK && !root)
        status = thock_read_set_ups(&root, error);
    json_t *stored = json_object_get(root, "places");
    *places = json_is_object(stored) ? json_incref(stored) : json_object();
    json_decref(root);
    return status;
}

thock_path thock_stored_place(const char *id)
{
    json_t *places;
    (void)read_places(&places, NULL);
    thock_path place = thock_stored_bytes(json_object_get(places, id));
    json_decref(places);
    return place;
}

/* With no id, it only writes those that there are. */
thock_status thock_store_place(const char *id, const char *place, thock_error *error)
{
    thock_path path = thock_stored_path(PLACES);
    thock_file_lock lock;
    thock_status status = thock_make_stored_folder(error);
    if (status == THOCK_OK)
        status = thock_lock_file(path.text, &lock, error);
    if (status != THOCK_OK)
        return status;
    json_t *places;
    status = read_places(&places, error);
    if (id)
        json_object_set_new(places, id, thock_bytes_json(place));
    json_t *root = json_pack("{s:s, s:i, s:o}", "format", PLACES_FORMAT.name, "version",
                             PLACES_FORMAT.version, "places", places);
    if (status == THOCK_OK)
        status = thock_write_stored(path.text, &PLACES_FORMAT, root, error);
    json_decref(root);
    thock_os_drop_lock(&lock);
    return status;
}

void thock_retire_set_ups(void)
{
    thock_path path = thock_stored_path(SET_UPS);
    if (thock_is_file(path.text) && thock_store_place(NULL, NULL, NULL) == THOCK_OK)
        (void)thock_os_remove(path.text);
}

thock_status thock_read_engine_file(const char *path, bool force, char **escaped,
                                    thock_error *error)
{
    thock_bytes bytes, text = {0};
    thock_status status = thock_read_file(path, THOCK_MAX_SETTINGS_BYTES, &bytes, error);
    if (status == THOCK_OK && !thock_decode_text(bytes.data, bytes.size, &text))
        status = THOCK_OUT_OF_MEMORY(error);
    if (status == THOCK_OK && !force && text.size > 0 && !thock_is_engine_content(text.data))
        status = THOCK_FAIL(error, THOCK_BAD_FILE,
                            "%s is not a file that thock exported, and was left as it is.", path);
    *escaped = status == THOCK_OK ? thock_escape_bytes(bytes.data, bytes.size) : NULL;
    free(bytes.data);
    free(text.data);
    if (status == THOCK_OK && !*escaped)
        return THOCK_OUT_OF_MEMORY(error);
    return status;
}

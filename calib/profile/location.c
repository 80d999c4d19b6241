/* Which file holds the profile of a given name. */
#include "calib/profile/store.h"

#include "calib/os/files.h"
#include "calib/support/array.h"
#include "calib/support/text.h"

#include <inttypes.h>
#include <string.h>

static const char ENDING[] = ".json";
static const char HEX_DIGITS[] = "0123456789ABCDEF";

/* File systems allow 255 bytes; the rest is room for the hash and for endings. */
enum { MAX_STEM_BYTES = 180, FILE_NAME_BYTES = 256 };

thock_status thock_profile_folder(thock_path *folder, thock_error *error)
{
    if (!thock_os_settings_folder(folder->text, sizeof folder->text - 2 * FILE_NAME_BYTES))
        return THOCK_FAIL(error, THOCK_IO_ERROR,
                          "There is no settings folder to keep profiles in. Set HOME or "
                          "XDG_CONFIG_HOME (APPDATA on Windows).");
    *folder = thock_make_path("%s/thock", folder->text);
    return THOCK_OK;
}

/* Windows takes CON.json or com1.x.json for a device. */
static bool is_device_name(const char *name)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com#", "lpt#"};
    char stem[sizeof "com#"] = "";
    size_t length = strcspn(name, ". ");
    if (length >= sizeof stem)
        return false;
    memcpy(stem, name, length);
    if (stem[3] >= '0' && stem[3] <= '9')
        stem[3] = '#';
    for (size_t i = 0; i < THOCK_COUNT(devices); i++)
        if (thock_same_ignoring_case(stem, devices[i]))
            return true;
    return false;
}

static bool needs_escape(const char *name, size_t at, uint32_t code_point)
{
    if (code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0))
        return true;
    if (code_point < 0x80 && strchr("%/\\:*?\"<>|", name[at]))
        return true;
    return at == 0 && (strchr(". -", name[0]) || is_device_name(name));
}

/* FNV-1a */
static uint64_t hash_of(const char *text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash;
}

static void encode_stem(const char *name, char stem[FILE_NAME_BYTES])
{
    size_t at = 0, length = strlen(name);
    stem[0] = '\0';
    while (at < length && strlen(stem) < MAX_STEM_BYTES) {
        uint32_t code_point;
        size_t step = thock_utf8_decode(name + at, length - at, &code_point);
        if (step == 0 || needs_escape(name, at, code_point)) {
            thock_append_to(stem, FILE_NAME_BYTES, "%%%02X", (unsigned char)name[at++]);
        } else {
            thock_append_to(stem, FILE_NAME_BYTES, "%.*s", (int)step, name + at);
            at += step;
        }
    }
    if (at < length)
        thock_append_to(stem, FILE_NAME_BYTES, "%%~%016" PRIx64, hash_of(name));
}

thock_status thock_profile_locate(const char *name, thock_path *path, thock_error *error)
{
    if (!name || !*name || strlen(name) >= THOCK_PROFILE_TEXT_BYTES)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "A profile's name takes 1 to %d bytes. Give one such as \"TV\".",
                          THOCK_PROFILE_TEXT_BYTES - 1);
    thock_status status = thock_profile_folder(path, error);
    if (status != THOCK_OK)
        return status;
    char stem[FILE_NAME_BYTES];
    encode_stem(name, stem);
    *path = thock_make_path("%s/%s%s", path->text, stem, ENDING);
    return THOCK_OK;
}

/* The byte that `text` escapes, or 0. */
static char unescaped(const char *text)
{
    const char *high = text[0] == '%' && text[1] ? strchr(HEX_DIGITS, text[1]) : NULL;
    const char *low = high && text[2] ? strchr(HEX_DIGITS, text[2]) : NULL;
    return low ? (char)((high - HEX_DIGITS) * 16 + (low - HEX_DIGITS)) : '\0';
}

bool thock_profile_name_of_file(const char *file_name, char name[THOCK_PROFILE_TEXT_BYTES])
{
    size_t length = strlen(file_name), used = 0;
    if (length <= strlen(ENDING) || file_name[0] == '.')
        return false;
    length -= strlen(ENDING);
    if (length >= THOCK_PROFILE_TEXT_BYTES || strcmp(file_name + length, ENDING) != 0)
        return false;
    for (size_t at = 0; at < length; used++) {
        char byte = unescaped(file_name + at);
        name[used] = byte ? byte : file_name[at];
        at += byte ? strlen("%XX") : 1;
    }
    name[used] = '\0';
    return true;
}

bool thock_profile_exists(const char *name)
{
    thock_path path;
    return thock_profile_locate(name, &path, NULL) == THOCK_OK && thock_is_file(path.text);
}

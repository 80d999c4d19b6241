#include "ui/screen/preferences.h"

#include "calib/file/encoding.h"
#include "calib/os/files.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <jansson.h>
#include <stdlib.h>

enum { FORMAT = 1, MAX_FILE_BYTES = 16384 };

/* It lies among the profiles, where any name that ends in .json would be one. */
static thock_status locate(thock_path *folder, thock_path *file, thock_error *error)
{
    thock_status status = thock_profile_folder(folder, error);
    if (status != THOCK_OK)
        return status;
    thock_print_to(file->text, sizeof file->text, "%s/screen.settings", folder->text);
    thock_os_use_own_slashes(file->text);
    return THOCK_OK;
}

static thock_status parse(const thock_bytes *text, const char *path, preferences *chosen,
                          thock_error *error)
{
    double format = 0, volume_percent = chosen->volume_percent;
    int no_flash = 0, fullscreen = 0, follow_offered = 0;
    json_error_t fault;
    json_t *root = json_loadb(text->data, text->size, 0, &fault);
    int failed =
        !root || json_unpack_ex(root, &fault, 0, "{s:F, s?F, s?b, s?b, s?b}", "format", &format,
                                "volume_percent", &volume_percent, "no_flash", &no_flash,
                                "fullscreen", &fullscreen, "follow_offered", &follow_offered);
    json_decref(root);
    if (format > FORMAT)
        return THOCK_FAIL(error, THOCK_NEWER_VERSION,
                          "%s was written by a newer thock. Update thock, or remove the file.",
                          path);
    if (failed)
        return THOCK_FAIL(error, THOCK_BAD_FILE, "%s is damaged: %s. Mend it or remove it.", path,
                          fault.text);
    *chosen = (preferences){(int)clamp(volume_percent, VOLUME_STEP_PERCENT, VOLUME_MAX_PERCENT),
                            no_flash, fullscreen, follow_offered};
    return THOCK_OK;
}

thock_status preferences_load(preferences *chosen, thock_error *error)
{
    *chosen = (preferences){.volume_percent = VOLUME_USUAL_PERCENT};
    thock_path folder, file;
    if (locate(&folder, &file, NULL) != THOCK_OK ||
        thock_os_path_kind(file.text) == THOCK_PATH_ABSENT)
        return THOCK_OK;
    thock_bytes text;
    thock_status status = thock_read_text_file(file.text, MAX_FILE_BYTES, &text, error);
    if (status == THOCK_OK) {
        status = parse(&text, file.text, chosen, error);
        free(text.data);
    }
    /* The file may have asked for no flashes, and that is the safe guess. */
    chosen->no_flash |= status != THOCK_OK;
    return status;
}

thock_status preferences_save(const preferences *chosen, thock_error *error)
{
    preferences saved;
    thock_status status = preferences_load(&saved, error);
    thock_path folder, file;
    if (status == THOCK_OK)
        status = locate(&folder, &file, error);
    if (status == THOCK_OK)
        status = thock_make_folders(folder.text, error);
    if (status != THOCK_OK)
        return status;

    json_t *root = json_pack("{s:i, s:i, s:b, s:b, s:b}", "format", FORMAT, "volume_percent",
                             chosen->volume_percent, "no_flash", chosen->no_flash, "fullscreen",
                             chosen->fullscreen, "follow_offered", chosen->follow_offered);
    char text[MAX_FILE_BYTES];
    size_t size = json_dumpb(root, text, sizeof text - 1, JSON_INDENT(2));
    json_decref(root);
    if (size == 0 || size >= sizeof text)
        return THOCK_OUT_OF_MEMORY(error);
    text[size++] = '\n';
    return thock_write_file(file.text, text, size, error);
}

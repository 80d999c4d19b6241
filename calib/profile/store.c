#include "calib/profile/store.h"

#include "calib/os/clock.h"
#include "calib/profile/catalogue.h"
#include "calib/profile/location.h"
#include "calib/support/encoding.h"
#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>

thock_status thock_profile_read(const char *path, thock_profile *profile, json_t **document,
                                thock_error *error)
{
    thock_bytes text;
    thock_status status = thock_read_text_file(path, THOCK_PROFILE_MAX_FILE_BYTES, &text, error);
    if (status != THOCK_OK)
        return status;
    status = thock_profile_parse(text.data, text.size, path, profile, document, error);
    free(text.data);
    return status;
}

/* The file's name decides, so that a copied or renamed file goes by its new one. */
static thock_status load_named(const char *name, bool may_be_new, thock_profile *profile,
                               thock_error *error)
{
    thock_profile_path path;
    thock_profile found = {0};
    thock_status status = thock_profile_locate(name, &path, error);
    if (status == THOCK_OK)
        status = thock_profile_read(path.text, &found, NULL, error);
    if (status == THOCK_NOT_FOUND)
        status = may_be_new ? THOCK_OK : thock_profile_not_found(name, error);
    if (status != THOCK_OK)
        return status;
    thock_copy_text(found.name, sizeof found.name, name);
    *profile = found;
    return THOCK_OK;
}

thock_status thock_profile_load(const char *name, thock_profile *profile, thock_error *error)
{
    char usual[THOCK_PROFILE_TEXT_BYTES];
    thock_status status = name ? THOCK_OK : thock_profile_usual_name(usual, error);
    return status == THOCK_OK ? load_named(name ? name : usual, false, profile, error) : status;
}

thock_status thock_profile_load_or_new(const char *name, thock_profile *profile, thock_error *error)
{
    return load_named(name, true, profile, error);
}

static thock_status make_folder(thock_error *error)
{
    thock_profile_path folder;
    thock_status status = thock_profile_folder(&folder, error);
    int failure = status == THOCK_OK ? thock_os_make_folders(folder.text) : 0;
    return failure ? thock_file_error(error, "create", folder.text, failure) : status;
}

static thock_status write_over(const char *path, const thock_profile *profile, thock_error *error)
{
    thock_profile former;
    json_t *document = NULL;
    thock_status status = thock_profile_read(path, &former, &document, error);
    if (status == THOCK_NOT_FOUND)
        document = json_object();
    else if (status != THOCK_OK)
        return status;

    char *text = thock_profile_print(document, profile);
    json_decref(document);
    if (!text)
        return THOCK_OUT_OF_MEMORY(error);
    status = thock_write_file(path, text, strlen(text), error);
    free(text);
    return status;
}

thock_status thock_profile_save(const thock_profile *profile, thock_error *error)
{
    thock_profile dated = *profile;
    thock_os_date(dated.date, sizeof dated.date);
    thock_profile_path path;
    thock_status status = thock_profile_validate(&dated, error);
    if (status == THOCK_OK)
        status = thock_profile_locate(dated.name, &path, error);
    if (status == THOCK_OK)
        status = make_folder(error);
    return status == THOCK_OK ? write_over(path.text, &dated, error) : status;
}

static int set_aside(const char *path)
{
    thock_profile_path kept;
    thock_print_to(kept.text, sizeof kept.text, "%s.kept", path);
    for (unsigned number = 2; thock_os_path_kind(kept.text) != THOCK_PATH_ABSENT; number++)
        thock_print_to(kept.text, sizeof kept.text, "%s.%u.kept", path, number);
    return thock_os_rename(path, kept.text);
}

thock_status thock_profile_remove(const char *name, thock_error *error)
{
    thock_profile_path path;
    thock_status status = thock_profile_locate(name, &path, error);
    if (status != THOCK_OK)
        return status;
    thock_profile former;
    status = thock_profile_read(path.text, &former, NULL, NULL);
    if (status == THOCK_NOT_FOUND)
        return thock_profile_not_found(name, error);
    int failure = status == THOCK_OK ? thock_os_remove(path.text) : set_aside(path.text);
    return failure ? thock_file_error(error, "remove", path.text, failure) : THOCK_OK;
}

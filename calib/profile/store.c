#include "calib/profile/store.h"

#include "calib/file/file.h"
#include "calib/os/clock.h"
#include "calib/profile/catalogue.h"
#include "calib/profile/location.h"
#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>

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

/* The writers of one profile take turns. */
static thock_status lock_profile(const char *name, thock_profile_path *path, thock_file_lock *lock,
                                 thock_error *error)
{
    thock_profile_path folder;
    thock_status status = thock_profile_locate(name, path, error);
    if (status == THOCK_OK)
        status = thock_profile_folder(&folder, error);
    if (status != THOCK_OK)
        return status;
    int failure = thock_os_make_folders(folder.text);
    if (failure)
        return thock_file_error(error, "create", folder.text, failure);
    return thock_lock_file(path->text, lock, error);
}

static thock_status write_profile(const char *path, const thock_profile *profile, json_t *document,
                                  thock_error *error)
{
    thock_status status = thock_profile_validate(profile, error);
    if (status != THOCK_OK)
        return status;
    char *text = thock_profile_print(document, profile);
    if (!text)
        return THOCK_OUT_OF_MEMORY(error);
    status = thock_write_file(path, text, strlen(text), error);
    free(text);
    return status;
}

thock_status thock_profile_update(const char *name, thock_profile_change *change, void *user,
                                  thock_error *error)
{
    thock_profile_path path;
    thock_file_lock lock;
    thock_status status = lock_profile(name, &path, &lock, error);
    if (status != THOCK_OK)
        return status;
    thock_profile profile = {0};
    json_t *document = NULL;
    status = thock_profile_read(path.text, &profile, &document, error);
    if (status == THOCK_NOT_FOUND) {
        document = json_object();
        status = THOCK_OK;
    }
    thock_copy_text(profile.name, sizeof profile.name, name);
    if (status == THOCK_OK)
        status = change(&profile, user, error);
    memcpy(profile.name, name, strlen(name) + 1);
    thock_os_date(profile.date, sizeof profile.date);
    if (status == THOCK_OK)
        status = write_profile(path.text, &profile, document, error);
    json_decref(document);
    thock_os_drop_lock(&lock);
    return status;
}

thock_status thock_profile_copy(const char *name, const char *new_name, bool *has_two_files,
                                thock_error *error)
{
    thock_profile profile;
    thock_profile_path old, new;
    thock_file_lock lock;
    thock_status status = thock_profile_load(name, &profile, error);
    if (status == THOCK_OK)
        status = thock_profile_locate(name, &old, error);
    if (status == THOCK_OK)
        status = lock_profile(new_name, &new, &lock, error);
    if (status != THOCK_OK)
        return status;
    json_t *document = NULL;
    bool is_one_file = strcmp(name, new_name) != 0 && thock_same_ignoring_case(name, new_name) &&
                       thock_os_same_file(old.text, new.text);
    if (!is_one_file && thock_profile_exists(new_name))
        status = THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                            "There is a profile \"%s\" already. Choose another name.", new_name);
    if (status == THOCK_OK)
        status = thock_profile_read(old.text, &profile, &document, error);
    thock_copy_text(profile.name, sizeof profile.name, new_name);
    if (status == THOCK_OK)
        status = write_profile(new.text, &profile, document, error);
    if (status == THOCK_OK && is_one_file)
        (void)thock_os_rename(old.text, new.text);
    *has_two_files = status == THOCK_OK && !is_one_file;
    json_decref(document);
    thock_os_drop_lock(&lock);
    return status;
}

static thock_status replace_whole(thock_profile *profile, void *user, thock_error *error)
{
    (void)error;
    *profile = *(const thock_profile *)user;
    return THOCK_OK;
}

thock_status thock_profile_save(const thock_profile *profile, thock_error *error)
{
    thock_profile whole = *profile;
    whole.date[0] = '\0';
    thock_status status = thock_profile_validate(&whole, error);
    return status == THOCK_OK ? thock_profile_update(whole.name, replace_whole, &whole, error)
                              : status;
}

static int set_aside(const char *path)
{
    thock_profile_path kept;
    thock_print_to(kept.text, sizeof kept.text, "%s.kept", path);
    for (unsigned number = 2; thock_os_path_kind(kept.text) != THOCK_PATH_ABSENT; number++)
        thock_print_to(kept.text, sizeof kept.text, "%s.%u.kept", path, number);
    return thock_os_rename(path, kept.text);
}

static thock_status remove_file(const char *name, const char *path, thock_error *error)
{
    thock_profile former;
    thock_status status = thock_profile_read(path, &former, NULL, NULL);
    if (status == THOCK_NOT_FOUND)
        return thock_profile_not_found(name, error);
    int failure = status == THOCK_OK ? thock_os_remove(path) : set_aside(path);
    return failure ? thock_file_error(error, "remove", path, failure) : THOCK_OK;
}

thock_status thock_profile_remove(const char *name, thock_error *error)
{
    thock_profile_path path;
    thock_file_lock lock;
    thock_status status = lock_profile(name, &path, &lock, error);
    if (status != THOCK_OK)
        return status;
    status = remove_file(name, path.text, error);
    thock_os_drop_lock(&lock);
    return status;
}

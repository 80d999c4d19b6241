#include "calib/profile/store.h"

#include "calib/file/file.h"
#include "calib/os/clock.h"
#include "calib/os/files.h"
#include "calib/profile/format.h"
#include "calib/support/array.h"
#include "calib/support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char DEFAULT_NAME[] = "default";
enum { LISTED_BYTES = 480 };

typedef struct {
    char **names;
    size_t count, capacity;
    bool out_of_memory;
} file_list;

static void add_file(const char *file_name, void *user)
{
    file_list *files = user;
    char **grown = thock_grow(files->names, &files->capacity, files->count + 1, sizeof *grown);
    if (grown)
        files->names = grown;
    char *copy = grown ? thock_duplicate_text(file_name, strlen(file_name)) : NULL;
    if (copy)
        files->names[files->count++] = copy;
    else
        files->out_of_memory = true;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void visit_file(const char *folder, const char *file_name, thock_profile_visitor *visit,
                       void *user)
{
    char name[THOCK_PROFILE_TEXT_BYTES];
    if (!thock_profile_name_of_file(file_name, name))
        return;
    thock_path path = thock_make_path("%s/%s", folder, file_name), expected;
    thock_profile profile = {0};
    thock_error problem;
    thock_status status = thock_profile_read(path.text, &profile, NULL, &problem);
    /* Only the content holds the whole of a name that was too long for a file. */
    if (thock_profile_locate(profile.name, &expected, NULL) != THOCK_OK ||
        strcmp(expected.text, path.text) != 0)
        thock_copy_text(profile.name, sizeof profile.name, name);
    visit(&profile, status == THOCK_OK ? NULL : &problem, user);
}

thock_status thock_profile_list(thock_profile_visitor *visit, void *user, thock_error *error)
{
    thock_path folder;
    thock_status status = thock_profile_folder(&folder, error);
    if (status != THOCK_OK)
        return status;
    file_list files = {0};
    int failure = thock_os_list_folder(folder.text, add_file, &files);
    if (failure && failure != ENOENT)
        status = thock_file_error(error, "list", folder.text, failure);
    else if (files.out_of_memory)
        status = THOCK_OUT_OF_MEMORY(error);
    else if (files.count > 1)
        qsort(files.names, files.count, sizeof *files.names, by_name);

    for (size_t i = 0; i < files.count; i++) {
        if (status == THOCK_OK)
            visit_file(folder.text, files.names[i], visit, user);
        free(files.names[i]);
    }
    free(files.names);
    return status;
}

typedef struct {
    size_t count, unlisted;
    char listed[LISTED_BYTES];
    char usual[THOCK_PROFILE_TEXT_BYTES];
} name_list;

static void count_name(const thock_profile *profile, const thock_error *problem, void *user)
{
    (void)problem;
    name_list *names = user;
    if (names->count++ == 0 || strcmp(profile->name, DEFAULT_NAME) == 0)
        thock_copy_text(names->usual, sizeof names->usual, profile->name);

    char shown[THOCK_PROFILE_TEXT_BYTES];
    thock_copy_printable(shown, sizeof shown, profile->name);
    if (strlen(names->listed) + strlen(shown) + sizeof ", \"\"" > sizeof names->listed)
        names->unlisted++;
    else
        thock_append_to(names->listed, sizeof names->listed, "%s\"%s\"",
                        names->listed[0] ? ", " : "", shown);
}

static thock_status offer_names(const name_list *names, const char *opening, thock_error *error)
{
    if (names->count == 0)
        return THOCK_FAIL(error, THOCK_NOT_FOUND,
                          "%s None is saved yet. Calibrate first, and save the result.", opening);
    return THOCK_FAIL(error, THOCK_NOT_FOUND, "%s Name one of these: %s%s.", opening, names->listed,
                      names->unlisted ? ", and more" : "");
}

/* Yields THOCK_NOT_FOUND, with a message that lists the profiles that do exist. */
static thock_status not_found(const char *name, thock_error *error)
{
    name_list names = {0};
    (void)thock_profile_list(count_name, &names, NULL);
    char opening[2 * THOCK_PROFILE_TEXT_BYTES];
    thock_print_to(opening, sizeof opening, "There is no profile \"%s\".", name);
    thock_copy_printable(opening, sizeof opening, opening);
    return offer_names(&names, opening, error);
}

/* The name of the only profile, or else "default" if that exists. */
static thock_status usual_name(char name[THOCK_PROFILE_TEXT_BYTES], thock_error *error)
{
    name_list names = {0};
    thock_status status = thock_profile_list(count_name, &names, error);
    if (status != THOCK_OK)
        return status;
    if (names.count != 1 && strcmp(names.usual, DEFAULT_NAME) != 0)
        return offer_names(&names, "A profile is needed.", error);
    thock_copy_text(name, THOCK_PROFILE_TEXT_BYTES, names.usual);
    return THOCK_OK;
}

bool thock_output_is_generic(const char *output)
{
    static const char *const aliases[] = {"default", "sysdefault", "pulse", "pipewire",
                                          "dmix",    "jack",       "system"};
    for (size_t i = 0; i < THOCK_COUNT(aliases); i++)
        if (thock_same_ignoring_case(output, aliases[i]))
            return true;
    return thock_contains_ignoring_case(output, "Sound Mapper") ||
           thock_contains_ignoring_case(output, "Primary Sound");
}

typedef struct {
    const char *output;
    thock_profile latest;
} output_search;

static void keep_latest(const thock_profile *profile, const thock_error *problem, void *user)
{
    output_search *search = user;
    if (!problem && strcmp(profile->output, search->output) == 0 &&
        strcmp(profile->date, search->latest.date) >= 0)
        search->latest = *profile;
}

thock_status thock_profile_match(const char *output, thock_profile *profile, thock_error *error)
{
    if (!output || !*output || thock_output_is_generic(output))
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "The output's name does not tell which speakers or headphones are in "
                          "use. Choose a profile by name.");
    output_search search = {.output = output};
    thock_status status = thock_profile_list(keep_latest, &search, error);
    if (status != THOCK_OK)
        return status;
    if (!search.latest.name[0])
        return THOCK_FAIL(error, THOCK_NOT_FOUND,
                          "No profile was made on this output. Calibrate it first.");
    *profile = search.latest;
    return THOCK_OK;
}

/* The file's name decides, so that a copied or renamed file goes by its new one. */
static thock_status load_named(const char *name, bool may_be_new, thock_profile *profile,
                               thock_error *error)
{
    thock_path path;
    thock_profile found = {0};
    thock_status status = thock_profile_locate(name, &path, error);
    if (status == THOCK_OK)
        status = thock_profile_read(path.text, &found, NULL, error);
    if (status == THOCK_NOT_FOUND)
        status = may_be_new ? THOCK_OK : not_found(name, error);
    if (status != THOCK_OK)
        return status;
    thock_copy_text(found.name, sizeof found.name, name);
    *profile = found;
    return THOCK_OK;
}

thock_status thock_profile_load(const char *name, thock_profile *profile, thock_error *error)
{
    char usual[THOCK_PROFILE_TEXT_BYTES];
    thock_status status = name ? THOCK_OK : usual_name(usual, error);
    return status == THOCK_OK ? load_named(name ? name : usual, false, profile, error) : status;
}

thock_status thock_profile_load_or_new(const char *name, thock_profile *profile, thock_error *error)
{
    return load_named(name, true, profile, error);
}

/* The writers of one profile take turns. */
static thock_status lock_profile(const char *name, thock_path *path, thock_file_lock *lock,
                                 thock_error *error)
{
    thock_path folder;
    thock_status status = thock_profile_locate(name, path, error);
    if (status == THOCK_OK)
        status = thock_profile_folder(&folder, error);
    if (status == THOCK_OK)
        status = thock_make_folders(folder.text, error);
    return status == THOCK_OK ? thock_lock_file(path->text, lock, error) : status;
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
    thock_path path;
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
    thock_path old, new;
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
    thock_path kept = thock_make_path("%s.kept", path);
    for (unsigned number = 2; thock_os_path_kind(kept.text) != THOCK_PATH_ABSENT; number++)
        kept = thock_make_path("%s.%u.kept", path, number);
    return thock_os_rename(path, kept.text);
}

static thock_status remove_file(const char *name, const char *path, thock_error *error)
{
    thock_profile former;
    thock_status status = thock_profile_read(path, &former, NULL, NULL);
    if (status == THOCK_NOT_FOUND)
        return not_found(name, error);
    int failure = status == THOCK_OK ? thock_os_remove(path) : set_aside(path);
    return failure ? thock_file_error(error, "remove", path, failure) : THOCK_OK;
}

thock_status thock_profile_remove(const char *name, thock_error *error)
{
    thock_path path;
    thock_file_lock lock;
    thock_status status = lock_profile(name, &path, &lock, error);
    if (status != THOCK_OK)
        return status;
    status = remove_file(name, path.text, error);
    thock_os_drop_lock(&lock);
    return status;
}

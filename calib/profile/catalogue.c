#include "calib/profile/catalogue.h"

#include "calib/file/file.h"
#include "calib/os/real_path.h"
#include "calib/profile/format.h"
#include "calib/profile/location.h"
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

static bool is_located_at(const char *name, const thock_profile_path *path)
{
    thock_profile_path expected;
    return thock_profile_locate(name, &expected, NULL) == THOCK_OK &&
           strcmp(expected.text, path->text) == 0;
}

static void visit_file(thock_profile_path path, const char *file_name, thock_profile_visitor *visit,
                       void *user)
{
    char name[THOCK_PROFILE_TEXT_BYTES];
    if (!thock_profile_name_of_file(file_name, name))
        return;
    thock_append_to(path.text, sizeof path.text, "/%s", file_name);
    thock_os_use_own_slashes(path.text);
    thock_profile profile = {0};
    thock_error problem;
    thock_status status = thock_profile_read(path.text, &profile, NULL, &problem);
    /* Only the content holds the whole of a name that was too long for a file. */
    if (!is_located_at(profile.name, &path))
        thock_copy_text(profile.name, sizeof profile.name, name);
    visit(&profile, status == THOCK_OK ? NULL : &problem, user);
}

thock_status thock_profile_list(thock_profile_visitor *visit, void *user, thock_error *error)
{
    thock_profile_path folder;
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
            visit_file(folder, files.names[i], visit, user);
        free(files.names[i]);
    }
    free(files.names);
    return status;
}

typedef struct {
    size_t count, unlisted;
    char listed[LISTED_BYTES];
    char usual[THOCK_PROFILE_TEXT_BYTES];
} name_census;

static void count_name(const thock_profile *profile, const thock_error *problem, void *user)
{
    (void)problem;
    name_census *census = user;
    if (census->count++ == 0 || strcmp(profile->name, DEFAULT_NAME) == 0)
        thock_copy_text(census->usual, sizeof census->usual, profile->name);

    char shown[THOCK_PROFILE_TEXT_BYTES];
    thock_copy_printable(shown, sizeof shown, profile->name);
    if (strlen(census->listed) + strlen(shown) + sizeof ", \"\"" > sizeof census->listed)
        census->unlisted++;
    else
        thock_append_to(census->listed, sizeof census->listed, "%s\"%s\"",
                        census->listed[0] ? ", " : "", shown);
}

static thock_status offer_names(const name_census *census, const char *opening, thock_error *error)
{
    if (census->count == 0)
        return THOCK_FAIL(error, THOCK_NOT_FOUND,
                          "%s None is saved yet. Calibrate first, and save the result.", opening);
    return THOCK_FAIL(error, THOCK_NOT_FOUND, "%s Name one of these: %s%s.", opening,
                      census->listed, census->unlisted ? ", and more" : "");
}

thock_status thock_profile_not_found(const char *name, thock_error *error)
{
    name_census census = {0};
    (void)thock_profile_list(count_name, &census, NULL);
    char opening[2 * THOCK_PROFILE_TEXT_BYTES];
    thock_print_to(opening, sizeof opening, "There is no profile \"%s\".", name);
    thock_copy_printable(opening, sizeof opening, opening);
    return offer_names(&census, opening, error);
}

thock_status thock_profile_usual_name(char name[THOCK_PROFILE_TEXT_BYTES], thock_error *error)
{
    name_census census = {0};
    thock_status status = thock_profile_list(count_name, &census, error);
    if (status != THOCK_OK)
        return status;
    if (census.count != 1 && strcmp(census.usual, DEFAULT_NAME) != 0)
        return offer_names(&census, "A profile is needed.", error);
    thock_copy_text(name, THOCK_PROFILE_TEXT_BYTES, census.usual);
    return THOCK_OK;
}

bool thock_profile_exists(const char *name)
{
    thock_profile_path path;
    return thock_profile_locate(name, &path, NULL) == THOCK_OK &&
           thock_os_path_kind(path.text) == THOCK_PATH_FILE;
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

/* Any bytes as a profile: an error, or one that can be saved and read again. */
#include "calib/file/encoding.h"
#include "calib/profile/format.h"
#include "calib/profile/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_round_trip(json_t *document, const thock_profile *profile)
{
    thock_profile again;
    char *text = thock_profile_print(document, profile);
    if (!text || thock_profile_validate(profile, NULL) != THOCK_OK ||
        thock_profile_parse(text, strlen(text), "again", &again, NULL, NULL) != THOCK_OK ||
        strcmp(again.name, profile->name) != 0 || fabs(again.audio.ms - profile->audio.ms) > 1e-4)
        abort();
    free(text);
}

/* The same text, as the name of a profile and of a file. */
static void check_name(const char *text)
{
    thock_path path;
    char name[THOCK_PROFILE_TEXT_BYTES];
    (void)thock_profile_name_of_file(text, name);
    if (thock_profile_locate(text, &path, NULL) == THOCK_OK && !strstr(path.text, "%~") &&
        (!thock_profile_name_of_file(strrchr(path.text, '/') + 1, name) || strcmp(name, text) != 0))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    thock_bytes text;
    if (!thock_decode_text((const char *)data, size, &text))
        return 0;
    thock_profile profile;
    thock_error error;
    json_t *document;
    if (thock_profile_parse(text.data, text.size, "fuzz", &profile, &document, &error) ==
        THOCK_OK) {
        check_round_trip(document, &profile);
        json_decref(document);
    }
    check_name(text.data);
    free(text.data);
    return 0;
}

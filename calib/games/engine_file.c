#include "calib/games/engine_file.h"

#include "calib/games/stored.h"
#include "calib/profile/figures.h"
#include "calib/support/text.h"

#include <stdlib.h>

thock_path thock_engine_path(const thock_game *game, const char *given)
{
    if (given && thock_os_path_kind(given) == THOCK_PATH_FOLDER)
        return thock_make_path("%s/%s", given, game->file_name);
    return thock_make_path("%s", given ? given : game->file_name);
}

thock_status thock_plan_engine_file(const thock_export_request *request, thock_export_plan *plan,
                                    thock_error *error)
{
    const thock_profile *profile = request->profile;
    if (!profile)
        return THOCK_FAIL(
            error, THOCK_BAD_ARGUMENT,
            "The %s export is made from a profile, not from a typed value or a hit error. Change "
            "the profile, and export it again.",
            request->game->id);
    if (profile->audio.method == THOCK_METHOD_NONE && profile->video.method == THOCK_METHOD_NONE)
        return THOCK_FAIL(error, THOCK_NOT_MEASURED,
                          "The profile \"%s\" holds no offset. Calibrate it first.", profile->name);
    thock_copy_text(plan->path, sizeof plan->path,
                    thock_engine_path(request->game, request->settings_path).text);
    thock_engine_content(request->game->engine, profile, plan->content);
    thock_profile_warn_of_old_reported(profile, &plan->notices);
    if (profile->audio.method == THOCK_METHOD_NONE || profile->video.method == THOCK_METHOD_NONE)
        THOCK_NOTIFY_WITH(&plan->notices, NOTICE_PROFILE_LACKS_FIGURE,
                          .number = {profile->audio.method == THOCK_METHOD_NONE});
    return THOCK_OK;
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

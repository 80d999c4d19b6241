/* Writes an engine's whole file. The journal keeps what it replaced, for the undo. */
#include "calib/games/planner.h"

#include "calib/games/stored.h"
#include "calib/profile/figures.h"
#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

thock_export_plan thock_begin_engine_plan(const thock_game *game, const char *given,
                                          thock_basis basis)
{
    thock_export_plan plan = {.game = game, .basis = basis};
    thock_path path = given && thock_os_path_kind(given) == THOCK_PATH_FOLDER
                          ? thock_make_path("%s/%s", given, game->file_name)
                          : thock_make_path("%s", given ? given : game->file_name);
    thock_copy_text(plan.path, sizeof plan.path, path.text);
    return plan;
}

thock_status thock_plan_engine_file(const thock_export_request *request, thock_export_plan *plan,
                                    thock_error *error)
{
    *plan = thock_begin_engine_plan(request->game, request->settings_path, THOCK_BASIS_FIRST_GUESS);
    plan->force = request->force;
    const thock_profile *profile = request->profile;
    if (!profile)
        return THOCK_FAIL(
            error, THOCK_BAD_ARGUMENT,
            "The %s export is made from a profile, not from a typed value or a hit error. Change "
            "the profile, and export it again.",
            request->game->id);
    if (profile->audio.method == THOCK_METHOD_NONE && profile->video.method == THOCK_METHOD_NONE)
        return THOCK_FAIL(error, THOCK_NOT_MEASURED,
                          "The profile \"%s\" holds no offset. Run `thock`, and tap along on it.",
                          profile->name);
    thock_engine_content(request->game->engine, profile, plan->content);
    thock_profile_warn_of_old_reported(profile, &plan->notices);
    if (profile->audio.method == THOCK_METHOD_NONE || profile->video.method == THOCK_METHOD_NONE)
        THOCK_NOTIFY_WITH(&plan->notices, NOTICE_PROFILE_LACKS_FIGURE,
                          .number = {profile->audio.method == THOCK_METHOD_NONE});
    return THOCK_OK;
}

static bool same_content(const char *one, const char *other)
{
    return one && other && strcmp(one, other) == 0;
}

/* A write whose old content is still there never happened, or has been undone already. */
static thock_status undo_engine(thock_export_plan *plan, thock_record *record, const char *present,
                                thock_error *error)
{
    while (record->count > 0 &&
           same_content(record->events[record->count - 1].old_content, present))
        thock_drop_event(record, record->count - 1);
    const thock_event *last = thock_last_event(record);
    if (!last || !last->old_content)
        return THOCK_FAIL(
            error, THOCK_NOT_FOUND,
            "There is nothing to undo: thock knows no earlier version of %s. Delete it if "
            "you do not want it.",
            plan->path);
    if (!same_content(last->new_content, present))
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s has been edited since thock wrote it, so it was left as it is. Take "
                          "your own changes out, and try again.",
                          plan->path);
    size_t size;
    char *bytes = thock_unescape_bytes(last->old_content, &size);
    if (!bytes)
        return THOCK_OUT_OF_MEMORY(error);
    thock_status status = thock_write_file(plan->path, bytes, size, error);
    free(bytes);
    plan->written = status == THOCK_OK;
    if (plan->written)
        thock_drop_event(record, record->count - 1);
    return status;
}

static thock_status write_engine(thock_export_plan *plan, thock_journal *journal,
                                 thock_record *record, const char *present, thock_error *error)
{
    char *content = thock_escape_bytes(plan->content, strlen(plan->content));
    if (same_content(present, content)) {
        free(content);
        return THOCK_OK;
    }
    thock_status status = thock_append_event(
        record,
        (thock_event){THOCK_WRITTEN, .batch = ++journal->last_batch, .at_s = time(NULL),
                      .old_content = thock_duplicate_text(present, strlen(present)),
                      .new_content = content},
        error);
    if (status == THOCK_OK)
        status = thock_save_journal(journal, error);
    if (status == THOCK_OK)
        status = thock_write_file(plan->path, plan->content, strlen(plan->content), error);
    plan->written = status == THOCK_OK;
    return status;
}

thock_status thock_apply_to_engine(thock_export_plan *plan, thock_journal *journal,
                                   thock_error *error)
{
    bool is_undo = plan->basis == THOCK_BASIS_UNDO;
    char *present = NULL;
    thock_record *record;
    thock_status status =
        thock_read_engine_file(plan->path, plan->force || is_undo, &present, error);
    if (status == THOCK_BAD_FILE)
        THOCK_NOTIFY(&plan->notices, NOTICE_FORCE_REPLACES);
    if (status == THOCK_OK)
        status = thock_open_record(
            journal,
            &(thock_game_file){.game = plan->game, .path = thock_make_path("%s", plan->path)},
            &record, error);
    if (status == THOCK_OK)
        status = is_undo ? undo_engine(plan, record, present, error)
                         : write_engine(plan, journal, record, present, error);
    free(present);
    return status;
}

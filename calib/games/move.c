/* A game's values for another profile, from those that the player already trusts. */
#include "calib/games/planner.h"

#include "calib/games/difference.h"
#include "calib/profile/figures.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

/* How much more of the sound's delay the game takes out by itself on `to`. */
static double reported_change_ms(const thock_planner *work, const thock_profile *from,
                                 const thock_profile *to)
{
    thock_notices *notices = &work->plan->notices;
    if (!thock_removes_reported(work))
        return 0;
    if (from->reported.method == THOCK_METHOD_NONE || to->reported.method == THOCK_METHOD_NONE) {
        THOCK_NOTIFY_WITH(notices, NOTICE_REPORTED_ASSUMED_SAME,
                          .text = {(from->reported.method == THOCK_METHOD_NONE ? from : to)->name});
        return 0;
    }
    thock_profile_warn_of_old_reported(from, notices);
    thock_profile_warn_of_old_reported(to, notices);
    return to->reported.ms - from->reported.ms;
}

static double later_ms(const thock_planner *work, const thock_difference *difference,
                       thock_quantity quantity, const thock_profile *from, const thock_profile *to)
{
    switch (quantity) {
    case THOCK_QUANTITY_AUDIO:
        return difference->sound.ms - reported_change_ms(work, from, to);
    case THOCK_QUANTITY_AUDIO_MINUS_VIDEO:
        return difference->sound.ms - difference->picture.ms;
    case THOCK_QUANTITY_ROUND_TRIP:
        return difference->sound.ms;
    default: /* past the first key, which moves by sound less picture, the picture is left */
        return difference->picture.ms;
    }
}

static thock_status load_former(const thock_planner *work, thock_profile *from, thock_error *error)
{
    thock_status status = thock_profile_load(work->plan->from, from, error);
    if (status != THOCK_NOT_FOUND)
        return status;
    return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                      "%s is tuned for \"%s\", but that profile has been removed. Say which "
                      "profile the game is tuned for now.",
                      work->game->name, work->plan->from);
}

static thock_status want_shift(thock_planner *work, thock_error *error)
{
    thock_profile from, to;
    thock_difference difference;
    thock_status status = load_former(work, &from, error);
    if (status == THOCK_OK)
        status = thock_profile_load(work->plan->to, &to, error);
    if (status == THOCK_OK)
        status = thock_profile_difference(&from, &to, &difference, &work->plan->notices, error);
    for (size_t i = 0; status == THOCK_OK && i < thock_game_key_count(work->game); i++) {
        const thock_game_key *key = &work->game->keys[i];
        double step_ms = key->sign * later_ms(work, &difference, key->quantity, &from, &to);
        if (step_ms != 0)
            status = thock_want_step(work, i, step_ms, error);
    }
    return status;
}

static void want_remembered(thock_planner *work, const thock_values *remembered)
{
    for (size_t i = 0; i < thock_game_key_count(work->game); i++) {
        double remembered_ms =
            thock_used_ms(work->game, &work->file, &work->game->keys[i], remembered->of[i]);
        if (!isnan(remembered_ms) && remembered_ms != work->plan->present_ms[i])
            work->wants[i] = (thock_want){THOCK_WANT_FORMER, .former = remembered->of[i],
                                          .why = "as it was when you last used this profile"};
    }
}

thock_status thock_want_move(thock_planner *work, thock_memory *memory, const char *to, bool afresh,
                             thock_error *error)
{
    thock_export_plan *plan = work->plan;
    thock_copy_text(plan->to, sizeof plan->to, to);
    plan->moves = true;
    plan->basis = THOCK_BASIS_REMEMBERED;
    if (!plan->from[0])
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "thock does not know which profile %s is tuned for now. Say which.",
                          work->game->name);
    if (strcmp(plan->from, to) == 0)
        return THOCK_OK;
    bool can_shift = thock_game_has_sign(work->game);
    thock_values remembered;
    if (!(afresh && can_shift) && thock_recall(memory, work->game, &work->file, to, &remembered)) {
        want_remembered(work, &remembered);
        return THOCK_OK;
    }
    plan->basis = can_shift ? THOCK_BASIS_SHIFTED : THOCK_BASIS_UNTUNED;
    if (can_shift)
        return want_shift(work, error);
    THOCK_NOTIFY_WITH(&plan->notices, NOTICE_CALIBRATE_IN_GAME, .text = {work->game->name, to});
    return THOCK_OK;
}

#include "calib/games/shift.h"

#include "calib/games/traps.h"
#include "calib/profile/figures.h"

bool thock_removes_reported(const thock_game_file *file, thock_export_plan *plan)
{
    const thock_game_traps *traps = plan->game->traps;
    return plan->game->removes_reported &&
           !(traps && traps->keeps_reported && traps->keeps_reported(file, plan));
}

/* How much more of the sound's delay the game takes out by itself on `to`. */
static double allowed_ms(const thock_game_file *file, thock_export_plan *plan,
                         const thock_difference *difference, const thock_profile *from,
                         const thock_profile *to)
{
    if (!thock_removes_reported(file, plan))
        return 0;
    if (!difference->reported.method)
        THOCK_NOTIFY_WITH(&plan->notices, NOTICE_REPORTED_ASSUMED_SAME,
                          .text = {(from->reported.method ? to : from)->name});
    thock_profile_warn_of_old_reported(from, &plan->notices);
    thock_profile_warn_of_old_reported(to, &plan->notices);
    plan->allowed_ms = difference->reported.ms;
    plan->allowed_margin_ms = difference->reported.margin_ms;
    return plan->allowed_ms;
}

thock_status thock_shift_ms(const thock_game_file *file, thock_export_plan *plan, size_t key,
                            const char *from, const char *to, double *step_ms, thock_error *error)
{
    thock_profile one, other;
    thock_difference difference = {0};
    thock_status status = thock_profile_load(from, &one, error);
    if (status == THOCK_OK)
        status = thock_profile_load(to, &other, error);
    if (status == THOCK_OK)
        status = thock_profile_difference(&one, &other, &difference, &plan->notices, error);
    if (!plan->missing.method)
        plan->missing = difference.missing;
    if (status != THOCK_OK)
        return status;
    double later_ms = difference.sound.ms;
    switch (plan->game->keys[key].quantity) {
    case THOCK_QUANTITY_AUDIO:
        later_ms -= allowed_ms(file, plan, &difference, &one, &other);
        break;
    case THOCK_QUANTITY_AUDIO_MINUS_VIDEO:
        later_ms -= difference.picture.ms;
        break;
    case THOCK_QUANTITY_ROUND_TRIP:
        break;
    default: /* past the first key, which moves by sound less picture, the picture is left */
        later_ms = difference.picture.ms;
    }
    *step_ms = plan->game->keys[key].sign * later_ms;
    return THOCK_OK;
}

/* Which profile a game's present values belong to, where the journal alone cannot say. */
#include "calib/games/switcher.h"

#include "calib/profile/store.h"
#include "calib/support/text.h"

typedef struct {
    thock_profile last;
    thock_name name;
    double later_ms;
} quickest_search;

static void keep_quickest(const thock_profile *profile, const thock_error *problem, void *user)
{
    quickest_search *search = user;
    thock_difference difference;
    if (!problem &&
        thock_profile_difference(&search->last, profile, &difference, NULL, NULL) == THOCK_OK &&
        difference.sound.ms < search->later_ms) {
        search->later_ms = difference.sound.ms;
        search->name = thock_name_of(profile->name);
    }
}

/* A new game was tuned on the output in use, unless it still has its defaults, which suit the
 * quickest output best. */
static thock_name likely_profile(const thock_switcher *work, const thock_planner *planner)
{
    quickest_search search = {.name = work->journal.profile};
    if (!thock_chosen_keys(planner) &&
        thock_profile_load(search.name.text, &search.last, NULL) == THOCK_OK)
        (void)thock_profile_list(keep_quickest, &search, NULL);
    return search.name;
}

/* A first guess replaced these values before thock knew their profile. */
static void claim_unplaced(thock_switcher *work, thock_record *record)
{
    for (size_t i = 0; i < record->count; i++) {
        thock_event *event = &record->events[i];
        if (event->kind == THOCK_SEEN && event->tuned && !event->to.text[0]) {
            event->to = thock_name_of(work->request.from);
            event->batch = work->batch;
        }
    }
}

/* The journal outweighs the player's word, unless the game has been changed since: a command that
 * is repeated with the same `from` must not shift a game twice. */
thock_status thock_settle_profile(thock_switcher *work, thock_planner *planner, thock_error *error)
{
    const thock_switch_request *request = &work->request;
    const char *from = request->from, *known = planner->plan->from;
    thock_switch *result = work->result;
    unsigned keys = thock_keys_with_values(planner);
    if (from && !thock_profile_exists(known))
        return thock_place_game(planner, from, keys, result->is_first ? work->batch : 0, error);
    if (!known[0] && !result->is_first && (request->insists || planner->plan->by_hand)) {
        thock_name likely = likely_profile(work, planner);
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_NEW_GAME,
                          .text = {planner->game->name, likely.text});
        return thock_place_game(planner, likely.text, keys, work->batch, error);
    }
    if (!from || thock_is_same_name(from, known) || thock_is_named(&work->journal.profile, from))
        return THOCK_OK;
    if (result->is_first) {
        claim_unplaced(work, planner->record);
    } else if (request->insists && planner->was_retuned &&
               !thock_is_named(&thock_last_event(planner->record)->from, request->to)) {
        thock_drop_event(planner->record, planner->record->count - 1);
        thock_status status = thock_place_game(planner, from, keys, 0, error);
        thock_event *placed = thock_last_event(planner->record);
        placed->before = placed->after = planner->plan->after;
        return status;
    } else if (request->insists) {
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_FROM_IGNORED, .text = {known, from});
    }
    return THOCK_OK;
}

/* What was tuned on an output with no profile goes under that output's name, or it would spoil the
 * profile that the game was on. A profile that names no output may be for this one. */
void thock_keep_tuning_apart(const thock_switcher *work, thock_planner *planner)
{
    thock_event *seen = thock_last_event(planner->record);
    thock_profile former;
    if (!work->unknown_output || !planner->was_retuned || !seen->from.text[0] ||
        (thock_profile_load(seen->from.text, &former, NULL) == THOCK_OK &&
         (!former.output[0] || thock_output_is_generic(former.output))))
        return;
    seen->to = thock_name_of(work->unknown_output);
    thock_copy_text(planner->plan->from, sizeof planner->plan->from, seen->to.text);
}

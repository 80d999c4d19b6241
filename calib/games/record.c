/* What a file's events add up to: the game's profile, its tuned values, and what can be undone. */
#include "calib/games/journal.h"

#include "calib/support/units.h"

#include <time.h>

/* A player may tune a game to the very value that it has on a profile this close. Further off, a
 * value this close to the one just left means that the game has saved over the switch. */
enum { WIDEST_TUNING_MS = 25 };

thock_event *thock_pending_event(const thock_record *record)
{
    thock_event *last = record->count > 0 ? &record->events[record->count - 1] : NULL;
    return last && last->pending ? last : NULL;
}

thock_event *thock_last_event(const thock_record *record)
{
    size_t count = record->count - (thock_pending_event(record) != NULL);
    return count > 0 ? &record->events[count - 1] : NULL;
}

const char *thock_record_profile(const thock_record *record)
{
    const thock_event *last = thock_last_event(record);
    return last ? last->to.text : "";
}

bool thock_event_counts(const thock_record *record, size_t index, size_t key)
{
    const thock_event *event = &record->events[index];
    if (event->pending || !((event->tuned | event->guessed) >> key & 1))
        return false;
    for (const thock_event *later = event + 1; later < record->events + record->count; later++)
        if (!later->pending && (later->tuned | later->guessed | later->forgets) >> key & 1 &&
            thock_is_named(&later->to, event->to.text))
            return false;
    return true;
}

static bool can_be_undone(const thock_event *event)
{
    return event->kind == THOCK_WRITTEN && event->batch != 0 && !event->pending;
}

thock_event *thock_find_write(const thock_record *record, size_t end, int64_t batch)
{
    while (end-- > 0)
        if (can_be_undone(&record->events[end]) && (!batch || record->events[end].batch == batch))
            return &record->events[end];
    return NULL;
}

/* The batch's writes go. What was written since can no longer be undone, but its tunings stay,
 * unless the undo has just replaced them on the same profile. */
static void take_back(thock_record *record)
{
    bool is_later = false;
    for (size_t i = 0; i + 1 < record->count;) {
        thock_event *event = &record->events[i], *undo = &record->events[record->count - 1];
        if (event->kind == THOCK_WRITTEN && event->batch == undo->batch) {
            thock_drop_event(record, i);
            is_later = true;
            continue;
        }
        if (is_later && event->kind == THOCK_WRITTEN)
            event->batch = 0;
        if (is_later && !thock_event_moves(undo) && thock_is_named(&event->to, undo->to.text))
            undo->tuned |=
                (event->tuned | event->guessed) & thock_respelt_keys(&undo->before, &undo->after);
        i++;
    }
}

void thock_confirm_pending(thock_record *record)
{
    thock_event *pending = thock_pending_event(record);
    if (!pending)
        return;
    pending->pending = false;
    pending->at_s = time(NULL);
    if (pending->kind == THOCK_UNDONE)
        take_back(record);
}

void thock_drop_pending(thock_record *record)
{
    if (thock_pending_event(record))
        thock_drop_event(record, record->count - 1);
}

/* A pending write counts as made if the file is nearer to its new values than to its old ones:
 * thock may have died after writing, or the player may have typed them in. */
static void settle_pending(thock_record *record, const thock_game_file *file,
                           const thock_values *present)
{
    const thock_event *pending = thock_pending_event(record);
    if (!pending)
        return;
    if (thock_values_gap_ms(file, present, &pending->after) <
        thock_values_gap_ms(file, present, &pending->before))
        thock_confirm_pending(record);
    else if (thock_moved_keys(file, present, &pending->before))
        thock_drop_pending(record);
}

/* The move that the game has saved its old values over, or NULL. */
static const thock_event *overwritten_move(const thock_record *record, const thock_game_file *file,
                                           const thock_values *present)
{
    const thock_event *last = thock_last_event(record), *move = last;
    while (move > record->events && !thock_event_moves(move))
        move--;
    bool has_moved = move->from.text[0] && thock_event_moves(move);
    double from_old_ms = thock_values_gap_ms(file, present, &move->before);
    return has_moved && from_old_ms <= WIDEST_TUNING_MS &&
                   thock_values_gap_ms(file, &move->before, &last->after) > WIDEST_TUNING_MS &&
                   from_old_ms < thock_values_gap_ms(file, present, &last->after)
               ? move
               : NULL;
}

thock_status thock_observe(thock_record *record, const thock_game_file *file, bool *changed,
                           thock_error *error)
{
    thock_values present = thock_read_values(file);
    settle_pending(record, file, &present);
    const thock_event *last = thock_last_event(record);
    *changed = last && thock_moved_keys(file, &present, &last->after);
    if (last && !*changed)
        return THOCK_OK;
    thock_event seen = {.before = present, .after = present};
    if (last) {
        const thock_event *move = overwritten_move(record, file, &present);
        seen.at_s = thock_os_modified_ns(file->path.text) / NS_PER_S;
        seen.from = last->to;
        seen.to = move ? move->from : last->to;
        seen.before = last->after;
        seen.tuned = thock_moved_keys(file, &present, move ? &move->before : &last->after);
    }
    /* With no sign nothing is computed, so its values are only of use together. */
    if (seen.tuned && !thock_game_has_sign(file->game))
        seen.tuned = THOCK_ALL_KEYS;
    seen.tuned &= thock_numeric_keys(file, &present);
    thock_drop_pending(record);
    return thock_append_event(record, seen, error);
}

thock_status thock_assign_profile(thock_record *record, const char *profile, unsigned keys,
                                  int64_t batch, thock_error *error)
{
    thock_drop_pending(record);
    const thock_event *last = thock_last_event(record);
    thock_event assigned = {.batch = batch, .to = thock_name_of(profile), .tuned = keys};
    if (last) {
        assigned.at_s = last->at_s;
        assigned.before = assigned.after = last->after;
    }
    return thock_append_event(record, assigned, error);
}

/* The first write takes over what a later one changed besides, so that its undo covers that too. */
static void merge_write(thock_event *first, const thock_event *later)
{
    unsigned keys = thock_respelt_keys(&later->before, &later->after) &
                    ~thock_respelt_keys(&first->before, &first->after);
    for (size_t key = 0; key < THOCK_MAX_GAME_KEYS; key++)
        if (keys >> key & 1 && !((first->tuned | first->guessed) >> key & 1))
            first->after.of[key] = later->after.of[key];
}

void thock_trim_record(thock_record *record)
{
    thock_event *first = NULL;
    for (size_t i = 0; i + THOCK_RECENT_ENTRIES < record->count;) {
        thock_event *event = &record->events[i];
        unsigned counting = 0;
        for (size_t key = 0; key < THOCK_MAX_GAME_KEYS; key++)
            counting |= (unsigned)thock_event_counts(record, i, key) << key;
        event->tuned &= counting;
        event->guessed &= counting;
        if (can_be_undone(event) && first) {
            merge_write(first, event);
            event->batch = 0;
        } else if (can_be_undone(event)) {
            first = event;
        }
        if (counting || event == first)
            i++;
        else
            thock_drop_event(record, i);
    }
}

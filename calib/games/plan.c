/* Opens a game for planning, and turns its keys' targets into a list of changes with notices. */
#include "calib/games/planner.h"

#include "calib/games/locate.h"
#include "calib/games/quirks.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

const thock_export_change *thock_change_of(const thock_export_plan *plan, size_t index)
{
    for (size_t i = 0; i < plan->change_count; i++)
        if (plan->changes[i].index == index)
            return &plan->changes[i];
    return NULL;
}

bool thock_is_step(const thock_export_plan *plan)
{
    return plan->change_count > 0 && plan->changes[0].relative;
}

bool thock_is_idle(const thock_export_plan *plan)
{
    return plan->basis != THOCK_BASIS_UNDO && plan->change_count == 0 && !plan->forgets &&
           strcmp(plan->from, plan->to) == 0;
}

thock_status thock_nothing_to_undo(const char *subject, thock_error *error)
{
    return THOCK_FAIL(error, THOCK_NOT_FOUND,
                      "There is nothing to undo: thock has made no change to %s, or has taken them "
                      "all back.",
                      subject);
}

thock_status thock_begin_plan(const thock_export_request *request, thock_journal *journal,
                              thock_planner *work, thock_export_plan *plan, thock_error *error)
{
    const thock_game *game = request->game;
    const char *given = request->settings_path;
    *plan = (thock_export_plan){.game = game, .given = thock_make_path("%s", given ? given : "")};
    *work = (thock_planner){.game = game, .journal = journal, .plan = plan};
    thock_game_file *file = &work->file;
    thock_status status = request->by_hand || game->kind == THOCK_GAME_TYPE_IN
                              ? thock_open_by_hand(game, file, error)
                              : thock_open_game_file(game, given, file, &plan->notices, error);
    if (status == THOCK_NOT_FOUND)
        THOCK_NOTIFY(&plan->notices, NOTICE_NAME_SETTINGS);
    plan->by_hand = file->by_hand;
    for (size_t i = 0; i < thock_game_key_count(game); i++)
        plan->present_ms[i] = status == THOCK_OK ? thock_present_ms(file, &game->keys[i]) : NAN;
    plan->after = thock_read_values(file);
    if (!plan->by_hand) {
        thock_copy_text(plan->path, sizeof plan->path, file->path.text);
        THOCK_NOTIFY_WITH(&plan->notes, NOTICE_CLOSE_GAME, .text = {game->name});
    }
    if (status == THOCK_OK)
        status = thock_open_record(journal, file, &work->record, error);
    else if (thock_is_file(file->path.text))
        work->record = thock_find_record(journal, game, file->path.text);
    /* A typed-in game that thock was never told of needs no record. */
    if (status == THOCK_OK && (!plan->by_hand || thock_is_file(file->path.text)))
        status = thock_observe(work->record, file, &work->was_retuned, error);
    if (work->record)
        thock_copy_text(plan->from, sizeof plan->from, thock_record_profile(work->record));
    return status;
}

thock_status thock_open_plan(const thock_export_request *request, bool to_write,
                             thock_journal *journal, thock_planner *work, thock_export_plan *plan,
                             thock_error *error)
{
    *plan = (thock_export_plan){.game = request->game, .present_ms = {NAN, NAN, NAN}};
    *work = (thock_planner){.journal = journal};
    thock_status status = thock_open_journal(journal, to_write, error);
    return status == THOCK_OK ? thock_begin_plan(request, journal, work, plan, error) : status;
}

void thock_close_plan(thock_planner *work)
{
    thock_close_game_file(&work->file);
    thock_close_journal(work->journal);
}

thock_status thock_assign_game(thock_planner *work, const char *profile, unsigned keys,
                               int64_t batch, thock_error *error)
{
    thock_copy_text(work->plan->from, sizeof work->plan->from, profile);
    return thock_assign_profile(work->record, profile, keys, batch, error);
}

unsigned thock_chosen_keys(const thock_planner *work)
{
    const thock_values *present = &work->plan->after;
    return thock_numeric_keys(&work->file, present) &
           thock_moved_keys(&work->file, present, &(thock_values){0});
}

static const char *key_name(const thock_planner *work, size_t index)
{
    const thock_game_key *key = &work->game->keys[index];
    return work->file.by_hand ? key->label : key->name;
}

static void keep_key(const thock_planner *work, size_t index, bool already_right,
                     const char *detail)
{
    thock_kept_key *kept = &work->plan->kept[work->plan->kept_count++];
    *kept = (thock_kept_key){.key = key_name(work, index), .already_right = already_right};
    thock_print_to(kept->reason, sizeof kept->reason,
                   already_right ? "It is %s already." : "The profile lacks %s.", detail);
}

static void warn_about_entry(const thock_planner *work, const char *key)
{
    const thock_entry *entry = thock_settings_find(&work->file.settings, work->game->section, key);
    if (entry && entry->comment.end > entry->comment.start)
        THOCK_NOTIFY_WITH(&work->plan->notices, NOTICE_COMMENT_AFTER_VALUE, .text = {key});
    if (!entry && !work->file.by_hand && !work->game->omits_defaults && !work->file.beneath.text)
        THOCK_NOTIFY_WITH(&work->plan->notices, NOTICE_KEY_ADDED, .text = {key, work->game->name});
}

/* A former value that is no plain number is shown as the game reads it. */
static void spell_former(const thock_planner *work, const thock_game_key *key,
                         const thock_value *former, thock_export_change *change)
{
    change->new_ms = thock_used_ms(&work->file, key, *former);
    bool plain = former->text[0] && !isnan(change->new_ms) &&
                 !former->text[strspn(former->text, "+-.0123456789")];
    thock_number_text used =
        thock_value_text(isnan(change->new_ms) ? key->default_ms : change->new_ms, key->form);
    thock_copy_text(change->new_text, sizeof change->new_text, plain ? former->text : used.text);
}

static void spell_number(const thock_game_key *key, const thock_target *target,
                         thock_export_change *change)
{
    thock_number_text number = thock_value_text(target->ms, key->form);
    change->new_ms = thock_value_ms(number.text, key->form);
    change->relative = target->kind == THOCK_TARGET_STEP;
    thock_print_to(change->new_text, sizeof change->new_text, "%s%s",
                   change->relative && change->new_ms > 0 ? "+" : "", number.text);
    if (key->sign != 0)
        thock_append_to(change->meaning, sizeof change->meaning, "; in %s, late is %s",
                        key->form == THOCK_FORM_SECONDS ? "seconds" : "ms",
                        key->sign > 0 ? "positive" : "negative");
}

static void list_change(const thock_planner *work, size_t index)
{
    thock_export_plan *plan = work->plan;
    const thock_game_key *key = &work->game->keys[index];
    const thock_target *target = &work->targets[index];
    thock_value old = thock_read_value(&work->file, key);
    thock_export_change change = {.index = index,
                                  .key = key_name(work, index),
                                  .old_ms = plan->present_ms[index],
                                  .has_old = old.present};
    thock_copy_text(change.old_text, sizeof change.old_text, old.text);
    thock_copy_text(change.meaning, sizeof change.meaning, target->why);
    if (target->kind == THOCK_TARGET_FORMER) {
        spell_former(work, key, &target->former, &change);
        if (!thock_same_value(&old, &target->former))
            plan->changes[plan->change_count++] = change;
        return;
    }
    spell_number(key, target, &change);
    warn_about_entry(work, key->name);
    if (old.text[0] && thock_value_ms(old.text, key->form) == change.new_ms &&
        thock_used_ms(&work->file, key, old) == change.new_ms) {
        keep_key(work, index, true, old.text);
        plan->after.of[index] = old;
    } else if (!change.relative || change.new_ms != 0) {
        plan->changes[plan->change_count++] = change;
    }
}

static void set_values_after(const thock_planner *work)
{
    for (size_t i = 0; i < thock_game_key_count(work->game); i++) {
        const thock_target *target = &work->targets[i];
        thock_value *after = &work->plan->after.of[i];
        if (target->kind == THOCK_TARGET_FORMER)
            *after = target->former;
        if (target->kind == THOCK_TARGET_NUMBER) {
            after->present = true;
            thock_copy_text(after->text, sizeof after->text,
                            thock_value_text(target->ms, work->game->keys[i].form).text);
        }
    }
}

static void warn_of_replacing(const thock_planner *work)
{
    thock_export_plan *plan = work->plan;
    for (size_t i = 0; i < plan->change_count; i++) {
        const thock_export_change *change = &plan->changes[i];
        const thock_game_key *key = &work->game->keys[change->index];
        if (fabs(change->old_ms - key->default_ms) > 0)
            THOCK_NOTIFY_WITH(&plan->notices, NOTICE_REPLACES_OWN_VALUE, .number = {change->old_ms},
                              .text = {key->label});
    }
}

static void add_notes(const thock_planner *work)
{
    const thock_game *game = work->game;
    thock_export_plan *plan = work->plan;
    bool guessed = plan->basis == THOCK_BASIS_FIRST_GUESS;
    if (guessed)
        warn_of_replacing(work);
    if (game->doubt && (guessed || plan->basis == THOCK_BASIS_SHIFTED || plan->by_hand))
        THOCK_NOTIFY_WITH(&plan->notes, NOTICE_GAME_DOUBT, .text = {game->doubt});
    if (game->advice)
        THOCK_NOTIFY_WITH(&plan->notes, NOTICE_GAME_ADVICE, .text = {game->advice});
    if (work->file.settings.encoding != THOCK_UTF8)
        THOCK_NOTIFY(&plan->notices, NOTICE_UTF16);
    if (game->quirks && game->quirks->review)
        game->quirks->review(&work->file, plan);
}

thock_status thock_finish_plan(thock_planner *work, thock_error *error)
{
    thock_export_plan *plan = work->plan;
    size_t key_count = thock_game_key_count(work->game);
    set_values_after(work);
    for (size_t i = 0; i < key_count; i++) {
        thock_target *target = &work->targets[i];
        if (target->kind != THOCK_TARGET_NUMBER)
            continue;
        thock_status status = thock_fit_to_range(work->game, &work->game->keys[i], &target->ms,
                                                 &plan->notices, error);
        if (status != THOCK_OK)
            return status;
    }
    set_values_after(work);
    for (size_t i = 0; i < key_count; i++) {
        if (work->targets[i].kind == THOCK_TARGET_MISSING)
            keep_key(work, i, false, work->targets[i].why);
        else if (work->targets[i].kind != THOCK_TARGET_NOTHING)
            list_change(work, i);
    }
    if (plan->basis != THOCK_BASIS_UNDO)
        add_notes(work);
    if (!plan->by_hand && plan->change_count > 0 && thock_game_is_running(work->game))
        THOCK_NOTIFY_WITH(&plan->notices, NOTICE_GAME_RUNNING, .text = {work->game->name});
    return THOCK_OK;
}

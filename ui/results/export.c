#include "ui/results/export.h"

#include "calib/support/number.h"
#include "measure/figure/rounding.h"
#include "ui/cli/outcome.h"
#include "ui/notices/notices.h"

#include <math.h>

enum { KEY_INDENT = 2, DETAIL_INDENT = 6 };

static void describe_figure(prose *words, const char *subject, const thock_figure *figure,
                            bool is_offset)
{
    if (figure->method == THOCK_METHOD_NONE)
        return;
    double ms = fabs(figure->ms);
    const char *direction = figure->ms < 0 ? " early" : " late";
    say(words, "%s%s %s ms%s.", words->text[0] ? " " : "", subject,
        figure->margin_ms > 0 ? figure_with_uncertainty(ms, figure->margin_ms).text
                              : thock_short_number(ms).text,
        is_offset ? direction : "");
}

static bool uses_round_trip(const thock_game *game)
{
    for (size_t i = 0; i < thock_game_key_count(game); i++)
        if (game->keys[i].quantity == THOCK_QUANTITY_ROUND_TRIP ||
            game->keys[i].quantity == THOCK_QUANTITY_ROUND_TRIP_PAST_FIRST_KEY)
            return true;
    return false;
}

static prose describe(const thock_export_plan *plan, const thock_export_request *request)
{
    const thock_profile *profile = request->profile;
    prose words = {""};
    if (plan->basis == THOCK_BASIS_UNDO)
        return (prose){"The last change is taken back."};
    if (request->typed[thock_game_judging_key(plan->game)].given)
        return (prose){"You chose the value yourself."};
    if (!profile)
        return prose_of("Your hits average %s ms %s.",
                        thock_short_number(fabs(request->played_late_ms)).text,
                        request->played_late_ms < 0 ? "early" : "late");
    /* Taps hold the player's habit, and sound itself is never early. */
    bool of_taps = profile->audio.method == THOCK_METHOD_TAPS || profile->audio.ms < 0;
    describe_figure(&words, of_taps ? "Your taps to the sound are" : "Sound is", &profile->audio,
                    true);
    of_taps = profile->video.method == THOCK_METHOD_TAPS || profile->video.ms < 0;
    describe_figure(&words, of_taps ? "Your taps to the picture are" : "The picture is",
                    &profile->video, true);
    if (uses_round_trip(plan->game))
        describe_figure(&words, "The round trip takes", &profile->round_trip, false);
    return words;
}

prose export_change_words(const thock_export_change *change, bool by_hand)
{
    if (change->relative || (by_hand && !change->has_old))
        return prose_of("%s: %s%s", change->key, change->relative ? "change it by " : "",
                        change->new_text);
    const char *old_text = change->old_text[0] ? change->old_text : "(empty)";
    return prose_of("%s: %s → %s", change->key, change->has_old ? old_text : "(absent)",
                    isnan(change->new_ms) && by_hand ? "(unknown)" : change->new_text);
}

void export_print_change(const thock_export_change *change, bool by_hand)
{
    cli_paragraph(KEY_INDENT, "%s", export_change_words(change, by_hand).text);
}

static void print_keys(const thock_export_plan *plan, bool details)
{
    if (plan->path[0])
        cli_print("%s: %s\n", plan->game->name, plan->path);
    else if (plan->change_count + plan->kept_count > 0)
        cli_paragraph(0, "In %s, go to %s, and set:", plan->game->name, plan->game->menu);
    for (size_t i = 0; i < plan->change_count; i++) {
        export_print_change(&plan->changes[i], plan->by_hand);
        if (plan->basis != THOCK_BASIS_UNDO)
            cli_paragraph(DETAIL_INDENT, "%s", plan->changes[i].meaning);
    }
    for (size_t i = 0; i < plan->kept_count; i++)
        if (details || !plan->kept[i].already_right)
            cli_paragraph(KEY_INDENT, "%s: left alone. %s", plan->kept[i].key,
                          plan->kept[i].reason);
}

static void print_outcome(const thock_export_plan *plan, export_action action)
{
    if (plan->basis == THOCK_BASIS_FIRST_GUESS && plan->change_count > 0)
        cli_paragraph(0, "This is a first guess. If your hits average late or early, correct it "
                         "with --played-late-ms or --played-early-ms.");
    if (action == EXPORT_UNDO || (plan->by_hand && action == EXPORT_PREVIEW))
        return;
    if (plan->by_hand && plan->written)
        cli_print("thock has noted this value. Type it into the game too.\n");
    else if (plan->written)
        cli_print("Written.%s\n", plan->change_count > 0 ? " --undo takes it back." : "");
    else if (action == EXPORT_PREVIEW && plan->change_count > 0)
        cli_print("Nothing is written yet. Close the game, and add --write.\n");
    else
        cli_print("There is nothing to change.\n");
}

void export_print(const thock_export_plan *plan, const thock_export_request *request,
                  export_action action, bool details)
{
    if (plan->game->kind == THOCK_GAME_ENGINE && action == EXPORT_PREVIEW) {
        cli_print("%s", plan->content);
        return;
    }
    cli_paragraph(0, "%s%s%s", request->profile ? request->profile->name : "",
                  request->profile ? ": " : "", describe(plan, request).text);
    print_keys(plan, details);
    /* With no sign, the note is all the answer that there is. */
    bool shows_notes = details || thock_has_notice(&plan->notes, NOTICE_SIGN_UNKNOWN);
    for (size_t i = 0; shows_notes && i < notices_shown(&plan->notes); i++)
        cli_labelled("-", KEY_INDENT, "%s",
                     notice_shown(&plan->notes, i, NOTICE_FOR_TERMINAL).text);
    print_outcome(plan, action);
}

#define CHANGE_ROWS(X)                                                                 \
    X(key, TEXT, change->key, NULL)                                                    \
    X(old, TEXT, change->has_old ? change->old_text : NULL, NULL)                      \
    X(new, TEXT, change->new_text, NULL)                                               \
    X(relative, FLAG, change->relative, NULL)                                          \
    X(unit, TEXT, row->form == THOCK_FORM_SECONDS ? "s" : "ms", NULL)                  \
    X(late_is, TEXT, row->sign > 0 ? "positive" : row->sign ? "negative" : NULL, NULL) \
    X(meaning, TEXT, change->meaning, NULL)
DECLARE_FIELDS(OFFSET_CHANGE, CHANGE_ROWS);
DEFINE_PRIVATE_FIELDS(OFFSET_CHANGE, CHANGE_ROWS,
                      change_json(const thock_export_change *change, const thock_game_key *row))

json_t *export_changes_json(const thock_export_plan *plan)
{
    json_t *changes = json_array();
    for (size_t i = 0; i < plan->change_count; i++)
        json_array_append_new(
            changes, change_json(&plan->changes[i], &plan->game->keys[plan->changes[i].index]));
    return changes;
}

#define KEPT_KEY_ROWS(X) X(key, TEXT, kept->key, NULL) X(reason, TEXT, kept->reason, NULL)
DECLARE_FIELDS(KEPT_KEY, KEPT_KEY_ROWS);
DEFINE_PRIVATE_FIELDS(KEPT_KEY, KEPT_KEY_ROWS, kept_json(const thock_kept_key *kept))

#define PROFILE_MS(figure) \
    (request->profile && request->profile->figure.method ? request->profile->figure.ms : NAN)
#define EXPORT_ROWS(X)                                                       \
    X(game, TEXT, plan->game->id, NULL)                                      \
    X(name, TEXT, plan->game->name, NULL)                                    \
    X(verdict, TEXT, describe(plan, request).text, NULL)                     \
    X(profile, TEXT, request->profile ? request->profile->name : NULL, NULL) \
    X(audio_ms, NUMBER, PROFILE_MS(audio), NULL, UNIT_MS)                    \
    X(video_ms, NUMBER, PROFILE_MS(video), NULL, UNIT_MS)                    \
    X(reported_ms, NUMBER, PROFILE_MS(reported), NULL, UNIT_MS)              \
    X(file, TEXT, text_or_null(plan->path), NULL)                            \
    X(menu, TEXT, plan->by_hand ? plan->game->menu : NULL, NULL)             \
    X(first_guess, FLAG, plan->basis == THOCK_BASIS_FIRST_GUESS, NULL)       \
    X(changes, OBJECT, export_changes_json(plan), NULL)                      \
    X(left_alone, LIST, (plan->kept_count, kept_json(&plan->kept[i])), NULL) \
    X(content, TEXT, text_or_null(plan->content), NULL)                      \
    X(written, FLAG, plan->written, NULL)                                    \
    X(backup, TEXT, NULL, NULL)                                              \
    X(notes, OBJECT, notices_json(&plan->notes), NULL)                       \
    X(source, TEXT, plan->game->source, NULL)
DECLARE_FIELDS(EXPORT, EXPORT_ROWS);
DEFINE_FIELDS(EXPORT, EXPORT_ROWS,
              export_json(const thock_export_plan *plan, const thock_export_request *request))

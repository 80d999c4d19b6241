#include "ui/results/export.h"

#include "calib/support/array.h"
#include "calib/support/text.h"
#include "measure/figure/rounding.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"
#include "ui/notices/notices.h"

#include <math.h>

enum { KEY_INDENT = 2, DETAIL_INDENT = 6, MS_DECIMALS = 3 };

static const struct {
    const char *code, *heading;
} KINDS[] = {
    [THOCK_GAME_FILE] = {"file", "Games whose settings file thock edits"},
    [THOCK_GAME_TYPE_IN] = {"type_in", "Games into which you type the value"},
    [THOCK_GAME_ENGINE] = {"engine", "Files for game makers"},
};

typedef struct {
    char text[512];
} verdict;

static void describe_figure(verdict *words, const char *subject, const thock_figure *figure,
                            bool is_offset)
{
    if (figure->method == THOCK_METHOD_NONE)
        return;
    double ms = fabs(figure->ms);
    thock_append_to(words->text, sizeof words->text, "%s%s %s ms%s.", words->text[0] ? " " : "",
                    subject,
                    figure->margin_ms > 0 ? figure_with_uncertainty(ms, figure->margin_ms).text
                                          : thock_short_number(ms).text,
                    !is_offset       ? ""
                    : figure->ms < 0 ? " early"
                                     : " late");
}

static bool uses_round_trip(const thock_game *game)
{
    for (size_t i = 0; i < thock_game_key_count(game); i++)
        if (game->keys[i].quantity == THOCK_QUANTITY_ROUND_TRIP ||
            game->keys[i].quantity == THOCK_QUANTITY_ROUND_TRIP_PAST_FIRST_KEY)
            return true;
    return false;
}

static verdict describe(const thock_export_plan *plan, const thock_export_request *request)
{
    const thock_profile *profile = request->profile;
    verdict words = {""};
    if (plan->basis == THOCK_BASIS_UNDO)
        return (verdict){"The last change is taken back."};
    if (request->typed[thock_game_judging_key(plan->game)].given)
        return (verdict){"You chose the value yourself."};
    if (!profile) {
        thock_print_to(words.text, sizeof words.text, "Your hits average %s ms %s.",
                       thock_short_number(fabs(request->played_late_ms)).text,
                       request->played_late_ms < 0 ? "early" : "late");
        return words;
    }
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

void export_print_change(const thock_export_change *change, bool by_hand)
{
    if (change->relative)
        cli_print("%*s%s: change it by %s\n", KEY_INDENT, "", change->key, change->new_text);
    else if (by_hand && !change->has_old)
        cli_print("%*s%s: %s\n", KEY_INDENT, "", change->key, change->new_text);
    else
        cli_print("%*s%s: %s \xe2\x86\x92 %s\n", KEY_INDENT, "", change->key,
                  !change->has_old      ? "(absent)"
                  : change->old_text[0] ? change->old_text
                                        : "(empty)",
                  isnan(change->new_ms) && by_hand ? "(unknown)" : change->new_text);
}

static void print_keys(const thock_export_plan *plan)
{
    if (plan->path[0])
        cli_print("\n%s: %s\n", plan->game->name, plan->path);
    else if (plan->change_count + plan->kept_count > 0)
        cli_paragraph(0, "\nIn %s, go to %s, and set:", plan->game->name, plan->game->menu);
    for (size_t i = 0; i < plan->change_count; i++) {
        export_print_change(&plan->changes[i], plan->by_hand);
        cli_paragraph(DETAIL_INDENT, "%s", plan->changes[i].meaning);
    }
    for (size_t i = 0; i < plan->kept_count; i++) {
        cli_print("%*s%s: left alone\n", KEY_INDENT, "", plan->kept[i].key);
        cli_paragraph(DETAIL_INDENT, "%s", plan->kept[i].reason);
    }
}

static void print_outcome(const thock_export_plan *plan, export_action action)
{
    bool corrects = plan->basis == THOCK_BASIS_FIRST_GUESS && plan->change_count > 0;
    if (corrects)
        cli_print("\nTo correct it after a song: thock export %s --played-late-ms MS\n",
                  plan->game->id);
    if (action == EXPORT_UNDO || (plan->by_hand && action == EXPORT_PREVIEW))
        return;
    if (plan->by_hand && plan->written)
        cli_print("\nthock has noted this value. Type it into the game too.\n");
    else if (plan->written)
        cli_print("\nWritten.%s\n", plan->change_count > 0 ? " --undo takes it back." : "");
    else if (action == EXPORT_PREVIEW && plan->change_count > 0)
        cli_print("\nNothing is written yet. Add --write to apply this.\n");
    else
        cli_print("\nThere is nothing to change.\n");
}

void export_print(const thock_export_plan *plan, const thock_export_request *request,
                  export_action action)
{
    if (plan->game->kind == THOCK_GAME_ENGINE && action == EXPORT_PREVIEW) {
        cli_print("%s", plan->content);
        return;
    }
    if (request->profile)
        cli_paragraph(0, "Profile \"%s\": %s", request->profile->name,
                      describe(plan, request).text);
    else
        cli_paragraph(0, "%s", describe(plan, request).text);
    print_keys(plan);
    for (size_t i = 0; i < notices_shown(&plan->notes); i++) {
        cli_print("%s", i == 0 ? "\n" : "");
        cli_labelled("-", KEY_INDENT, "%s",
                     notice_shown(&plan->notes, i, NOTICE_FOR_TERMINAL).text);
    }
    print_outcome(plan, action);
}

static json_t *text_or_null(const char *text)
{
    return json_text(text && text[0] ? text : NULL);
}

static json_t *figure_json(const thock_figure *figure)
{
    return json_number(figure->method != THOCK_METHOD_NONE ? figure->ms : NAN, MS_DECIMALS);
}

static json_t *change_json(const thock_export_change *change, const thock_game_key *key)
{
    return json_pack("{s:s, s:o, s:s, s:b, s:s, s:s?, s:o}", "key", change->key, "old",
                     json_text(change->has_old ? change->old_text : NULL), "new", change->new_text,
                     "relative", change->relative, "unit",
                     key->form == THOCK_FORM_SECONDS ? "s" : "ms", "late_is",
                     key->sign > 0   ? "positive"
                     : key->sign < 0 ? "negative"
                                     : NULL,
                     "meaning", json_text(change->meaning));
}

json_t *export_changes_json(const thock_export_plan *plan)
{
    json_t *changes = json_array();
    for (size_t i = 0; i < plan->change_count; i++)
        json_array_append_new(
            changes, change_json(&plan->changes[i], &plan->game->keys[plan->changes[i].index]));
    return changes;
}

json_t *export_json(const thock_export_plan *plan, const thock_export_request *request)
{
    json_t *kept = json_array(), *notes = json_array();
    for (size_t i = 0; i < plan->kept_count; i++)
        json_array_append_new(kept, json_pack("{s:s, s:s}", "key", plan->kept[i].key, "reason",
                                              plan->kept[i].reason));
    for (size_t i = 0; i < notices_shown(&plan->notes); i++)
        json_array_append_new(
            notes, json_pack("{s:s, s:o}", "code",
                             notice_shown(&plan->notes, i, NOTICE_FOR_TERMINAL).code, "message",
                             json_text(notice_shown(&plan->notes, i, NOTICE_FOR_TERMINAL).text)));

    static const thock_profile none = {0};
    const thock_profile *profile = request->profile ? request->profile : &none;
    const struct {
        const char *name;
        json_t *value;
    } fields[] = {
        {"game", json_text(plan->game->id)},
        {"name", json_text(plan->game->name)},
        {"verdict", json_text(describe(plan, request).text)},
        {"profile", text_or_null(profile->name)},
        {"audio_ms", figure_json(&profile->audio)},
        {"video_ms", figure_json(&profile->video)},
        {"reported_ms", figure_json(&profile->reported)},
        {"file", text_or_null(plan->path)},
        {"menu", json_text(plan->by_hand ? plan->game->menu : NULL)},
        {"first_guess", json_boolean(plan->basis == THOCK_BASIS_FIRST_GUESS)},
        {"changes", export_changes_json(plan)},
        {"left_alone", kept},
        {"content", text_or_null(plan->content)},
        {"written", json_boolean(plan->written)},
        {"backup", json_null()},
        {"notes", notes},
        {"source", json_text(plan->game->source)},
    };
    json_t *result = json_object();
    for (size_t i = 0; i < THOCK_COUNT(fields); i++)
        json_object_set_new(result, fields[i].name, fields[i].value);
    return result;
}

json_t *export_place_json(const thock_game *game, const char *place)
{
    return json_pack("{s:s, s:s, s:o}", "game", game->id, "name", game->name, "place",
                     json_text(place));
}

void export_print_games(void)
{
    for (size_t i = 0; i < thock_game_count(); i++) {
        const thock_game *game = thock_game_at(i);
        if (i == 0 || game->kind != thock_game_at(i - 1)->kind)
            cli_print("%s%s:\n", i > 0 ? "\n" : "", KINDS[game->kind].heading);
        thock_path path;
        if (thock_game_find_settings(game, NULL, &path))
            cli_print("  %-12s%-20sfound: %s\n", game->id, game->name, path.text);
        else
            cli_print("  %-12s%s\n", game->id, game->name);
    }
}

json_t *export_games_json(void)
{
    json_t *games = json_array();
    for (size_t i = 0; i < thock_game_count(); i++) {
        const thock_game *game = thock_game_at(i);
        thock_path path;
        bool found = thock_game_find_settings(game, NULL, &path);
        json_array_append_new(games, json_pack("{s:s, s:s, s:s, s:o, s:s?}", "id", game->id, "name",
                                               game->name, "kind", KINDS[game->kind].code, "file",
                                               json_text(found ? path.text : NULL), "source",
                                               game->source));
    }
    return json_pack("{s:o}", "games", games);
}

#include "ui/results/use.h"

#include "calib/support/text.h"
#include "measure/figure/rounding.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"
#include "ui/results/export.h"

#include <math.h>
#include <string.h>

enum { INDENT = 2, MS_DECIMALS = 3 };

static figure_text size_of(thock_figure figure)
{
    if (figure.margin_ms > 0)
        return figure_to_decimals(fabs(figure.ms), figure.margin_ms, 0);
    figure_text typed;
    thock_copy_text(typed.text, sizeof typed.text, thock_short_number(fabs(figure.ms)).text);
    return typed;
}

static const char *source_of(thock_method method)
{
    return method == THOCK_METHOD_MANUAL ? "going by the figures that you typed"
           : method == THOCK_METHOD_TAPS ? "going by your taps"
                                         : "as the microphone heard it";
}

use_words use_difference_words(const thock_difference *difference, const char *from, const char *to)
{
    use_words words = {""};
    thock_figure sound = difference->sound, picture = difference->picture;
    if (sound.method != THOCK_METHOD_NONE)
        thock_print_to(words.text, sizeof words.text,
                       "Sound comes %s ms %s on “%s” than on “%s”, %s.", size_of(sound).text,
                       sound.ms < 0 ? "sooner" : "later", to, from, source_of(sound.method));
    if (picture.method != THOCK_METHOD_NONE)
        thock_append_to(words.text, sizeof words.text, " The picture comes %s ms %s.",
                        size_of(picture).text, picture.ms < 0 ? "sooner" : "later");
    return words;
}

static bool follows(const thock_switched_game *game)
{
    return game->problem.status == THOCK_OK;
}

static const char *basis_words(const thock_export_plan *plan)
{
    if (strcmp(plan->from, plan->to) == 0)
        return "already on this profile";
    return plan->basis == THOCK_BASIS_SHIFTED   ? "shifted by the difference"
           : plan->basis == THOCK_BASIS_UNTUNED ? "left as it is"
                                                : "as you had it on this profile";
}

static void print_game(const thock_switched_game *game)
{
    const thock_export_plan *plan = &game->plan;
    if (!follows(game)) {
        cli_print("\n%s: not switched\n", plan->game->name);
        cli_paragraph(INDENT, "%s", game->problem.message);
        return;
    }
    cli_print("\n%s: %s\n", plan->game->name, basis_words(plan));
    if (plan->by_hand && plan->change_count > 0)
        cli_paragraph(INDENT, "Type this yourself, under %s.", plan->game->menu);
    for (size_t i = 0; i < plan->change_count; i++)
        export_print_change(&plan->changes[i], plan->by_hand);
    if (plan->basis == THOCK_BASIS_SHIFTED && plan->game->doubt)
        cli_paragraph(INDENT, "%s", plan->game->doubt);
}

static void print_steps(const thock_switch *result)
{
    const char *heading = "\nIf you play one of these, change its setting yourself:\n";
    for (size_t i = 0; i < result->game_count; i++) {
        const thock_export_plan *plan = &result->games[i].plan;
        if (!thock_is_step(plan))
            continue;
        cli_print("%s%*s%s: change %s by %s\n", heading, INDENT, "", plan->game->name,
                  plan->changes[0].key, plan->changes[0].new_text);
        heading = "";
    }
}

static void print_outcome(const thock_switch *result, size_t known_count)
{
    if (known_count == 0 && !result->undone)
        cli_paragraph(0, "\nNo game's settings were found. If a game is kept in another folder, "
                         "name that with `thock export GAME --config FOLDER --remember`.");
    if (!result->written)
        cli_print("\nNothing is written yet. Add --write to apply this.\n");
    else if (result->problem_count > 0)
        cli_paragraph(0, "\n%zu of %zu games could not follow. Run this again once that is fixed.",
                      result->problem_count, known_count);
    else if (result->undone)
        cli_print("\nThe switch is taken back.\n");
    else
        cli_paragraph(0, "\nYour games are on “%s”. `thock use --undo` takes the last switch back.",
                      result->to);
}

void use_print(const thock_switch *result)
{
    use_words difference = use_difference_words(&result->difference, result->from, result->to);
    if (difference.text[0])
        cli_paragraph(0, "%s", difference.text);
    else
        cli_paragraph(0, "%s “%s”.", result->undone ? "Going back to" : "Switching to", result->to);
    size_t known_count = 0;
    for (size_t i = 0; i < result->game_count; i++) {
        if (thock_is_step(&result->games[i].plan))
            continue;
        print_game(&result->games[i]);
        known_count++;
    }
    print_steps(result);
    print_outcome(result, known_count);
}

static json_t *difference_json(thock_figure figure)
{
    if (figure.method == THOCK_METHOD_NONE)
        return json_null();
    double margin_ms =
        figure.margin_ms > 0 ? figure_rounded_up_to(figure.margin_ms, MS_DECIMALS) : NAN;
    return json_pack("{s:o, s:o, s:s}", "ms", json_number(figure.ms, MS_DECIMALS), "margin_ms",
                     json_number(margin_ms, MS_DECIMALS), "method",
                     thock_method_name(figure.method));
}

static json_t *game_json(const thock_switched_game *game)
{
    const thock_export_plan *plan = &game->plan;
    const char *basis = plan->basis == THOCK_BASIS_SHIFTED ? "shifted"
                        : plan->basis == THOCK_BASIS_REMEMBERED || plan->basis == THOCK_BASIS_UNDO
                            ? "remembered"
                            : NULL;
    return json_pack("{s:s, s:s, s:o, s:s?, s:o, s:s?, s:o, s:o, s:s?}", "game", plan->game->id,
                     "name", plan->game->name, "file", json_text(plan->by_hand ? NULL : plan->path),
                     "menu", plan->by_hand ? plan->game->menu : NULL, "from",
                     json_text(plan->from[0] ? plan->from : NULL), "basis", basis, "changes",
                     follows(game) ? export_changes_json(plan) : json_array(), "problem",
                     json_text(follows(game) ? NULL : game->problem.message), "problem_code",
                     follows(game) ? NULL : thock_status_code(game->problem.status));
}

json_t *use_json(const thock_switch *result)
{
    json_t *games = json_array();
    for (size_t i = 0; i < result->game_count; i++)
        json_array_append_new(games, game_json(&result->games[i]));
    use_words verdict = use_difference_words(&result->difference, result->from, result->to);
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:b}", "verdict",
                     json_text(verdict.text[0] ? verdict.text : NULL), "profile",
                     json_text(result->to), "from", json_text(result->from), "sound_difference",
                     difference_json(result->difference.sound), "picture_difference",
                     difference_json(result->difference.picture), "games", games, "written",
                     result->written);
}

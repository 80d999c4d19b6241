#include "ui/results/export.h"

#include "calib/support/number.h"
#include "measure/figure/rounding.h"
#include "ui/cli/terminal.h"

#include <math.h>
#include <string.h>

enum { NAME_COLUMNS = 22 };

static prose size_of(double ms, double margin_ms)
{
    return prose_of("%s", margin_ms > 0 ? figure_to_decimals(fabs(ms), margin_ms, 0).text
                                        : thock_short_number(fabs(ms)).text);
}

static prose heading_of(const thock_switch *result)
{
    prose words = {""};
    thock_figure sound = result->difference.sound, picture = result->difference.picture;
    if (thock_has_notice(&result->notices, NOTICE_FROM_IGNORED))
        return words; /* the games do not move by that difference */
    if (sound.method)
        words = prose_of("Sound comes %s ms %s on “%s” than on “%s”.",
                         size_of(sound.ms, sound.margin_ms).text, sound.ms < 0 ? "sooner" : "later",
                         result->to, result->from);
    if (picture.method)
        say(&words, " The picture comes %s ms %s.", size_of(picture.ms, picture.margin_ms).text,
            picture.ms < 0 ? "sooner" : "later");
    return words;
}

/* Why the game does not simply move by the heading; "" if it does. */
static prose reason_of(const thock_export_plan *plan, const thock_switch *result)
{
    prose words = {""};
    if (plan->basis == THOCK_BASIS_REMEMBERED)
        words = prose_of("as you tuned it");
    if (plan->basis != THOCK_BASIS_SHIFTED)
        return words;
    if (strcmp(plan->start, result->from) != 0)
        words = prose_of("from your tuning on “%s”", plan->start);
    if (fabs(plan->allowed_ms) >= 1)
        say(&words, "%sthe game itself allows for %s ms %s", words.text[0] ? "; " : "",
            size_of(plan->allowed_ms, plan->allowed_margin_ms).text,
            plan->allowed_ms < 0 ? "less" : "more");
    return words;
}

static void print_game(const thock_switched_game *game, const thock_switch *result, bool details)
{
    const thock_export_plan *plan = &game->plan;
    const char *label = plan->game->name;
    if (game->problem.status != THOCK_OK || plan->change_count == 0) {
        cli_labelled(label, NAME_COLUMNS, "%s",
                     game->problem.status ? game->problem.message : "no change");
        return;
    }
    for (size_t i = 0; i < plan->change_count; i++, label = "") {
        cli_labelled(label, NAME_COLUMNS, "%s",
                     export_change_words(&plan->changes[i], plan->by_hand).text);
        if (details)
            cli_paragraph(NAME_COLUMNS, "%s", plan->changes[i].meaning);
    }
    prose reason = reason_of(plan, result);
    if (reason.text[0] && !(details && plan->basis == THOCK_BASIS_REMEMBERED))
        cli_paragraph(NAME_COLUMNS, "(%s)", reason.text);
    if (plan->by_hand)
        cli_paragraph(NAME_COLUMNS, "Type this under %s.", plan->game->menu);
    if (details && plan->basis == THOCK_BASIS_SHIFTED && plan->game->doubt)
        cli_paragraph(NAME_COLUMNS, "%s", plan->game->doubt);
}

void use_print(const thock_switch *result, bool details)
{
    prose heading = heading_of(result);
    if (heading.text[0] && !result->undone)
        cli_paragraph(0, "%s", heading.text);
    if (details && result->difference.through[0])
        cli_paragraph(0, "The two are compared through “%s”.", result->difference.through);
    size_t known_count = 0;
    for (size_t i = 0; i < result->game_count; i++) {
        bool is_step = thock_is_step(&result->games[i].plan);
        if (details || !is_step)
            print_game(&result->games[i], result, details);
        known_count += !is_step;
    }
    if (!details && known_count < result->game_count)
        cli_labelled("Other games", NAME_COLUMNS, "--details says what to type");
    if (known_count == 0 && !result->undone)
        cli_paragraph(0, "No game's settings were found. Name a game's folder with `thock export "
                         "GAME --config FOLDER --remember`.");
    if (!result->written)
        cli_print("Nothing is written yet. Add --write to apply this.\n");
    else if (result->problem_count > 0)
        cli_paragraph(0, "%zu of %zu games stayed as they were.", result->problem_count,
                      known_count);
    else if (result->undone)
        cli_print("The switch is taken back.\n");
    else
        cli_paragraph(0, "Your games are on “%s”.", result->to);
}

#define DIFFERENCE_ROWS(X)                                                             \
    X(ms, NUMBER, figure.ms, NULL, UNIT_MS)                                            \
    X(margin_ms, NUMBER, figure.margin_ms > 0 ? figure.margin_ms : NAN, NULL, UNIT_MS) \
    X(method, TEXT, thock_method_name(figure.method), NULL)
DECLARE_FIELDS(DIFFERENCE, DIFFERENCE_ROWS);
DEFINE_PRIVATE_FIELDS(DIFFERENCE, DIFFERENCE_ROWS, known_difference_json(thock_figure figure))

static json_t *difference_json(thock_figure figure)
{
    return figure.method ? known_difference_json(figure) : NULL;
}

#define MISSING_ROWS(X)                                       \
    X(method, TEXT, thock_method_name(missing->method), NULL) \
    X(profile, TEXT, missing->profile, NULL)                  \
    X(microphone, TEXT, text_or_null(missing->microphone), NULL)
DECLARE_FIELDS(MISSING, MISSING_ROWS);
DEFINE_PRIVATE_FIELDS(MISSING, MISSING_ROWS, missing_json(const thock_missing *missing))

static const char *basis_code(thock_basis basis)
{
    return basis == THOCK_BASIS_SHIFTED                                   ? "shifted"
           : basis == THOCK_BASIS_REMEMBERED || basis == THOCK_BASIS_UNDO ? "remembered"
                                                                          : NULL;
}

#define SWITCHED_GAME_ROWS(X)                                                                \
    X(game, TEXT, plan->game->id, NULL)                                                      \
    X(name, TEXT, plan->game->name, NULL)                                                    \
    X(file, TEXT, text_or_null(plan->path), NULL)                                            \
    X(menu, TEXT, plan->by_hand ? plan->game->menu : NULL, NULL)                             \
    X(from, TEXT, text_or_null(plan->from), NULL)                                            \
    X(basis, TEXT, basis_code(plan->basis), NULL)                                            \
    X(allowed_ms, NUMBER, plan->allowed_ms, NULL, UNIT_MS)                                   \
    X(allowed_margin_ms, NUMBER, plan->allowed_margin_ms, NULL, UNIT_MS)                     \
    X(changes, OBJECT, problem->status ? json_array() : export_changes_json(plan), NULL)     \
    X(problem, TEXT, problem->status ? problem->message : NULL, NULL)                        \
    X(problem_code, TEXT, problem->status ? thock_status_code(problem->status) : NULL, NULL) \
    X(missing, OBJECT, plan->missing.method ? missing_json(&plan->missing) : NULL, NULL)
DECLARE_FIELDS(SWITCHED_GAME, SWITCHED_GAME_ROWS);
DEFINE_PRIVATE_FIELDS(SWITCHED_GAME, SWITCHED_GAME_ROWS,
                      game_json(const thock_export_plan *plan, const thock_error *problem))

#define SWITCH_ROWS(X)                                                                          \
    X(verdict, TEXT, text_or_null(heading_of(result).text), NULL)                               \
    X(profile, TEXT, text_or_null(result->to), NULL)                                            \
    X(from, TEXT, text_or_null(result->from), NULL)                                             \
    X(through, TEXT, text_or_null(result->difference.through), NULL)                            \
    X(sound_difference, OBJECT, difference_json(result->difference.sound), NULL)                \
    X(picture_difference, OBJECT, difference_json(result->difference.picture), NULL)            \
    X(games, LIST,                                                                              \
      (result->game_count, game_json(&result->games[i].plan, &result->games[i].problem)), NULL) \
    X(written, FLAG, result->written, NULL)
DECLARE_FIELDS(SWITCH, SWITCH_ROWS);
DEFINE_FIELDS(SWITCH, SWITCH_ROWS, use_json(const thock_switch *result))

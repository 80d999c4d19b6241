#include "calib/support/text.h"
#include "ui/notices/notices.h"
#include "ui/screen/pages/parts.h"

#include <stdarg.h>
#include <string.h>

switch_order *switch_to(app *ui, const char *profile)
{
    switch_order *order = &ui->picked.switching;
    *order = (switch_order){0};
    thock_copy_text(order->to, sizeof order->to, profile);
    app_go(ui, &switch_page);
    return order;
}

figure_text game_ms(double value_ms)
{
    if (isnan(value_ms))
        return (figure_text){"?"};
    return text_ms(value_ms, round(10 * value_ms) != 10 * round(value_ms), false);
}

figure_text game_step(double step_ms)
{
    figure_text words;
    thock_print_to(words.text, sizeof words.text, "%s %s", step_ms < 0 ? "subtract" : "add",
                   game_ms(fabs(step_ms)).text);
    return words;
}

/* Why a game cannot be changed, in a few words. */
static const char *game_problem_words(thock_status status)
{
    static const char *const WORDS[] = {[THOCK_NOT_READY] = "It is running. Close it first",
                                        [THOCK_OUT_OF_RANGE] = "Its offset does not go that far",
                                        [THOCK_NOT_MEASURED] = "Needs one more measurement",
                                        [THOCK_AMBIGUOUS] = "Not checked yet",
                                        [THOCK_NO_SIGNAL] = "Calibrate it once in the game",
                                        [THOCK_NO_DEVICE] = "It plays on another output",
                                        [THOCK_NEWER_VERSION] = "It needs a newer thock",
                                        [THOCK_IO_ERROR] = "Its settings cannot be read or saved"};
    return status < SDL_arraysize(WORDS) && WORDS[status]
               ? WORDS[status]
               : "thock cannot make sense of its settings";
}

bool game_is_set(const thock_switched_game *game)
{
    const thock_export_plan *plan = &game->plan;
    return plan->from[0] &&
           (thock_game_has_sign(plan->game) || plan->change_count > 0 ||
            (game->state == THOCK_STATE_RIGHT && plan->basis != THOCK_BASIS_UNTUNED));
}

/* The change of the key that moves the hits, or else the first; NULL if nothing changes. */
static const thock_export_change *main_change(const thock_switched_game *game)
{
    const thock_export_plan *plan = &game->plan;
    if (plan->change_count == 0 || game->problem.status != THOCK_OK)
        return NULL;
    const thock_export_change *change = thock_change_of(plan, thock_game_judging_key(plan->game));
    return change ? change : plan->changes;
}

static const char *old_and_new(button_list *list, const thock_export_change *change)
{
    return buttons_text(list, "%s  →  %s", game_ms(change->old_ms).text,
                        game_ms(change->new_ms).text);
}

static const char *offset_words(button_list *list, const thock_switched_game *game)
{
    double now_ms = game->plan.present_ms[thock_game_judging_key(game->plan.game)];
    return main_change(game) ? old_and_new(list, main_change(game))
                             : buttons_text(list, "%s", game_ms(now_ms).text);
}

static const char *change_words(button_list *list, const thock_export_plan *plan, bool written)
{
    if (plan->by_hand)
        return "Type it into the game";
    if (round(plan->allowed_ms) != 0)
        return buttons_text(list, "It handles %s by itself",
                            game_ms(round(fabs(plan->allowed_ms))).text);
    if (written)
        return plan->basis == THOCK_BASIS_UNDO ? "✓ Put back" : "✓ Changed";
    if (plan->basis == THOCK_BASIS_FIRST_GUESS)
        return "A first guess";
    return strcmp(plan->from, plan->to) == 0 ? "From an older measurement"
                                             : buttons_text(list, "Still set for “%s”", plan->from);
}

static button game_row(button_list *list, const thock_switched_game *game, bool written)
{
    const thock_export_plan *plan = &game->plan;
    button row = {plan->game->name, .value = offset_words(list, game), .tint = COLOUR_AMBER};
    if (game->problem.status != THOCK_OK) {
        row.note = game_problem_words(game->problem.status);
    } else if (game->state == THOCK_STATE_NO_PROFILE) {
        row.note =
            game_is_set(game) ? buttons_text(list, "Set for “%s”", plan->from) : "Not checked yet";
        row.tint = COLOUR_MUTED;
    } else if (plan->basis == THOCK_BASIS_UNTUNED) {
        row.note = "Calibrate it once in the game";
    } else if (plan->change_count > 0) {
        row.note = change_words(list, plan, written);
        row.tint = written && !plan->by_hand ? COLOUR_TEAL : COLOUR_AMBER;
    } else {
        row.note = game->state == THOCK_STATE_RIGHT ? "✓ Right" : "Needs no change";
        row.tint = COLOUR_TEAL;
    }
    return row;
}

static void add_further_changes(button_list *list, const thock_switched_game *game, button row)
{
    const thock_export_plan *plan = &game->plan;
    for (size_t index = 0; main_change(game) && index < plan->change_count; index++) {
        const thock_export_change *change = &plan->changes[index];
        if (change != main_change(game))
            ADD_ROW(list, row.label, row.action, .item = row.item,
                    .note = plan->game->keys[change->index].label,
                    .value = old_and_new(list, change));
    }
}

/* Those that cannot follow come first. */
void add_game_rows(button_list *list, const thock_switch *games, void (*open)(app *ui))
{
    for (int has_problem = 1; has_problem >= 0; has_problem--) {
        for (size_t index = 0; index < games->game_count; index++) {
            const thock_switched_game *game = &games->games[index];
            if (thock_is_step(&game->plan) || (game->problem.status != THOCK_OK) != has_problem)
                continue;
            button row = game_row(list, game, games->written);
            row.action = open;
            row.item = (int)index;
            buttons_add_row(list, row);
            add_further_changes(list, game, row);
        }
    }
}

void add_other_games_row(button_list *list, const profile_lag *lag, const page *opens)
{
    if (lag->sound.method && round(lag->sound.ms) != 0)
        ADD_ROW(list, "Any other game", .opens = opens,
                .note = buttons_text(list, "Take its delay on “%s”, and", lag->other),
                .value = buttons_text(list, "%s", game_step(round(lag->sound.ms)).text));
    else if (opens)
        ADD_ROW(list, "Another game", .opens = opens, .note = "Find it, or type its offset");
}

profile_lag games_lag(const thock_switch *games)
{
    profile_lag lag = {.sound = games->difference.sound};
    thock_copy_text(lag.other, sizeof lag.other, games->from);
    return lag;
}

size_t count_games_with(const thock_switch *games, thock_status problem)
{
    size_t count = 0;
    for (size_t index = 0; index < games->game_count; index++)
        count += games->games[index].problem.status == problem &&
                 !thock_is_step(&games->games[index].plan);
    return count;
}

const thock_export_plan *first_unmeasured(const thock_switch *games)
{
    for (size_t index = 0; index < games->game_count; index++)
        if (games->games[index].problem.status == THOCK_NOT_MEASURED &&
            games->games[index].plan.missing.method)
            return &games->games[index].plan;
    return NULL;
}

const char *missing_label(button_list *list, const thock_switch *games)
{
    const thock_missing *missing = &first_unmeasured(games)->missing;
    return buttons_text(list,
                        missing->method == THOCK_METHOD_TAPS ? "Tap along on “%s”" : "Measure “%s”",
                        missing->profile);
}

void missing_measure(app *ui, const thock_switch *games)
{
    const thock_export_plan *plan = first_unmeasured(games);
    const thock_missing *missing = &plan->missing;
    ui->guide = (guide_state){.microphone_asked = ui->options->listen};
    if (missing->method == THOCK_METHOD_TAPS) {
        profile_calibrate(ui, missing->profile, STEP_SOUND);
        return;
    }
    comparison_state *compare = &ui->guide.comparison;
    thock_profile profile = {0};
    (void)thock_profile_load(missing->profile, &profile, NULL);
    thock_copy_text(compare->wanted_output, sizeof compare->wanted_output, profile.output);
    thock_copy_text(compare->wanted_microphone, sizeof compare->wanted_microphone,
                    missing->microphone);
    thock_copy_text(compare->names[COMPARED_NEW], sizeof *compare->names, missing->profile);
    thock_copy_text(compare->names[COMPARED_USUAL], sizeof *compare->names,
                    strcmp(missing->profile, plan->from) == 0 ? plan->to : plan->from);
    app_go(ui, &compare_microphone_page);
}

void details_add(game_details *details, const char *format, ...)
{
    if (details->count == MAX_DETAILS)
        return;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(details->lines[details->count++], DETAIL_BYTES, format, values);
    va_end(values);
}

void details_add_all(game_details *details, const thock_notices *remarks)
{
    for (size_t i = 0; i < notices_shown(remarks); i++)
        details_add(details, "%s", notice_shown(remarks, i, NOTICE_FOR_WINDOW).text);
}

static void scroll_details(app *ui, int by)
{
    game_details *details = ui->state;
    if (by > 0 ? details->more_below : details->first > 0)
        details->first += by;
}

static void details_buttons(const app *ui, button_list *list)
{
    (void)ui;
    ADD_KEY(list, CONTROL_UP, "Scroll", .turn = scroll_details);
    ADD_KEY(list, CONTROL_BACK, "Back", app_dismiss);
}

static void draw_details(app *ui, scene *frame, box area)
{
    game_details *details = ui->state;
    text_line(frame, box_cut_top(&area, line_height(TEXT_TITLE)), TEXT_TITLE, "Details");
    box foot = box_cut_bottom(&area, line_height(TEXT_LABEL));
    text_style style = inked(TEXT_SMALL, COLOUR_TEXT);
    int next = details->first;
    for (; next < details->count; next++) {
        box_cut_top(&area, SPACE_SMALL + SPACE_TINY);
        if (next > details->first &&
            text_paragraph_height(frame, area.width, style, details->lines[next]) > area.height)
            break;
        text_paragraph(frame, &area, style, details->lines[next]);
    }
    details->more_below = next < details->count;
    if (details->more_below) {
        text_line(frame, foot, inked(TEXT_LABEL, COLOUR_AMBER), "↓ More");
        scene_add_target(frame, foot, CONTROL_DOWN, NO_ROW);
    }
}

static void show_details(app *ui)
{
    static const page DETAILS = {
        .name = "Details", .buttons = details_buttons, .draw = draw_details};
    ((game_details *)ui->state)->first = 0;
    app_ask(ui, &DETAILS);
}

void details_add_key(button_list *list, const game_details *details)
{
    if (details->count > 0)
        ADD_KEY(list, CONTROL_TAB, "Details", show_details);
}

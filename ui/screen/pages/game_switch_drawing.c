/* Draws the page that switches all games. */
#include "ui/screen/pages/game_switch_view.h"

#include "calib/support/text.h"
#include "ui/results/use.h"
#include "ui/screen/draw/widgets.h"

#include <string.h>

enum { ROW_HEIGHT = 32, NAME_WIDTH = 230 };

size_t switch_count_problems(const thock_switch *result, thock_status status)
{
    size_t count = 0;
    for (size_t i = 0; i < result->game_count; i++)
        count += result->games[i].problem.status == status;
    return count;
}

size_t switch_count_changed(const thock_switch *result, thock_basis basis)
{
    size_t count = 0;
    for (size_t i = 0; i < result->game_count; i++) {
        const thock_export_plan *plan = &result->games[i].plan;
        count += result->games[i].problem.status == THOCK_OK && plan->basis == basis &&
                 plan->change_count > 0 && !thock_is_step(plan);
    }
    return count;
}

bool switch_can_go_on(const switch_view *view)
{
    const thock_switch *result = &view->result;
    return view->failure.status == THOCK_OK &&
           (!result->written || switch_count_problems(result, THOCK_NOT_READY) > 0 ||
            switch_count_problems(result, THOCK_IO_ERROR) > 0);
}

/* After measuring again, the player may want the new difference and not the remembered values. */
bool switch_can_shift_afresh(const switch_view *view)
{
    return !view->afresh && !view->result.undone &&
           view->result.difference.sound.method != THOCK_METHOD_NONE &&
           switch_count_changed(&view->result, THOCK_BASIS_REMEMBERED) > 0 &&
           (!view->result.written || view->can_undo);
}

/* The first time it is about all games, and later about those that thock cannot place. */
static void draw_from_question(scene *frame, box *area, const thock_switch *result)
{
    size_t count = switch_count_problems(result, THOCK_AMBIGUOUS);
    char names[DETAIL_BYTES / 2] = "", lead[DETAIL_BYTES];
    for (size_t i = 0; i < result->game_count; i++)
        if (result->games[i].problem.status == THOCK_AMBIGUOUS)
            thock_append_to(names, sizeof names, "%s%s", names[0] ? " and " : "",
                            result->games[i].plan.game->name);
    thock_print_to(lead, sizeof lead,
                   "Pick the set-up on which %s feel%s right. thock keeps those offsets, and puts "
                   "them back whenever you return to it.",
                   count > 0 ? names : "they", count == 1 ? "s" : "");
    widget_title(frame, area, ALIGN_LEFT,
                 count == 1 ? "What is this game tuned for now?"
                            : "What are your games tuned for now?",
                 lead);
}

static void draw_question(app *ui, scene *frame, switch_view *view)
{
    static const hint hints[] = {
        {CONTROL_UP, "Choose"}, {CONTROL_CONFIRM, "This one"}, {CONTROL_BACK, "Cancel"}, {0}};
    menu_row rows[MAX_PROFILES];
    for (int row = 0; row < view->name_count; row++)
        rows[row] = (menu_row){
            .title = view->names[row],
            .value = strcmp(view->names[row], view->last) == 0 ? "Last switched to" : NULL};
    box area = chrome_page_with(ui, frame, hints).body;
    if (view->stage == ASK_FROM)
        draw_from_question(frame, &area, &view->result);
    else
        widget_title(frame, &area, ALIGN_LEFT, "Switch your games to which set-up?",
                     view->name_count > 1 ? "Pick the one that you are about to play on."
                                          : "Switching needs two set-ups, such as speakers and "
                                            "earbuds. Go back and measure them first.");
    menu_draw(frame, &view->list, area, rows, view->name_count);
}

static void describe_game(const thock_export_plan *plan, char *words, size_t capacity)
{
    const thock_export_change *change = thock_change_of(plan, thock_game_judging_key(plan->game));
    if (!change && plan->change_count > 0)
        change = &plan->changes[0];
    if (!change)
        thock_copy_text(words, capacity,
                        plan->basis == THOCK_BASIS_UNTUNED ? "Calibrate it once in the game"
                                                           : "No change is needed");
    else if (change->relative)
        thock_print_to(words, capacity, "If you play it: %s", game_step(change->new_ms).text);
    else
        thock_print_to(words, capacity, "%s%s  →  %s%s", plan->by_hand ? "Type it in: " : "",
                       game_ms(change->old_ms).text, game_ms(change->new_ms).text,
                       plan->change_count > 1 ? ", and more" : "");
}

static void draw_game(scene *frame, box row, const thock_switched_game *game, bool written)
{
    char words[3 * sizeof(figure_text)];
    describe_game(&game->plan, words, sizeof words);
    bool stuck = game->problem.status != THOCK_OK, aside = thock_is_step(&game->plan);
    bool needs_player = game->plan.basis == THOCK_BASIS_UNTUNED ||
                        (game->plan.by_hand && game->plan.change_count > 0);
    colour ink = aside                   ? COLOUR_MUTED
                 : stuck || needs_player ? COLOUR_AMBER
                 : written               ? COLOUR_TEAL
                                         : COLOUR_TEXT;
    text_line(frame, box_cut_left(&row, NAME_WIDTH), aside ? TEXT_SMALL : TEXT_LABEL,
              game->plan.game->name);
    text_line(frame, row, flush_right(inked(aside ? TEXT_SMALL : TEXT_LABEL, ink)),
              stuck ? game_problem_words(game->problem.status) : words);
}

/* Games that cannot follow come first, and those that the player may not have come last. */
static int rank_of(const thock_switched_game *game)
{
    return game->problem.status != THOCK_OK ? 0 : thock_is_step(&game->plan) ? 2 : 1;
}

static void draw_games(scene *frame, box area, switch_view *view)
{
    const thock_switch *result = &view->result;
    size_t room = (size_t)fmax(2, (area.height - 2 * SPACE_SMALL) / ROW_HEIGHT);
    view->first_row = result->game_count <= room ? 0 : view->first_row;
    size_t left = result->game_count - SDL_min(view->first_row, result->game_count);
    view->more_below = left > room;
    if (left == 0)
        return;
    area.height = (double)SDL_min(left, room) * ROW_HEIGHT + 2 * SPACE_SMALL;
    area = box_inset(widget_panel(frame, area), 0, -SPACE_SMALL);
    size_t shown = view->more_below ? room - 1 : left, place = 0;
    for (int rank = 0; rank <= 2; rank++) {
        for (size_t i = 0; i < result->game_count; i++) {
            if (rank_of(&result->games[i]) != rank)
                continue;
            if (place >= view->first_row && place < view->first_row + shown)
                draw_game(frame, box_cut_top(&area, ROW_HEIGHT), &result->games[i],
                          result->written);
            place++;
        }
    }
    if (view->more_below) {
        text_format(frame, area, centred(TEXT_SMALL), "↓ %zu more", left - shown);
        scene_add_target(frame, area, CONTROL_DOWN, NO_ROW);
    }
}

static void draw_heading(scene *frame, box *area, const switch_view *view)
{
    const thock_switch *result = &view->result;
    char title[2 * THOCK_PROFILE_TEXT_BYTES];
    use_words lead = use_difference_words(&result->difference, result->from, result->to);
    if (view->failure.status != THOCK_OK) {
        widget_title(frame, area, ALIGN_LEFT, "The games were not switched", view->failure.message);
        return;
    }
    if (result->written && result->problem_count > 0)
        thock_print_to(title, sizeof title, "%zu game%s could not follow", result->problem_count,
                       result->problem_count == 1 ? "" : "s");
    else if (result->written)
        thock_print_to(title, sizeof title, "✓ Your games are %son “%s”",
                       result->undone ? "back " : "", result->to);
    else
        thock_print_to(title, sizeof title, "Switch your games to “%s”?", result->to);
    if (switch_count_changed(result, THOCK_BASIS_SHIFTED) == 0 &&
        switch_count_changed(result, THOCK_BASIS_REMEMBERED) > 0)
        lead = (use_words){"These are the offsets that you had there last time."};
    size_t known = 0;
    for (size_t i = 0; i < result->game_count; i++)
        known += !thock_is_step(&result->games[i].plan);
    if (known == 0 && !result->undone)
        thock_append_to(lead.text, sizeof lead.text,
                        "%sNo game was found; you can choose a game's folder under Games.",
                        lead.text[0] ? " " : "");
    widget_title(frame, area, ALIGN_LEFT, title, lead.text);
    notice_text warning = game_warning_words(&result->notices);
    if (warning.text[0])
        widget_notice(frame, area, COLOUR_AMBER, warning.text);
}

void switch_draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    switch_view *view = ui->state;
    if (view->stage != SHOW_GAMES) {
        draw_question(ui, frame, view);
        return;
    }
    if (view->details.open) {
        details_draw(ui, frame, &view->details);
        return;
    }
    const char *go = !switch_can_go_on(view) ? "Done"
                     : view->result.written  ? "Try again"
                                             : "Switch";
    const hint hints[] = {{CONTROL_CONFIRM, go},
                          {CONTROL_R, view->can_undo ? "Undo" : NULL},
                          {CONTROL_C, switch_can_shift_afresh(view) ? "Work out anew" : NULL},
                          {CONTROL_TAB, view->details.count > 0 ? "Details" : NULL},
                          {CONTROL_BACK, view->result.written ? "Home" : "Cancel"},
                          {0}};
    box area = chrome_page_with(ui, frame, hints).body;
    game_draw_buttons(frame, &area, (const hint[]){hints[0], hints[1], {0}});
    draw_heading(frame, &area, view);
    draw_games(frame, area, view);
}

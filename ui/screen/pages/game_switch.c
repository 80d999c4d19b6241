/* Switches all games to a profile. Values that thock has worked out are shown first; those that the
 * player has had before are put back at once. */
#include "calib/export/switch.h"
#include "calib/support/text.h"
#include "ui/results/use.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/game_pages.h"
#include "ui/screen/pages/game_parts.h"

#include <string.h>
#include <thock/time.h>

enum { MAX_PROFILES = 200, ROW_HEIGHT = 32, NAME_WIDTH = 230 };

typedef enum { ASK_TO, ASK_FROM, SHOW_GAMES } switch_stage;

typedef struct {
    switch_stage stage;
    char names[MAX_PROFILES][THOCK_PROFILE_TEXT_BYTES];
    int name_count;
    menu list;
    char to[THOCK_PROFILE_TEXT_BYTES], from[THOCK_PROFILE_TEXT_BYTES];
    char last[THOCK_PROFILE_TEXT_BYTES];
    bool afresh, can_undo, more_below;
    thock_switch result;
    thock_error failure;
    size_t first_row;
    game_details details;
} switch_view;

void switch_page_open(app *ui, const char *to, const char *from)
{
    char name[THOCK_PROFILE_TEXT_BYTES]; /* `to` may point into the profile that is replaced */
    thock_copy_text(name, sizeof name, to ? to : "");
    thock_copy_text(ui->games_tuned_for, sizeof ui->games_tuned_for, from ? from : "");
    if (thock_profile_load(name, &ui->guide.profile, NULL) != THOCK_OK)
        ui->guide.profile = (thock_profile){0};
    app_go(ui, &switch_page);
}

static void add_name(const thock_profile *profile, const thock_error *problem, void *user)
{
    switch_view *view = user;
    if (!problem && view->name_count < MAX_PROFILES)
        thock_copy_text(view->names[view->name_count++], THOCK_PROFILE_TEXT_BYTES, profile->name);
}

/* The focus starts on the likeliest answer: any profile but the one that is known. */
static void ask(switch_view *view, switch_stage question)
{
    view->stage = question;
    const char *unlikely = question == ASK_TO ? view->last : view->to;
    view->list = (menu){.focus = view->name_count > 1 && strcmp(view->names[0], unlikely) == 0};
}

static void show_result(switch_view *view)
{
    game_details *details = &view->details;
    details->count = 0;
    if (view->failure.status != THOCK_OK)
        details_add(details, "%s", view->failure.message);
    for (size_t i = 0; i < view->result.game_count; i++)
        if (view->result.games[i].problem.status != THOCK_OK)
            details_add(details, "%s was not switched. %s", view->result.games[i].plan.game->name,
                        view->result.games[i].problem.message);
    details_add_all(details, &view->result.warnings);
    for (size_t i = 0; i < view->result.game_count; i++) {
        const thock_export_plan *plan = &view->result.games[i].plan;
        for (size_t at = 0; !view->result.games[i].problem.status && at < plan->change_count; at++)
            details_add(details, "%s, %s%s%s: %s.", plan->game->name,
                        plan->by_hand ? plan->game->menu : "", plan->by_hand ? " > " : "",
                        plan->game->keys[plan->changes[at].index].label, plan->changes[at].meaning);
    }
    view->stage = SHOW_GAMES;
    view->can_undo = view->result.written && thock_can_undo_switch();
}

static void run(switch_view *view, bool write)
{
    thock_switch_request request = {.to = view->to,
                                    .from = view->from[0] ? view->from : NULL,
                                    .afresh = view->afresh,
                                    .write = write};
    thock_free_switch(&view->result);
    view->failure.status = THOCK_OK;
    (void)thock_switch_games(&request, &view->result, &view->failure);
    show_result(view);
}

static size_t count_problems(const thock_switch *result, thock_status status)
{
    size_t count = 0;
    for (size_t i = 0; i < result->game_count; i++)
        count += result->games[i].problem.status == status;
    return count;
}

static size_t count_changed(const thock_switch *result, thock_basis basis)
{
    size_t count = 0;
    for (size_t i = 0; i < result->game_count; i++) {
        const thock_export_plan *plan = &result->games[i].plan;
        count += result->games[i].problem.status == THOCK_OK && plan->basis == basis &&
                 plan->change_count > 0 && !thock_is_step(plan);
    }
    return count;
}

static void proceed(switch_view *view)
{
    if (!view->to[0]) {
        ask(view, ASK_TO);
        return;
    }
    run(view, false);
    const thock_switch *result = &view->result;
    bool needs_from =
        view->failure.status == THOCK_BAD_ARGUMENT || count_problems(result, THOCK_AMBIGUOUS) > 0;
    if (needs_from && !view->from[0])
        ask(view, ASK_FROM);
    else if (view->failure.status == THOCK_OK && view->last[0] && result->problem_count == 0 &&
             count_changed(result, THOCK_BASIS_SHIFTED) == 0)
        run(view, true);
}

static void enter(app *ui)
{
    switch_view *view = ui->state;
    calibrator_close(ui->sound);
    (void)thock_profile_list(add_name, view, NULL);
    (void)thock_games_profile(view->last);
    thock_copy_text(view->to, sizeof view->to, ui->guide.profile.name);
    thock_copy_text(view->from, sizeof view->from, ui->games_tuned_for);
    ui->games_tuned_for[0] = '\0';
    proceed(view);
    ui->game_shown_ns = thock_now_ns();
}

static void leave(app *ui)
{
    thock_free_switch(&((switch_view *)ui->state)->result);
}

static void undo(switch_view *view)
{
    thock_free_switch(&view->result);
    view->failure.status = THOCK_OK;
    (void)thock_undo_switch(&view->result, &view->failure);
    view->first_row = 0;
    show_result(view);
}

static bool can_switch(const switch_view *view)
{
    const thock_switch *result = &view->result;
    return view->failure.status == THOCK_OK &&
           (!result->written || count_problems(result, THOCK_NOT_READY) > 0 ||
            count_problems(result, THOCK_IO_ERROR) > 0);
}

/* After measuring again, the player may want the new difference and not the remembered values. */
static bool can_shift_afresh(const switch_view *view)
{
    return !view->afresh && !view->result.undone &&
           view->result.difference.sound.method != THOCK_METHOD_NONE &&
           count_changed(&view->result, THOCK_BASIS_REMEMBERED) > 0 &&
           (!view->result.written || view->can_undo);
}

static void shift_afresh(switch_view *view)
{
    if (view->result.written)
        undo(view);
    view->afresh = true;
    run(view, false);
}

static void act_on_games(app *ui, switch_view *view, const input_event *event)
{
    view->first_row += event->does == ACTION_DOWN && view->more_below;
    view->first_row -= event->does == ACTION_UP && view->first_row > 0;
    if (event->does == ACTION_CONFIRM && game_page_was_read(ui, event)) {
        if (can_switch(view) && view->result.undone)
            undo(view);
        else if (can_switch(view))
            run(view, true);
        else
            app_back_out(ui);
        ui->game_shown_ns = thock_now_ns();
    } else if (event->does == ACTION_AGAIN && view->can_undo) {
        undo(view);
    } else if (event->does == ACTION_COMPARE && can_shift_afresh(view)) {
        shift_afresh(view);
    }
}

static void act(app *ui, const input_event *event)
{
    switch_view *view = ui->state;
    if (view->stage == SHOW_GAMES && details_act(&view->details, event))
        return;
    if (event->does == ACTION_BACK) {
        app_back_out(ui);
    } else if (view->stage == SHOW_GAMES) {
        act_on_games(ui, view, event);
    } else if (menu_act(&view->list, view->name_count, event) && game_page_was_read(ui, event)) {
        thock_copy_text(view->stage == ASK_TO ? view->to : view->from, THOCK_PROFILE_TEXT_BYTES,
                        view->names[view->list.focus]);
        proceed(view);
        ui->game_shown_ns = thock_now_ns();
    }
}

static void draw_question(app *ui, scene *frame, switch_view *view)
{
    static const hint hints[] = {
        {ACTION_UP, "Choose"}, {ACTION_CONFIRM, "This one"}, {ACTION_BACK, "Cancel"}, {0}};
    menu_row rows[MAX_PROFILES];
    for (int row = 0; row < view->name_count; row++)
        rows[row] = (menu_row){
            .title = view->names[row],
            .value = strcmp(view->names[row], view->last) == 0 ? "Your games are on this" : NULL};
    box area = chrome_page(ui, frame, hints).body;
    if (view->stage == ASK_FROM)
        widget_title(
            frame, &area, ALIGN_LEFT, "What are your games tuned for now?",
            "Pick the set-up on which they feel right. thock keeps those offsets, and puts "
            "them back whenever you return to it.");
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
        scene_add_target(frame, area, ACTION_DOWN, NO_ROW);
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
    if (count_changed(result, THOCK_BASIS_SHIFTED) == 0 &&
        count_changed(result, THOCK_BASIS_REMEMBERED) > 0)
        lead = (use_words){"These are the offsets that you had there last time."};
    size_t known = 0;
    for (size_t i = 0; i < result->game_count; i++)
        known += !thock_is_step(&result->games[i].plan);
    if (known == 0 && !result->undone)
        thock_append_to(lead.text, sizeof lead.text,
                        "%sNo game was found; you can choose a game's folder under Games.",
                        lead.text[0] ? " " : "");
    widget_title(frame, area, ALIGN_LEFT, title, lead.text);
    const char *warning = game_warning_words(&result->warnings);
    if (warning)
        widget_notice(frame, area, COLOUR_AMBER, warning);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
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
    const char *go = !can_switch(view) ? "Done" : view->result.written ? "Try again" : "Switch";
    const hint hints[] = {{ACTION_CONFIRM, go},
                          {ACTION_AGAIN, view->can_undo ? "Undo" : NULL},
                          {ACTION_COMPARE, can_shift_afresh(view) ? "Work out anew" : NULL},
                          {ACTION_SKIP, view->details.count > 0 ? "Details" : NULL},
                          {ACTION_BACK, view->result.written ? "Home" : "Cancel"},
                          {0}};
    box area = chrome_page(ui, frame, hints).body;
    game_draw_buttons(frame, &area, (const hint[]){hints[0], hints[1], {0}});
    draw_heading(frame, &area, view);
    draw_games(frame, area, view);
}

const page switch_page = {.name = "Switch",
                          .state_bytes = sizeof(switch_view),
                          .enter = enter,
                          .leave = leave,
                          .act = act,
                          .draw = draw};

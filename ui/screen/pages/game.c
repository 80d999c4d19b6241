/* One game: its offsets, and the ways to change them. */
#include "calib/games/journal.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/plays/plays.h"
#include "ui/notices/notices.h"
#include "ui/results/plays.h"
#include "ui/screen/pages/parts.h"

#include <string.h>

enum { MAX_HIT_ERROR_MS = 1000, PLOT_LEAST_HEIGHT = 110, BARS = 40 };
static const double REACH_IN_SDS = 3;

/* Its rows are the game's keys, and then the player's hits. */
typedef struct {
    game_details details;
    thock_profile profile; /* of the games' output, for a first guess */
    thock_export_request request;
    thock_export_plan plan;
    thock_error trouble; /* of the plan */
    thock_error refusal; /* of the last Apply or Undo */
    thock_error problem; /* why it cannot follow the output */
    const char *outcome; /* of one that worked, until the next edit */
    char set_for[THOCK_PROFILE_TEXT_BYTES];
    int64_t journal_ns; /* its date when `set_for` was read */
    bool is_set, can_undo, can_guess;
    bool is_edited;
    number_field field;
    const thock_game *played; /* the game, if it keeps its plays; `work` then reads them */
    background work;
    plays_result plays;
} game_view;

static bool report_plays(void *user, size_t done, size_t total)
{
    return background_report(user, (double)done, (double)total);
}

static thock_status read_recent_plays(void *state)
{
    game_view *view = state;
    plays_request request = {.game = view->played, .progress = {report_plays, &view->work}};
    return read_plays(&request, &view->plays, &view->work.notices, &view->work.error);
}

/* NULL while they are being read, and where they give no figure. */
static const plays_result *plays_found(const game_view *view)
{
    return view->played && !view->work.run && view->work.error.status == THOCK_OK ? &view->plays
                                                                                  : NULL;
}

static int hits_row(const game_view *view)
{
    return (int)thock_game_key_count(view->request.game);
}

/* Whether the game has a settings file that thock has not found. */
static bool lacks_its_file(const game_view *view)
{
    return view->request.game->kind == THOCK_GAME_FILE && view->request.by_hand;
}

static bool can_apply(const game_view *view)
{
    const thock_export_plan *plan = &view->plan;
    if (view->trouble.status != THOCK_OK || (plan->by_hand && !plan->game->menu))
        return false;
    for (size_t i = 0; i < plan->change_count; i++)
        if (plan->changes[i].relative)
            return false;
    return plan->change_count > 0;
}

/* What the key would be after Apply; NaN if that is unknown. */
static double new_ms(const game_view *view, size_t key)
{
    const thock_export_change *change = thock_change_of(&view->plan, key);
    if (change)
        return change->relative ? NAN : change->new_ms;
    return view->request.typed[key].given ? view->request.typed[key].ms
                                          : view->plan.present_ms[key];
}

static void gather_details(game_view *view)
{
    const thock_export_plan *plan = &view->plan;
    game_details *details = &view->details;
    details->count = 0;
    details_add_all(details, &plan->notices);
    if (plan->path[0])
        details_add(details, "The settings are in %s", plan->path);
    for (size_t i = 0; i < plan->change_count; i++)
        details_add(details, "%s becomes %s: %s.", plan->changes[i].key, plan->changes[i].new_text,
                    plan->changes[i].meaning);
    for (size_t i = 0; i < plan->kept_count; i++)
        details_add(details, "%s is left alone. %s", plan->kept[i].key, plan->kept[i].reason);
    details_add_all(details, &plan->notes);
    if (plays_found(view))
        details_add_all(details, &view->work.notices);
}

static void replan(game_view *view)
{
    view->trouble.status = thock_plan_export(&view->request, &view->plan, &view->trouble);
    gather_details(view);
}

static void read_set_for(app *ui)
{
    game_view *view = ui->state;
    thock_switch all;
    view->journal_ns = thock_os_modified_ns(thock_journal_path().text);
    (void)thock_games_status(ui->output.games_output, &all, NULL);
    for (size_t i = 0; i < all.game_count; i++) {
        if (all.games[i].plan.game != view->request.game || thock_is_step(&all.games[i].plan))
            continue;
        thock_copy_text(view->set_for, sizeof view->set_for, all.games[i].plan.from);
        view->problem = all.games[i].problem;
        view->is_set = game_is_set(&all.games[i]);
    }
    thock_free_switch(&all);
}

/* Forgets all edits, and shows the game as it is. */
static void read_game(app *ui)
{
    game_view *view = ui->state;
    const thock_game *game = ui->picked.game;
    thock_path path;
    bool by_hand = !thock_game_find_settings(game, NULL, &path);
    view->can_undo =
        thock_plan_undo(game, NULL, &view->plan, NULL) == THOCK_OK && view->plan.change_count > 0;
    view->request =
        (thock_export_request){.game = game, .by_hand = by_hand, .profile = &view->profile};
    replan(view);
    view->can_guess = view->profile.name[0] && thock_game_has_sign(game) && can_apply(view);
    view->request.profile = NULL;
    replan(view);
    read_set_for(ui);
    view->field = (number_field){0};
    view->is_edited = false;
    if (game_keeps_plays(game) && !by_hand) {
        background_stop(&view->work);
        view->played = game;
        background_start(&view->work, read_recent_plays, view);
    }
    ui->page.focus = (button_focus){.row = (int)thock_game_judging_key(game)};
}

static void enter(app *ui)
{
    game_view *view = ui->state;
    view->profile = profile_of_output(ui->output.games_output);
    read_game(ui);
    app_set_typing(ui, !app_on_pad(ui));
}

static void write_plan(app *ui, const char *outcome)
{
    game_view *view = ui->state;
    view->refusal.status = thock_export_apply(&view->plan, &view->refusal);
    if (view->refusal.status == THOCK_OK) {
        view->outcome = outcome;
        read_game(ui);
    } else {
        replan(view);
    }
}

static void apply(app *ui)
{
    const game_view *view = ui->state;
    write_plan(ui, view->plan.by_hand
                       ? "✓ Noted. thock will give you this game's number when you switch."
                       : "✓ Applied. Play a song to see how it feels.");
}

static void undo(app *ui)
{
    game_view *view = ui->state;
    if (thock_plan_undo(view->request.game, NULL, &view->plan, &view->refusal) == THOCK_OK)
        write_plan(ui, view->plan.by_hand ? "✓ Undone here. Change it back in the game too."
                                          : "✓ Undone.");
    else
        replan(view);
}

static void begin_edit(game_view *view)
{
    view->is_edited = true;
    view->outcome = NULL;
    view->refusal.status = THOCK_OK;
    view->request.played_late_ms = 0;
}

static void guess(app *ui)
{
    game_view *view = ui->state;
    begin_edit(view);
    memset(view->request.typed, 0, sizeof view->request.typed);
    view->request.profile = &view->profile;
    replan(view);
    ui->page.focus.choice = 0;
}

/* NaN takes the row's edit back. */
static void set_row(game_view *view, int row, double value_ms)
{
    begin_edit(view);
    if (row == hits_row(view)) {
        memset(view->request.typed, 0, sizeof view->request.typed);
        view->request.profile = NULL;
        if (!isnan(value_ms))
            view->request.played_late_ms = clamp(value_ms, -MAX_HIT_ERROR_MS, MAX_HIT_ERROR_MS);
    } else {
        view->request.typed[row] = (thock_given_value){!isnan(value_ms), value_ms};
    }
    replan(view);
}

static void turn_hits(app *ui, int by_ms)
{
    game_view *view = ui->state;
    set_row(view, hits_row(view), round(view->request.played_late_ms) + by_ms);
}

static void turn_key(app *ui, int by_ms)
{
    game_view *view = ui->state;
    const thock_game_key *key = &view->request.game->keys[ui->page.item];
    double now_ms = new_ms(view, (size_t)ui->page.item);
    set_row(view, ui->page.item,
            clamp((isnan(now_ms) ? 0 : round(now_ms)) + by_ms, key->min_ms, key->max_ms));
}

static bool was_switched(app *ui)
{
    const game_view *view = ui->state;
    if (view->journal_ns == thock_os_modified_ns(thock_journal_path().text))
        return false;
    thock_name former = thock_name_of(view->set_for);
    read_set_for(ui);
    return !thock_is_named(&former, view->set_for);
}

/* An edit or a guess was meant for one output, so it goes when the sound or the game moves. */
static void follow_output(app *ui, int64_t now_ns)
{
    game_view *view = ui->state;
    if (!playback_follow_system(ui) && !was_switched(ui))
        return;
    view->outcome = NULL;
    enter(ui);
    ui->window.needs_frame = true;
    ui->page.shown_ns = now_ns;
}

/* The plays fill the row in, unless the player has begun to. Only Apply writes. */
static void poll(app *ui, int64_t now_ns)
{
    game_view *view = ui->state;
    follow_output(ui, now_ns);
    const plays_result *found = background_poll(ui, &view->work) ? plays_found(view) : NULL;
    if (!found)
        return;
    gather_details(view);
    if (view->is_edited || view->outcome || !found->needs_change || found->correction_ignored)
        return;
    view->request.played_late_ms = round(found->offset_ms);
    replan(view);
    ui->page.shown_ns = now_ns;
}

static void leave(app *ui)
{
    background_stop(&((game_view *)ui->state)->work);
}

static bool handle(app *ui, const input_event *event)
{
    game_view *view = ui->state;
    double value_ms = NAN;
    if (event->control == CONTROL_FOCUS_GAINED) { /* the player may have closed the game */
        replan(view);
        read_set_for(ui);
    }
    if (!number_field_take(ui, &view->field, event, &value_ms))
        return false;
    set_row(view, view->field.row, value_ms);
    ui->page.focus.choice = 0;
    return true;
}

static void add_key_row(button_list *list, const game_view *view, size_t key)
{
    const thock_export_change *change = thock_change_of(&view->plan, key);
    figure_text value =
        change && change->relative ? game_step(change->new_ms) : game_ms(new_ms(view, key));
    ADD_ROW(list, view->request.game->keys[key].label, .turn = turn_key, .item = (int)key,
            .value = number_field_text(list, &view->field, (int)key, value.text),
            .note = change && !isnan(change->old_ms)
                        ? buttons_text(list, "now %s", game_ms(change->old_ms).text)
                        : NULL,
            .tint = change ? COLOUR_AMBER : 0);
}

static void add_hits_row(button_list *list, const game_view *view)
{
    const plays_result *found = view->is_edited ? NULL : plays_found(view);
    double late_ms = found ? round(found->offset_ms) : view->request.played_late_ms;
    const char *words = late_ms == 0 ? (found ? "on time" : "?")
                                     : buttons_text(list, "%s %s", game_ms(fabs(late_ms)).text,
                                                    late_ms < 0 ? "early" : "late");
    ADD_ROW(list, "My hits average", .turn = turn_hits,
            .note = found ? "From your plays" : "Minus is early, plus is late",
            .value = number_field_text(list, &view->field, hits_row(view), words));
}

static void buttons(const app *ui, button_list *list)
{
    const game_view *view = ui->state;
    const thock_game *game = view->request.game;
    for (size_t key = 0; key < thock_game_key_count(game); key++)
        add_key_row(list, view, key);
    if (thock_game_has_sign(game))
        add_hits_row(list, view);
    if (can_apply(view))
        ADD_CHOICE(list, view->plan.by_hand ? "I have set it" : "Apply", apply, .writes = true);
    if (lacks_its_file(view))
        ADD_CHOICE(list, "Choose its folder", .opens = &game_folder_page, .writes = true);
    else if (!can_apply(view))
        ADD_CHOICE(list, "Done", app_leave, .writes = true);
    if (view->can_guess && !view->request.profile)
        ADD_CHOICE(list, "Make a first guess", guess);
    if (view->can_undo)
        ADD_CHOICE(list, "Undo", undo, .writes = true);
    if (game->kind == THOCK_GAME_FILE && !lacks_its_file(view))
        ADD_KEY(list, CONTROL_C, "Folder", .opens = &game_folder_page);
    details_add_key(list, &view->details);
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}

static prose advice_by_hand(const game_view *view)
{
    prose words = {""};
    const thock_game *game = view->request.game;
    if (view->plan.change_count > 0)
        say(&words, "Set this yourself in the game%s%s. ", game->menu ? ", under " : "",
            game->menu ? game->menu : "");
    else if (!isnan(view->plan.present_ms[0]))
        say(&words, "This is what you last told thock. ");
    else if (game->menu)
        say(&words, "Type the number that the game has now, and thock will remember it. ");
    if (lacks_its_file(view))
        say(&words,
            "thock has not found its settings. Choose its folder, and thock can set it for you.");
    return words;
}

static const char *advice_for(const game_view *view)
{
    if (!thock_game_has_sign(view->request.game))
        return "Calibrate in the game itself, once on each output. thock remembers the result, and "
               "puts it back when you switch.";
    if (view->plan.change_count == 0)
        return "Type a number or use the arrows. Or play a song, and say how your hits average.";
    if (view->request.profile)
        return "This is a first guess. Apply it and play a song, then say how your hits average.";
    return "Close the game before you apply this, or it will put its old value back.";
}

static void draw_notice(scene *frame, box *area, const game_view *view)
{
    const thock_error *failure = view->refusal.status ? &view->refusal : &view->trouble;
    const plays_result *found = plays_found(view);
    bool has_problem = view->problem.status != THOCK_OK && view->problem.status != THOCK_AMBIGUOUS;
    if (failure->status != THOCK_OK) {
        chrome_message(frame, area, failure->message);
    } else if (view->outcome) {
        widget_notice(frame, area, COLOUR_TEAL, view->outcome);
    } else if (found && !view->is_edited) {
        prose words =
            prose_of("%s %s", describe_plays(found).text, describe_plays_taken(found).text);
        widget_notice(frame, area, found->needs_change ? COLOUR_AMBER : COLOUR_TEAL, words.text);
    } else if (view->plan.by_hand) {
        widget_notice(frame, area, COLOUR_BLUE, advice_by_hand(view).text);
    } else if (notices_shown(&view->plan.notices) > 0) {
        chrome_message(frame, area, notice_shown(&view->plan.notices, 0, NOTICE_FOR_WINDOW).text);
    } else if (has_problem && view->plan.change_count == 0) {
        chrome_message(frame, area, view->problem.message);
    } else {
        widget_notice(frame, area, COLOUR_BLUE, advice_for(view));
    }
}

/* Each bar holds the same whole number of ms, or some would stand out. */
static void draw_spread(scene *frame, box area, const plays_result *result, double reach_ms)
{
    lateness_plot plot = lateness_plot_begin(frame, area, "All your hits", reach_ms);
    int width_ms = (int)ceil(2 * plot.reach_ms / BARS), first_ms = -width_ms * BARS / 2;
    double counts[BARS] = {0}, most = 1;
    for (int late_ms = SDL_max(first_ms, -LAG_REACH_MS); late_ms < SDL_min(-first_ms, LAG_REACH_MS);
         late_ms++) {
        double *count = &counts[(late_ms - first_ms) / width_ms];
        *count += result->hits.bins[late_ms + LAG_REACH_MS];
        most = fmax(most, *count);
    }
    for (int bar = 0; bar < BARS; bar++) {
        double from_ms = first_ms + bar * width_ms;
        if (fabs(from_ms + width_ms / 2.0) < plot.reach_ms)
            lateness_plot_bar(frame, &plot, from_ms, from_ms + width_ms, counts[bar] / most);
    }
}

static void draw_plays(scene *frame, box area, const plays_result *result)
{
    double reach_ms = fabs(result->offset_ms) + REACH_IN_SDS * result->sd_ms;
    lateness_plot plot = lateness_plot_begin(frame, box_column(area, 0, 2, SPACE_SMALL),
                                             "Each play, the newest at the top", reach_ms);
    for (size_t play = 0; play < result->count; play++)
        lateness_plot_mark(frame, &plot, play, result->count, result->plays[play].mean_ms,
                           result->plays[play].sd_ms);
    draw_spread(frame, box_column(area, 1, 2, SPACE_SMALL), result, reach_ms);
}

static void draw(app *ui, scene *frame, box area)
{
    const game_view *view = ui->state;
    box heading = box_cut_top(&area, line_height(TEXT_TITLE));
    box_cut_left(&heading, text_line(frame, heading, TEXT_TITLE, view->request.game->name) + SPACE);
    if (view->is_set)
        text_format(frame, heading, flush_right(TEXT_SMALL), "Set for “%s”", view->set_for);
    box_cut_top(&area, SPACE_SMALL);
    chrome_rows(ui, frame, &area);
    draw_notice(frame, &area, view);
    if (!view->played || area.height < PLOT_LEAST_HEIGHT)
        return;
    if (view->work.run)
        background_draw(frame, area, &view->work, "Reading your recent plays");
    else if (plays_found(view))
        draw_plays(frame, area, &view->plays);
    else
        widget_notice(frame, &area, COLOUR_MUTED, view->work.error.message);
}

const page game_page = {.name = "Game",
                        .state_bytes = sizeof(game_view),
                        .enter = enter,
                        .leave = leave,
                        .poll = poll,
                        .buttons = buttons,
                        .handle = handle,
                        .draw = draw};

/* Sets every game for one profile: asks where they are now if thock cannot know, shows each change,
 * and makes it. */
#include "calib/support/text.h"
#include "measure/follow/desktop.h"
#include "measure/follow/follow.h"
#include "ui/notices/notices.h"
#include "ui/screen/pages/parts.h"

#include <string.h>

typedef struct {
    game_details details;
    profile_list profiles;
    thock_profile to;
    bool asks_from, afresh, guesses, can_undo;
    thock_switch result;
    thock_error failure;
} switch_view;

static void show_result(app *ui)
{
    switch_view *view = ui->state;
    const thock_switch *result = &view->result;
    game_details *details = &view->details;
    details->count = 0;
    for (size_t i = 0; i < result->game_count; i++)
        if (result->games[i].problem.status != THOCK_OK)
            details_add(details, "%s", result->games[i].problem.message);
    details_add_all(details, &result->notices);
    for (size_t i = 0; i < result->game_count; i++) {
        const thock_export_plan *plan = &result->games[i].plan;
        for (size_t at = 0; !result->games[i].problem.status && at < plan->change_count; at++)
            if (!plan->changes[at].relative)
                details_add(details, "%s, %s: %s.", plan->game->name,
                            plan->game->keys[plan->changes[at].index].label,
                            plan->changes[at].meaning);
    }
    view->asks_from = false;
    view->can_undo = result->written && !result->undone && thock_can_undo_switch();
    ui->page.focus = (button_focus){.on_choices = true};
}

static void run(app *ui, bool write)
{
    switch_view *view = ui->state;
    const switch_order *order = &ui->picked.switching;
    thock_switch_request request = {.to = order->to,
                                    .from = order->from[0] ? order->from : NULL,
                                    .afresh = view->afresh,
                                    .guesses = view->guesses,
                                    .write = write};
    thock_free_switch(&view->result);
    view->failure.status = thock_switch_games(&request, &view->result, &view->failure);
    show_result(ui);
}

static void apply(app *ui)
{
    run(ui, true);
}

static void guess(app *ui)
{
    ((switch_view *)ui->state)->guesses = true;
    run(ui, false);
}

/* The focus starts on the likeliest answer, which is the quickest output. */
static void ask_from(app *ui)
{
    switch_view *view = ui->state;
    profile_lag lag = profile_lag_among(&view->to, &view->profiles);
    const char *likeliest = lag.sound.ms > 0 ? lag.other : view->to.name;
    view->asks_from = true;
    ui->page.focus = (button_focus){0};
    for (int row = 0; row < view->profiles.count; row++)
        if (strcmp(view->profiles.items[row].name, likeliest) == 0)
            ui->page.focus.row = row;
}

/* A first profile has nothing to be compared with, so its offsets are applied as a guess. */
static void enter(app *ui)
{
    switch_view *view = ui->state;
    switch_order *order = &ui->picked.switching;
    calibrator_close(&ui->sound);
    (void)playback_follow_system(ui);
    (void)profile_list_read(&view->profiles, NULL);
    (void)thock_profile_load(order->to, &view->to, NULL);
    run(ui, order->at_once);
    order->at_once = false;
    bool needs_from = view->failure.status == THOCK_BAD_ARGUMENT ||
                      count_games_with(&view->result, THOCK_AMBIGUOUS) > 0;
    if (order->is_new_result && view->profiles.count == 1 && view->to.audio.method &&
        grade_offset(profile_sound(&view->to)) != GRADE_FINE)
        guess(ui);
    else if (needs_from && !order->from[0])
        ask_from(ui);
}

static void leave(app *ui)
{
    thock_free_switch(&((switch_view *)ui->state)->result);
}

/* Where they are right already, nothing changes and so nothing needs showing first. */
static void place_games(app *ui, const char *profile)
{
    switch_view *view = ui->state;
    switch_order *order = &ui->picked.switching;
    thock_copy_text(order->from, sizeof order->from, profile);
    view->guesses = false;
    run(ui, false);
    size_t changes = 0;
    for (size_t i = 0; i < view->result.game_count; i++)
        changes += view->result.games[i].plan.change_count;
    if (changes == 0 && strcmp(profile, order->to) == 0)
        apply(ui);
}

static void answer_from(app *ui)
{
    place_games(ui, ((const switch_view *)ui->state)->profiles.items[ui->page.item].name);
}

static void keep_offsets(app *ui)
{
    place_games(ui, ui->picked.switching.to);
}

static void undo(app *ui)
{
    switch_view *view = ui->state;
    thock_free_switch(&view->result);
    view->failure.status = thock_undo_switch(&view->result, &view->failure);
    show_result(ui);
}

static void start_afresh(app *ui)
{
    ((switch_view *)ui->state)->afresh = true;
    run(ui, false);
}

static void measure_missing(app *ui)
{
    missing_measure(ui, &((const switch_view *)ui->state)->result);
}

/* Following is offered once, as soon as there are two outputs to switch between. */
static void finish(app *ui)
{
    const switch_view *view = ui->state;
    bool offers = view->result.written && !view->result.undone && view->profiles.count > 1 &&
                  !ui->stored.follow_offered && desktop_can_follow() && !follow_is_running();
    app_go(ui, offers ? &follow_page : &home_page);
}

static bool has_basis(const thock_switch *result, thock_basis basis)
{
    for (size_t i = 0; i < result->game_count; i++)
        if (result->games[i].plan.basis == basis && !thock_is_step(&result->games[i].plan))
            return true;
    return false;
}

static void add_answers(const switch_view *view, button_list *list)
{
    for (int row = 0; row < view->profiles.count; row++)
        ADD_ROW(list, buttons_text(list, "On “%s”", view->profiles.items[row].name), answer_from,
                .item = row, .writes = true);
    if (view->to.audio.method && view->failure.status == THOCK_BAD_ARGUMENT)
        ADD_ROW(list, "Nowhere yet", guess, .writes = true, .note = "thock makes a first guess");
}

static void add_offers(const switch_view *view, button_list *list)
{
    const thock_switch *result = &view->result;
    const thock_export_plan *unmeasured = first_unmeasured(result);
    if (unmeasured)
        ADD_CHOICE(list, missing_label(list, result), measure_missing);
    if (!unmeasured || count_games_with(result, THOCK_OK) > 0)
        ADD_CHOICE(list, "Apply to every game", apply, .writes = true);
    if (view->guesses)
        ADD_CHOICE(list, "Keep what they have", keep_offsets, .writes = true);
    else if (!view->afresh && result->difference.sound.method &&
             has_basis(result, THOCK_BASIS_REMEMBERED))
        ADD_KEY(list, CONTROL_C, "Use the measured difference", start_afresh);
    else if (view->to.audio.method && !result->difference.sound.method && !unmeasured)
        ADD_KEY(list, CONTROL_C, "Replace with a first guess", guess);
}

static void buttons(const app *ui, button_list *list)
{
    const switch_view *view = ui->state;
    const thock_switch *result = &view->result;
    ADD_KEY(list, CONTROL_BACK, result->written ? "Home" : "Not now", finish);
    if (view->asks_from) {
        add_answers(view, list);
        return;
    }
    if (view->failure.status != THOCK_OK) {
        ADD_CHOICE(list, "Home", app_leave);
        return;
    }
    profile_lag lag = games_lag(result);
    add_game_rows(list, result, NULL);
    add_other_games_row(list, &lag, NULL);
    if (result->written)
        ADD_CHOICE(list, "Done", finish, .writes = true);
    else
        add_offers(view, list);
    if (view->can_undo)
        ADD_CHOICE(list, "Undo", undo, .writes = true);
    details_add_key(list, &view->details);
}

static void draw_question(scene *frame, box *area, const thock_switch *result)
{
    size_t count = count_games_with(result, THOCK_AMBIGUOUS);
    prose title = {"Where do your games feel right?"};
    for (size_t i = 0; count == 1 && i < result->game_count; i++)
        if (result->games[i].problem.status == THOCK_AMBIGUOUS)
            title = prose_of("Where does %s feel right?", result->games[i].plan.game->name);
    if (count > 1 && count < result->game_count && count_games_with(result, THOCK_OK) > 0)
        title = prose_of("Where do your new games feel right?");
    widget_title(frame, area, ALIGN_LEFT, title.text,
                 "thock keeps those offsets, and puts them back whenever you play there.");
}

static prose lead_of(const switch_view *view)
{
    const thock_switch *result = &view->result;
    profile_lag lag = games_lag(result);
    if (result->undone)
        return (prose){"Your games have their earlier offsets back."};
    if (view->guesses)
        return (prose){"These are first guesses. If a game feels right already, keep what it has."};
    if (first_unmeasured(result))
        return (prose){
            "The two were measured in different ways, so thock needs one more measurement."};
    if (has_basis(result, THOCK_BASIS_REMEMBERED) && !has_basis(result, THOCK_BASIS_SHIFTED))
        return (prose){"These are the offsets that you had there last time."};
    if (lag.sound.method)
        return prose_of("%s: %s.", lag_words(&lag).text, describe_difference(lag.sound).detail);
    return (prose){""};
}

static void draw_heading(const app *ui, scene *frame, box *area)
{
    const switch_view *view = ui->state;
    const thock_switch *result = &view->result;
    prose title = {"Undone"};
    if (!result->written)
        title = prose_of("Set your games for “%s”?", result->to);
    else if (result->problem_count > 0)
        title = prose_of("%zu game%s not changed", result->problem_count,
                         result->problem_count == 1 ? " was" : "s were");
    else if (!result->undone)
        title = prose_of("✓ Set for “%s”", result->to);
    widget_title(frame, area, ALIGN_LEFT, title.text, lead_of(view).text);
    if (!result->undone && !ui->output.device.simulated &&
        !profile_suits(&view->to, ui->output.games_output))
        chrome_message(frame, area,
                       prose_of("Your sound is on “%s” just now.", ui->output.games_output).text);
    else if (!view->guesses && notices_shown(&result->notices) > 0)
        chrome_message(frame, area, notice_shown(&result->notices, 0, NOTICE_FOR_WINDOW).text);
}

static void draw(app *ui, scene *frame, box area)
{
    const switch_view *view = ui->state;
    if (view->asks_from)
        draw_question(frame, &area, &view->result);
    else if (view->failure.status != THOCK_OK)
        chrome_card(frame, area, "No game was changed", view->failure.message);
    else
        draw_heading(ui, frame, &area);
    chrome_rows(ui, frame, &area);
}

static void poll(app *ui, int64_t now_ns)
{
    if (!playback_follow_system(ui))
        return;
    ui->page.shown_ns = now_ns;
    ui->window.needs_frame = true;
}

const page switch_page = {.name = "Switch",
                          .state_bytes = sizeof(switch_view),
                          .enter = enter,
                          .leave = leave,
                          .poll = poll,
                          .buttons = buttons,
                          .draw = draw};

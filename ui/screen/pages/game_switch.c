/* Switches all games to a profile. Values that thock has worked out are shown first; those that the
 * player has had before are put back at once. */
#include "calib/support/text.h"
#include "ui/screen/pages/game_pages.h"
#include "ui/screen/pages/game_switch_view.h"

#include <string.h>
#include <thock/time.h>

void switch_page_open(app *ui, const char *to, const char *from)
{
    char name[THOCK_PROFILE_TEXT_BYTES]; /* `to` may point into the profile that is replaced */
    thock_copy_text(name, sizeof name, to ? to : "");
    thock_copy_text(ui->picked.games_tuned_for, sizeof ui->picked.games_tuned_for,
                    from ? from : "");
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
    details_add_all(details, &view->result.notices);
    for (size_t i = 0; i < view->result.game_count; i++) {
        const thock_export_plan *plan = &view->result.games[i].plan;
        for (size_t at = 0; !view->result.games[i].problem.status && at < plan->change_count; at++)
            details_add(details, "%s, %s%s%s: %s.", plan->game->name,
                        plan->by_hand ? plan->game->menu : "", plan->by_hand ? " > " : "",
                        plan->game->keys[plan->changes[at].index].label, plan->changes[at].meaning);
        if (plan->basis == THOCK_BASIS_SHIFTED && plan->game->doubt && !thock_is_step(plan))
            details_add(details, "%s: %s", plan->game->name, plan->game->doubt);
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

static void proceed(switch_view *view)
{
    if (!view->to[0]) {
        ask(view, ASK_TO);
        return;
    }
    run(view, false);
    const thock_switch *result = &view->result;
    bool needs_from = view->failure.status == THOCK_BAD_ARGUMENT ||
                      switch_count_problems(result, THOCK_AMBIGUOUS) > 0;
    if (needs_from && !view->from[0])
        ask(view, ASK_FROM);
    else if (view->failure.status == THOCK_OK && view->last[0] && result->problem_count == 0 &&
             switch_count_changed(result, THOCK_BASIS_SHIFTED) == 0)
        run(view, true);
}

static void enter(app *ui)
{
    switch_view *view = ui->state;
    calibrator_close(ui->sound);
    (void)thock_profile_list(add_name, view, NULL);
    (void)thock_games_profile(view->last);
    thock_copy_text(view->to, sizeof view->to, ui->guide.profile.name);
    thock_copy_text(view->from, sizeof view->from, ui->picked.games_tuned_for);
    ui->picked.games_tuned_for[0] = '\0';
    proceed(view);
    ui->page.shown_ns = thock_now_ns();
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

static void shift_afresh(switch_view *view)
{
    if (view->result.written)
        undo(view);
    view->afresh = true;
    run(view, false);
}

static void act_on_games(app *ui, switch_view *view, const input_event *event)
{
    view->first_row += event->control == CONTROL_DOWN && view->more_below;
    view->first_row -= event->control == CONTROL_UP && view->first_row > 0;
    if (event->control == CONTROL_CONFIRM && game_page_was_read(ui, event)) {
        if (switch_can_go_on(view) && view->result.undone)
            undo(view);
        else if (switch_can_go_on(view))
            run(view, true);
        else
            app_leave(ui);
        ui->page.shown_ns = thock_now_ns();
    } else if (event->control == CONTROL_R && view->can_undo) {
        undo(view);
    } else if (event->control == CONTROL_C && switch_can_shift_afresh(view)) {
        shift_afresh(view);
    }
}

static void act(app *ui, const input_event *event)
{
    switch_view *view = ui->state;
    if (view->stage == SHOW_GAMES && details_act(&view->details, event))
        return;
    if (event->control == CONTROL_BACK) {
        app_leave(ui);
    } else if (view->stage == SHOW_GAMES) {
        act_on_games(ui, view, event);
    } else if (menu_act(&view->list, view->name_count, event) && game_page_was_read(ui, event)) {
        thock_copy_text(view->stage == ASK_TO ? view->to : view->from, THOCK_PROFILE_TEXT_BYTES,
                        view->names[view->list.focus]);
        proceed(view);
        ui->page.shown_ns = thock_now_ns();
    }
}

const page switch_page = {.name = "Switch",
                          .state_bytes = sizeof(switch_view),
                          .enter = enter,
                          .leave = leave,
                          .act = act,
                          .draw = switch_draw};

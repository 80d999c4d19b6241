/* One game: its values now, the new ones, and the ways to choose them. */
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/screen/pages/game_pages.h"
#include "ui/screen/pages/game_view.h"
#include "ui/screen/pages/pages.h"

#include <string.h>
#include <thock/time.h>

enum { MAX_HIT_ERROR_MS = 1000 };

static void gather_details(game_view *view)
{
    const thock_export_plan *plan = &view->plan;
    game_details *details = &view->details;
    details->count = 0;
    if (view->refusal.status != THOCK_OK)
        details_add(details, "%s", view->refusal.message);
    if (view->trouble.status != THOCK_OK)
        details_add(details, "%s", view->trouble.message);
    details_add_all(details, &plan->notices);
    if (plan->path[0])
        details_add(details, "The settings are in %s", plan->path);
    for (size_t i = 0; i < plan->change_count; i++)
        details_add(details, "%s becomes %s: %s.", plan->changes[i].key, plan->changes[i].new_text,
                    plan->changes[i].meaning);
    for (size_t i = 0; i < plan->kept_count; i++)
        details_add(details, "%s is left alone. %s", plan->kept[i].key, plan->kept[i].reason);
    details_add_all(details, &plan->notes);
}

static thock_status plan_from(app *ui, game_start start)
{
    game_view *view = ui->state;
    view->start = start;
    view->request.profile = start == START_PRESENT ? NULL : &ui->guide.profile;
    view->request.switches = start == START_SWITCH;
    view->trouble.status = THOCK_OK;
    thock_status status = thock_plan_export(&view->request, &view->plan, &view->trouble);
    gather_details(view);
    return status;
}

static void forget_edits(game_view *view)
{
    memset(view->request.typed, 0, sizeof view->request.typed);
    view->request.played_late_ms = 0;
    view->typed[0] = '\0';
}

static void label_undo(game_view *view)
{
    const thock_export_plan *undo = &view->plan;
    view->undo_label[0] = '\0';
    if (thock_plan_undo(view->request.game, NULL, &view->plan, NULL) != THOCK_OK ||
        undo->change_count == 0)
        return;
    thock_copy_text(view->undo_label, sizeof view->undo_label, "Undo");
    if (undo->change_count == 1 && !isnan(undo->changes[0].new_ms))
        thock_append_to(view->undo_label, sizeof view->undo_label, ": back to %s",
                        game_ms(undo->changes[0].new_ms).text);
}

/* Finds the starts that work, and returns the one to suggest: never a first guess where the game
 * has a value that the player trusts and thock can place. */
static game_start survey(app *ui)
{
    game_view *view = ui->state;
    const thock_export_plan *plan = &view->plan;
    forget_edits(view);
    label_undo(view);
    view->offered[START_PRESENT] = true;
    view->has_profile = ui->guide.profile.name[0] != '\0';
    if (!view->has_profile)
        return START_PRESENT;
    thock_status status = plan_from(ui, START_SWITCH);
    bool is_there = strcmp(plan->from, ui->guide.profile.name) == 0 && !isnan(plan->present_ms[0]);
    view->offered[START_SWITCH] = strcmp(plan->from, ui->guide.profile.name) != 0 &&
                                  (status == THOCK_OK || status == THOCK_OUT_OF_RANGE);
    status = plan_from(ui, START_FIRST_GUESS);
    view->offered[START_FIRST_GUESS] =
        thock_game_has_sign(plan->game) && (status == THOCK_OK || status == THOCK_OUT_OF_RANGE);
    return view->offered[START_SWITCH]                     ? START_SWITCH
           : view->offered[START_FIRST_GUESS] && !is_there ? START_FIRST_GUESS
                                                           : START_PRESENT;
}

static void enter(app *ui)
{
    game_view *view = ui->state;
    const thock_game *game = thock_game_at(ui->picked.game_index);
    thock_path path;
    view->request = (thock_export_request){.game = game,
                                           .by_hand = !thock_game_find_settings(game, NULL, &path)};
    (void)plan_from(ui, survey(ui));
    view->rows.focus = FIRST_KEY_ROW + (int)thock_game_judging_key(game);
    app_set_typing(ui, !app_on_pad(ui));
    ui->page.shown_ns = thock_now_ns();
}

/* Writes view->plan, and then shows the game as it has become. */
static void carry_out(app *ui, const char *outcome)
{
    game_view *view = ui->state;
    game_start start = view->start;
    view->refusal.status = THOCK_OK;
    if (thock_export_apply(&view->plan, &view->refusal) == THOCK_OK) {
        view->outcome = outcome;
        (void)survey(ui);
        start = START_PRESENT;
    }
    (void)plan_from(ui, start);
    ui->page.shown_ns = thock_now_ns();
}

static void undo(app *ui)
{
    game_view *view = ui->state;
    if (thock_plan_undo(view->request.game, NULL, &view->plan, &view->refusal) == THOCK_OK)
        carry_out(ui, view->plan.by_hand ? "✓ Undone here. Change it back in the game too."
                                         : "✓ Undone.");
    else
        (void)plan_from(ui, view->start);
}

static void confirm(app *ui, const input_event *event)
{
    game_view *view = ui->state;
    if (!game_page_was_read(ui, event))
        return;
    if (game_can_apply(view))
        carry_out(ui,
                  view->plan.by_hand
                      ? "✓ Noted. thock will give you this game's number when you switch."
                      : "✓ Applied. Play a song. If your hits lean late or early, say so here.");
    else
        app_go(ui, is_lost(view) ? &game_folder_page : &games_page);
}

static void set_row(app *ui, double value_ms)
{
    game_view *view = ui->state;
    view->outcome = NULL;
    view->refusal.status = THOCK_OK;
    if (view->rows.focus == hits_row(view)) {
        memset(view->request.typed, 0, sizeof view->request.typed);
        view->request.played_late_ms = clamp(value_ms, -MAX_HIT_ERROR_MS, MAX_HIT_ERROR_MS);
        (void)plan_from(ui, START_PRESENT);
        return;
    }
    view->request.typed[view->rows.focus - FIRST_KEY_ROW] = (thock_given_value){true, value_ms};
    view->request.played_late_ms = 0;
    (void)plan_from(ui, view->start);
}

static void nudge(app *ui, int step_ms)
{
    game_view *view = ui->state;
    view->typed[0] = '\0';
    if (view->rows.focus == START_ROW) {
        int start = (int)view->start;
        do
            start = (start + START_COUNT + (step_ms < 0 ? -1 : 1)) % START_COUNT;
        while (!view->offered[start]);
        forget_edits(view);
        view->outcome = NULL;
        view->refusal.status = THOCK_OK;
        (void)plan_from(ui, (game_start)start);
    } else if (view->rows.focus == hits_row(view)) {
        set_row(ui, view->request.played_late_ms + step_ms);
    } else {
        size_t index = (size_t)(view->rows.focus - FIRST_KEY_ROW);
        const thock_game_key *key = &view->request.game->keys[index];
        double now_ms = game_new_ms(view, index);
        set_row(ui, clamp((isnan(now_ms) ? 0 : round(now_ms)) + step_ms, key->min_ms, key->max_ms));
    }
}

static void type(app *ui, const input_event *event)
{
    game_view *view = ui->state;
    size_t length = strlen(view->typed);
    if (event->control == CONTROL_ERASE && length > 0)
        view->typed[--length] = '\0';
    for (const char *letter = event->text; event->control == CONTROL_TYPE && *letter; letter++) {
        bool fits = (*letter >= '0' && *letter <= '9') || (length == 0 && *letter == '-') ||
                    (strchr(".,", *letter) && !strpbrk(view->typed, ".,"));
        if (fits && length + 1 < sizeof view->typed) {
            view->typed[length++] = *letter;
            view->typed[length] = '\0';
        }
    }
    double value_ms;
    if (thock_parse_number(view->typed, length, &value_ms)) {
        set_row(ui, value_ms);
    } else if (length > 0 || event->control == CONTROL_ERASE) { /* no number is left in the row */
        if (view->rows.focus == hits_row(view))
            view->request.played_late_ms = 0;
        else
            view->request.typed[view->rows.focus - FIRST_KEY_ROW].given = false;
        (void)plan_from(ui, view->start);
    }
}

static void act(app *ui, const input_event *event)
{
    game_view *view = ui->state;
    if (details_act(&view->details, event))
        return;
    int focus = view->rows.focus;
    /* A pointer that merely passes must not take a half-typed number away. */
    if (event->control != CONTROL_POINT || !view->typed[0])
        (void)menu_act(&view->rows, hits_row(view) + thock_game_has_sign(view->request.game),
                       event);
    if (view->rows.focus != focus)
        view->typed[0] = '\0';
    if (event->source != SOURCE_WINDOW && ui->page.typing == app_on_pad(ui))
        app_set_typing(ui, !app_on_pad(ui));

    if (event->control == CONTROL_LEFT || event->control == CONTROL_RIGHT)
        nudge(ui, input_dial_step_ms(event));
    else if ((event->control == CONTROL_TYPE || event->control == CONTROL_ERASE) &&
             view->rows.focus != START_ROW)
        type(ui, event);
    else if (event->control == CONTROL_CONFIRM)
        confirm(ui, event);
    else if (event->control == CONTROL_R && view->undo_label[0])
        undo(ui);
    else if (event->control == CONTROL_C && view->request.game->kind == THOCK_GAME_FILE)
        app_go(ui, &game_folder_page);
    else if (event->control == CONTROL_BACK)
        app_go(ui, &games_page);
    else if (event->control == CONTROL_FOCUS_GAINED) /* the player may have closed the game */
        (void)plan_from(ui, view->start);
}

const page game_page = {.name = "Game",
                        .state_bytes = sizeof(game_view),
                        .enter = enter,
                        .act = act,
                        .draw = game_draw};

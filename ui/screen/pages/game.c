/* What a profile would change in one game, and the key that applies it. */
#include "calib/export/export.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"

#include <string.h>
#include <thock/time.h>

enum { CHANGE_HEIGHT = 52, REMARKS_BYTES = 4096, READING_TIME_MS = 400 };

typedef struct {
    thock_export_plan plan;
    thock_error trouble;
    bool planned;
    int64_t shown_ns;
} game_view;

static void enter(app *ui)
{
    game_view *view = ui->state;
    thock_export_request request = {.game = thock_game_at(ui->game_index),
                                    .profile = &ui->guide.profile};
    view->planned = thock_plan_export(&request, &view->plan, &view->trouble) == THOCK_OK;
    view->shown_ns = thock_now_ns();
}

static bool can_apply(const game_view *view)
{
    return view->planned && view->plan.game->kind == THOCK_GAME_FILE &&
           view->plan.change_count > 0 && !view->plan.written;
}

static void undo(app *ui)
{
    game_view *view = ui->state;
    thock_export_plan undone;
    if (thock_export_undo(view->plan.game, view->plan.path, &undone, &view->trouble) != THOCK_OK)
        return;
    app_toast(ui, "Taken back");
    app_go(ui, &game_page);
}

static void act(app *ui, const input_event *event)
{
    game_view *view = ui->state;
    /* A double press on the list must not write what nobody saw. */
    bool was_seen = event->stamp_ns - view->shown_ns > ns_from_ms(READING_TIME_MS);
    if (event->does == ACTION_CONFIRM && can_apply(view)) {
        if (was_seen && thock_export_apply(&view->plan, &view->trouble) == THOCK_OK)
            view->trouble.status = THOCK_OK;
    } else if (event->does == ACTION_AGAIN && view->plan.written) {
        undo(ui);
    } else if (event->does == ACTION_BACK || event->does == ACTION_CONFIRM) {
        app_go(ui, &games_page);
    }
}

static void draw_change(scene *frame, box *area, const thock_export_change *change)
{
    box row = widget_panel(frame, box_cut_top(area, CHANGE_HEIGHT));
    box_cut_top(area, SPACE_SMALL);
    text_style style = flush_right(inked(TEXT_HEADING, COLOUR_AMBER));
    box_cut_right(&row, text_format(frame, row, style, "%s%s %s", change->relative ? "add " : "",
                                    change->new_text, change->unit) +
                            SPACE);
    if (change->has_old)
        box_cut_right(&row,
                      text_format(frame, row, flush_right(TEXT_BODY), "%s   →", change->old_text) +
                          SPACE);
    text_line(frame, row, TEXT_HEADING, change->key);
}

static void draw_remarks(scene *frame, box area, const thock_export_plan *plan)
{
    char remarks[REMARKS_BYTES] = "";
    for (size_t index = 0; index < plan->warnings.count; index++)
        thock_append_to(remarks, sizeof remarks, "• %s\n", plan->warnings.items[index].message);
    for (size_t index = 0; index < plan->kept_count; index++)
        thock_append_to(remarks, sizeof remarks, "• %s: %s\n", plan->kept[index].key,
                        plan->kept[index].reason);
    for (size_t index = 0; index < plan->notes.count; index++)
        if (strcmp(plan->notes.items[index].code, "close_game") != 0)
            thock_append_to(remarks, sizeof remarks, "• %s\n", plan->notes.items[index].message);
    text_paragraph(frame, &area, TEXT_SMALL, remarks);
}

static void draw_plan(scene *frame, box area, const game_view *view)
{
    const thock_export_plan *plan = &view->plan;
    if (plan->path[0])
        text_paragraph(frame, &area, TEXT_SMALL, plan->path);
    else
        text_format(frame, box_cut_top(&area, line_height(TEXT_BODY)), TEXT_BODY,
                    "Type this into the game, under %s", plan->game->menu);
    box_cut_top(&area, SPACE_SMALL);
    for (size_t index = 0; index < plan->change_count; index++)
        draw_change(frame, &area, &plan->changes[index]);
    if (view->trouble.status != THOCK_OK)
        widget_notice(frame, &area, COLOUR_AMBER, view->trouble.message);
    else if (plan->written)
        widget_notice(frame, &area, COLOUR_TEAL,
                      "✓ Applied. The file as it was is kept beside it.");
    else if (can_apply(view) && plan->notes.count > 0)
        widget_notice(frame, &area, COLOUR_AMBER, plan->notes.items[0].message);
    else if (plan->change_count == 0)
        widget_notice(frame, &area, COLOUR_TEAL, "There is nothing to change.");
    draw_remarks(frame, area, plan);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    const game_view *view = ui->state;
    const hint hints[] = {{ACTION_CONFIRM, can_apply(view) ? "Apply" : "Other games"},
                          {ACTION_AGAIN, view->plan.written ? "Undo" : NULL},
                          {ACTION_BACK, "Back"},
                          {0}};
    box area = chrome_page(ui, frame, hints).body;
    text_line(frame, box_cut_top(&area, line_height(TEXT_TITLE)), TEXT_TITLE,
              thock_game_at(ui->game_index)->name);
    if (view->planned) {
        draw_plan(frame, area, view);
    } else {
        box_cut_top(&area, SPACE);
        widget_notice(frame, &area, COLOUR_AMBER, view->trouble.message);
    }
}

const page game_page = {
    .name = "Change", .state_bytes = sizeof(game_view), .enter = enter, .act = act, .draw = draw};

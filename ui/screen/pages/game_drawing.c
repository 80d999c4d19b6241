/* Draws one game's page. */
#include "ui/screen/pages/game_view.h"

#include "calib/support/text.h"
#include "ui/screen/draw/widgets.h"

#include <string.h>

enum { ROW_HEIGHT = 46, ARROW_WIDTH = 36, NUMBER_WIDTH = 190, START_WIDTH = 420, OLD_WIDTH = 170 };

bool game_can_apply(const game_view *view)
{
    const thock_export_plan *plan = &view->plan;
    if (view->trouble.status != THOCK_OK || (plan->by_hand && !plan->game->menu))
        return false;
    for (size_t i = 0; i < plan->change_count; i++)
        if (plan->changes[i].relative)
            return false;
    return plan->change_count > 0 || (view->start == START_SWITCH && !plan->by_hand);
}

double game_new_ms(const game_view *view, size_t key)
{
    const thock_export_change *change = thock_change_of(&view->plan, key);
    if (change)
        return change->relative ? NAN : change->new_ms;
    return view->request.typed[key].given ? view->request.typed[key].ms
                                          : view->plan.present_ms[key];
}

/* A label, and a value between two arrows. Returns the room that is left between them. */
static box draw_row(scene *frame, box *area, const game_view *view, int row, const char *label,
                    const char *value, bool changed)
{
    bool in_focus = row == view->rows.focus;
    box place = box_cut_top(area, ROW_HEIGHT);
    box_cut_top(area, SPACE_TINY);
    scene_fill(frame, place, RADIUS, in_focus ? COLOUR_RAISED : COLOUR_PANEL);
    if (in_focus)
        scene_outline(frame, place, RADIUS, STROKE, COLOUR_AMBER);
    scene_add_target(frame, place, CONTROL_NUMBER, row);
    box_cut_left(&place, SPACE + SPACE_TINY);
    box more = box_cut_right(&place, ARROW_WIDTH + SPACE_SMALL);
    box field = box_cut_right(&place, row == START_ROW ? START_WIDTH : NUMBER_WIDTH);
    box less = box_cut_right(&place, ARROW_WIDTH);
    text_style style = centred(row == START_ROW ? TEXT_LABEL : TEXT_HEADING);
    if (in_focus && view->typed[0]) {
        scene_fill(frame, box_inset(field, 0, SPACE_TINY), RADIUS_SMALL, COLOUR_BACKGROUND);
        text_format(frame, field, inked(style, COLOUR_AMBER), "%s ms", view->typed);
    } else {
        text_line(frame, field, changed ? inked(style, COLOUR_AMBER) : style, value);
    }
    if (row != START_ROW || view->offered[START_SWITCH] || view->offered[START_FIRST_GUESS]) {
        colour ink = in_focus ? COLOUR_TEXT : COLOUR_MUTED;
        widget_chevron(frame, box_middle(less), (point){-SPACE_TINY, 0}, ink);
        widget_chevron(frame, box_middle(more), (point){SPACE_TINY, 0}, ink);
        scene_add_target(frame, less, CONTROL_LEFT, row);
        scene_add_target(frame, more, CONTROL_RIGHT, row);
    }
    box_cut_left(&place, text_line(frame, place, inked(TEXT_BODY, COLOUR_TEXT), label));
    return place;
}

static void draw_start(const app *ui, scene *frame, box *area, const game_view *view)
{
    char words[2 * THOCK_PROFILE_TEXT_BYTES] = "What the game has now";
    if (view->start != START_PRESENT)
        thock_print_to(words, sizeof words, "%s “%s”",
                       view->start == START_FIRST_GUESS             ? "A first guess for"
                       : view->plan.basis == THOCK_BASIS_REMEMBERED ? "What you had on"
                                                                    : "Your value, moved to",
                       ui->guide.profile.name);
    draw_row(frame, area, view, START_ROW, "Start from", words, false);
}

static void draw_key(scene *frame, box *area, const game_view *view, size_t key)
{
    const thock_export_change *change = thock_change_of(&view->plan, key);
    figure_text value =
        change && change->relative ? game_step(change->new_ms) : game_ms(game_new_ms(view, key));
    box room = draw_row(frame, area, view, FIRST_KEY_ROW + (int)key,
                        view->request.game->keys[key].label, value.text, change != NULL);
    box_cut_right(&room, SPACE_LARGE);
    if (change && !isnan(change->old_ms))
        text_format(frame, box_cut_right(&room, OLD_WIDTH), flush_right(TEXT_BODY), "now %s",
                    game_ms(change->old_ms).text);
}

static void draw_hits(scene *frame, box *area, const game_view *view)
{
    double late_ms = view->request.played_late_ms;
    char words[2 * sizeof(figure_text)] = "on time";
    if (late_ms != 0)
        thock_print_to(words, sizeof words, "%s %s", game_ms(fabs(late_ms)).text,
                       late_ms < 0 ? "early" : "late");
    box room = draw_row(frame, area, view, hits_row(view), "My hits average", words, late_ms != 0);
    if (view->rows.focus == hits_row(view))
        text_line(frame, room, flush_right(TEXT_SMALL), "Minus is early, plus is late.");
}

static void advise_by_hand(const game_view *view, char *words, size_t capacity)
{
    const thock_game *game = view->request.game;
    if (is_lost(view))
        thock_append_to(words, capacity, "thock has not found this game's settings. ");
    if (view->plan.change_count == 0 && !isnan(view->plan.present_ms[0]))
        thock_append_to(words, capacity, "This is what you last told thock. ");
    else if (view->plan.change_count == 0 && game->menu)
        thock_append_to(words, capacity,
                        "Type the number that the game has now, and thock will remember it. ");
    else if (view->plan.change_count > 0)
        thock_append_to(words, capacity, "Set this yourself in the game%s%s. ",
                        game->menu ? ", under " : "", game->menu ? game->menu : "");
    if (is_lost(view))
        thock_append_to(words, capacity, "If you choose its folder, thock can set it for you.");
}

static const char *advice_for(const game_view *view)
{
    if (!thock_game_has_sign(view->request.game))
        return "Calibrate in the game itself. thock remembers the result for each set-up, and "
               "puts it back when you switch.";
    if (view->plan.change_count == 0 && !view->has_profile)
        return "Type a number, or play a song and say how your hits average. For a first guess, "
               "calibrate, or pick a set-up under Profiles.";
    if (view->plan.change_count == 0)
        return "Type a number or use the arrows. Or play a song, and say how your hits average.";
    if (view->start == START_FIRST_GUESS)
        return "This is a first guess. Apply it and play a song, then say how your hits average.";
    return "Close the game before you apply this, or it will put its old value back.";
}

static void draw_notice(scene *frame, box area, const game_view *view)
{
    char words[DETAIL_BYTES] = "";
    thock_status failure = view->refusal.status ? view->refusal.status : view->trouble.status;
    notice_text weightiest = game_warning_words(&view->plan.notices);
    const char *warning = weightiest.text[0] ? weightiest.text : NULL;
    colour tint = COLOUR_AMBER;
    if (failure == THOCK_OUT_OF_RANGE) {
        thock_copy_text(words, sizeof words, view->trouble.message);
    } else if (failure != THOCK_OK) {
        thock_print_to(words, sizeof words, "Nothing was changed. %s%s",
                       game_problem_words(failure),
                       failure == THOCK_NOT_READY ? "" : " Details says more.");
    } else if (view->outcome) {
        thock_copy_text(words, sizeof words, view->outcome);
        tint = COLOUR_TEAL;
    } else if (view->plan.by_hand) {
        if (thock_has_notice(&view->plan.notices, NOTICE_REPLACES_OWN_VALUE))
            thock_copy_text(words, sizeof words, "If your own value feels right, keep it. ");
        advise_by_hand(view, words, sizeof words);
        tint = COLOUR_BLUE;
    } else {
        thock_copy_text(words, sizeof words, warning ? warning : advice_for(view));
        tint = warning ? COLOUR_AMBER : COLOUR_BLUE;
    }
    box_cut_top(&area, SPACE_TINY);
    widget_notice(frame, &area, tint, words);
}

static const char *main_label(const game_view *view)
{
    if (game_can_apply(view))
        return view->plan.by_hand ? "I have set it" : "Apply";
    return is_lost(view) ? "Choose its folder" : "Done";
}

void game_draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    game_view *view = ui->state;
    const thock_game *game = view->request.game;
    if (view->details.open) {
        details_draw(ui, frame, &view->details);
        return;
    }
    bool can_undo = view->undo_label[0] != '\0';
    bool picks_folder = is_lost(view) && !game_can_apply(view);
    const hint hints[] = {
        {CONTROL_LEFT, "Change"},
        {CONTROL_CONFIRM, picks_folder ? "Folder" : main_label(view)},
        {CONTROL_R, can_undo ? "Undo" : NULL},
        {CONTROL_C, game->kind == THOCK_GAME_FILE && !picks_folder ? "Folder" : NULL},
        {CONTROL_TAB, view->details.count > 0 ? "Details" : NULL},
        {CONTROL_BACK, "Back"},
        {0}};
    const hint buttons[] = {
        {CONTROL_CONFIRM, main_label(view)},
        {CONTROL_R, can_undo ? view->undo_label : NULL},
        {CONTROL_C, is_lost(view) && game_can_apply(view) ? "Choose its folder" : NULL},
        {0}};
    box area = chrome_page_with(ui, frame, hints).body;
    text_line(frame, box_cut_top(&area, line_height(TEXT_TITLE)), TEXT_TITLE, game->name);
    box_cut_top(&area, SPACE_SMALL);
    game_draw_buttons(frame, &area, buttons);
    draw_start(ui, frame, &area, view);
    for (size_t key = 0; key < thock_game_key_count(game); key++)
        draw_key(frame, &area, view, key);
    if (thock_game_has_sign(game))
        draw_hits(frame, &area, view);
    draw_notice(frame, area, view);
}

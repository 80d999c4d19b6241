/* What the comparison without taps found, its two profiles, and a TV's picture. */
#include "calib/profile/store.h"
#include "calib/support/text.h"
#include "ui/screen/pages/parts.h"

#include <string.h>

typedef struct {
    profile_lag lag;
    thock_error trouble;
} result_view;

static const char *output_of(const comparison_state *compare, int side)
{
    return compare->found.results[side].stream.output;
}

/* An output keeps its profile, and a new profile takes its output's name. A name such as "default"
 * says nothing. */
static void suggest_name(comparison_state *compare, int side)
{
    static const char *const PLAIN_NAMES[COMPARED_SIDES] = {"Earbuds", "Speakers"};
    const char *name = output_of(compare, side);
    if (compare->names[side][0] &&
        (!name[0] || profile_check_name(compare->names[side], name, NULL) == THOCK_OK))
        return;
    thock_profile match = profile_of_output(name);
    bool shares_a_socket = strcmp(name, output_of(compare, !side)) == 0;
    if (match.name[0] && !(shares_a_socket && side == COMPARED_NEW))
        name = match.name;
    else if (shares_a_socket || thock_output_is_generic(name))
        name = PLAIN_NAMES[side];
    thock_copy_printable(compare->names[side], sizeof compare->names[side], name);
}

static void enter(app *ui)
{
    result_view *view = ui->state;
    comparison_state *compare = &ui->guide.comparison;
    thock_profile profiles[COMPARED_SIDES];
    for (compared_side side = COMPARED_NEW; side <= COMPARED_USUAL; side++) {
        suggest_name(compare, (int)side);
        profiles[side] = comparison_profile(&compare->found, side, compare->names[side]);
    }
    thock_difference difference;
    if (thock_profile_difference(&profiles[COMPARED_USUAL], &profiles[COMPARED_NEW], &difference,
                                 NULL, &view->trouble) == THOCK_OK)
        view->lag.sound = difference.sound;
    thock_copy_text(view->lag.other, sizeof view->lag.other, compare->names[COMPARED_USUAL]);
}

static bool save_both(app *ui)
{
    result_view *view = ui->state;
    comparison_state *compare = &ui->guide.comparison;
    for (int side = 0; side < COMPARED_SIDES; side++)
        if (output_of(compare, side)[0] &&
            profile_check_name(compare->names[side], output_of(compare, side), &view->trouble) !=
                THOCK_OK)
            return false;
    if (comparison_save(&compare->found, compare->names[COMPARED_NEW],
                        compare->names[COMPARED_USUAL], &ui->outcome->notices,
                        &view->trouble) != THOCK_OK)
        return false;
    (void)thock_profile_load(compare->names[COMPARED_NEW], &ui->outcome->saved, NULL);
    compare->found = (output_comparison){0};
    return true;
}

/* While sound is still on the usual output, the games stay set for it. */
static void turn_to_games(app *ui)
{
    const comparison_state *compare = &ui->guide.comparison;
    const char *usual = compare->names[COMPARED_USUAL];
    (void)playback_follow_system(ui);
    bool stays = strcmp(profile_of_output(ui->output.games_output).name, usual) == 0 &&
                 strcmp(ui->outcome->saved.output, ui->output.games_output) != 0;
    switch_order *order = switch_to(ui, stays ? usual : compare->names[COMPARED_NEW]);
    char last[THOCK_PROFILE_TEXT_BYTES];
    if (!thock_games_profile(last)) {
        thock_copy_text(order->from, sizeof order->from, usual);
        order->at_once = stays;
    }
}

static void save(app *ui)
{
    if (save_both(ui))
        turn_to_games(ui);
}

static void save_a_tv(app *ui)
{
    if (!save_both(ui))
        return;
    ui->guide.comparison.side = COMPARED_NEW;
    ui->guide.comparison.is_timing_pictures = true;
    app_go(ui, &compare_picture_page);
}

static thock_status take_name(app *ui, const char *name, thock_error *error)
{
    comparison_state *compare = &ui->guide.comparison;
    thock_status status = profile_check_name(name, output_of(compare, (int)compare->side), error);
    if (status == THOCK_OK) {
        thock_copy_text(compare->names[compare->side], sizeof *compare->names, name);
        app_go(ui, &compare_result_page);
    }
    return status;
}

static void ask_name(app *ui)
{
    ui->guide.comparison.side = (compared_side)ui->page.item;
    ui->picked.naming = (name_order){.take = take_name, .back = &compare_result_page};
}

static void buttons(const app *ui, button_list *list)
{
    const comparison_state *compare = &ui->guide.comparison;
    if (comparison_is_simulated(&compare->found)) {
        ADD_CHOICE(list, "Home", .opens = &home_page, .key = CONTROL_BACK);
        return;
    }
    ADD_CHOICE(list, "Save", save);
    ADD_CHOICE(list, "It is a TV: save, and time its picture", save_a_tv);
    ADD_KEY(list, CONTROL_R, "Rename", ask_name, &name_page, .item = COMPARED_NEW);
    if (!compare->found.reuses_usual)
        ADD_KEY(list, CONTROL_TAB, "Rename the usual one", ask_name, &name_page,
                .item = COMPARED_USUAL);
    ADD_KEY(list, CONTROL_BACK, "Leave", app_leave);
}

static void draw(app *ui, scene *frame, box area)
{
    const result_view *view = ui->state;
    const comparison_state *compare = &ui->guide.comparison;

    chrome_comparison_stages(ui, frame, COMPARISON_SAVE);
    widget_title(frame, &area, ALIGN_LEFT, compare->names[COMPARED_NEW], "");
    profile_draw_lag(frame, &area, &view->lag);
    box_cut_top(&area, SPACE_SMALL);
    if (view->trouble.status != THOCK_OK)
        chrome_message(frame, &area, view->trouble.message);
    else if (comparison_is_simulated(&compare->found))
        widget_notice(frame, &area, COLOUR_VIOLET,
                      "Simulated: the virtual device makes no sound, so this is not saved.");
    else
        widget_notice(frame, &area, COLOUR_TEAL, difference_advice(view->lag.sound));
    for (int side = 0; side < COMPARED_SIDES; side++)
        if (compare->found.doubts[side])
            widget_notice(frame, &area, COLOUR_AMBER, compare->found.doubts[side]);
}

const page compare_result_page = {.name = "Compare: result",
                                  .state_bytes = sizeof(result_view),
                                  .enter = enter,
                                  .buttons = buttons,
                                  .draw = draw};

/* Comes before the sight step on each screen, and after it. The picture's difference needs both. */
static void enter_picture(app *ui)
{
    comparison_state *compare = &ui->guide.comparison;
    if (!ui->guide.steps_done)
        return;
    bool was_timed = app_has_new_offsets(ui);
    if (was_timed &&
        !app_succeeds(ui, playback_save(ui, compare->names[compare->side], &ui->failure)))
        return;
    ui->guide.steps_done = false;
    flow_reset(&ui->flow, NULL);
    thock_profile usual = {0};
    (void)thock_profile_load(compare->names[COMPARED_USUAL], &usual, NULL);
    (void)thock_profile_load(compare->names[COMPARED_NEW], &ui->outcome->saved, NULL);
    if (!was_timed || usual.video.method)
        turn_to_games(ui);
    compare->side = COMPARED_USUAL;
}

/* It is silent, so any output will do. */
static void time_picture(app *ui)
{
    guide_state *guide = &ui->guide;
    (void)thock_profile_load(guide->comparison.names[guide->comparison.side], &guide->profile,
                             NULL);
    flow_reset(&ui->flow, &guide->profile);
    guide->output_known = true;
    guide_start_at(guide, STEP_SIGHT);
    app_go_on(ui);
}

static void picture_buttons(const app *ui, button_list *list)
{
    (void)ui;
    ADD_CHOICE(list, "It is there", time_picture);
    ADD_CHOICE(list, "Skip the picture", turn_to_games, .key = CONTROL_BACK);
}

static void draw_picture(app *ui, scene *frame, box area)
{
    if (ui->guide.comparison.side == COMPARED_NEW)
        chrome_card(frame, area, "Put this window on the TV",
                    "A TV's picture is late too. Turn its Game Mode on. You will then tap along "
                    "with a bouncing ball, for half a minute.");
    else
        chrome_card(frame, area, "Now on your usual screen",
                    "Move this window back, and tap along once more, so that thock can compare "
                    "the two.");
}

const page compare_picture_page = {
    .name = "Compare: picture",
    .enter = enter_picture,
    .buttons = picture_buttons,
    .draw = draw_picture,
};

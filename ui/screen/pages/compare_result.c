/* What the comparison without taps found, and the two profiles that it goes into. */
#include "calib/games/difference.h"
#include "calib/games/switch.h"
#include "calib/profile/catalogue.h"
#include "calib/support/text.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/game_pages.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/pages/profile_view.h"

#include <string.h>

enum { FINISH, RENAME_NEW, RENAME_USUAL, CHOICE_COUNT };
enum { FIGURE_HEIGHT = 148 };

typedef struct {
    thock_figure difference;
    thock_error trouble;
    menu choices;
} result_view;

/* A profile that was made on an output keeps its name. A name such as "default" says nothing. */
static void suggest_names(comparison_way *way)
{
    static const char *const PLAIN_NAMES[COMPARED_SIDES] = {"Earbuds", "Speakers"};
    const loopback_result *results = way->found.results;
    bool on_one_device = strcmp(results[0].stream.output, results[1].stream.output) == 0;
    for (int side = 0; side < COMPARED_SIDES; side++) {
        const char *name = results[side].stream.output;
        thock_profile match;
        if (on_one_device || thock_output_is_generic(name))
            name = PLAIN_NAMES[side];
        else if (thock_profile_match(name, &match, NULL) == THOCK_OK)
            name = match.name;
        thock_copy_printable(way->names[side], sizeof way->names[side], name);
    }
}

static void enter(app *ui)
{
    result_view *view = ui->state;
    comparison_way *way = &ui->guide.comparison;
    if (!way->names[COMPARED_NEW][0])
        suggest_names(way);
    thock_profile from =
        comparison_profile(&way->found, COMPARED_USUAL, way->names[COMPARED_USUAL]);
    thock_profile to = comparison_profile(&way->found, COMPARED_NEW, way->names[COMPARED_NEW]);
    thock_difference difference;
    if (thock_profile_difference(&from, &to, &difference, NULL, &view->trouble) == THOCK_OK)
        view->difference = difference.sound;
}

static void save(app *ui)
{
    result_view *view = ui->state;
    comparison_way *way = &ui->guide.comparison;
    const char *to = way->names[COMPARED_NEW], *from = way->names[COMPARED_USUAL];
    if (comparison_save(&way->found, to, from, &ui->outcome->notices, &view->trouble) != THOCK_OK)
        return;
    (void)thock_profile_load(to, &ui->outcome->saved, NULL);
    way->found = (output_comparison){0};
    app_toast(ui, "Both are saved");
    char games_are_on[THOCK_PROFILE_TEXT_BYTES];
    switch_page_open(ui, to, thock_games_profile(games_are_on) ? NULL : from);
}

static int choice_count(const app *ui)
{
    return comparison_is_simulated(&ui->guide.comparison.found) ? RENAME_NEW : CHOICE_COUNT;
}

static void act(app *ui, const input_event *event)
{
    result_view *view = ui->state;
    if (event->control == CONTROL_BACK)
        app_leave(ui);
    if (!choices_act(&view->choices, choice_count(ui), event))
        return;
    if (view->choices.focus != FINISH) {
        ui->guide.comparison.side =
            view->choices.focus == RENAME_NEW ? COMPARED_NEW : COMPARED_USUAL;
        app_go(ui, &compare_name_page);
    } else if (comparison_is_simulated(&ui->guide.comparison.found)) {
        app_go(ui, &home_page);
    } else {
        save(ui);
    }
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {
        {CONTROL_LEFT, "Choose"}, {CONTROL_CONFIRM, "OK"}, {CONTROL_BACK, "Leave"}, {0}};
    const result_view *view = ui->state;
    const comparison_way *way = &ui->guide.comparison;
    bool simulated = comparison_is_simulated(&way->found);
    const char *const labels[CHOICE_COUNT] = {simulated ? "Home" : "Save both",
                                              "Rename the new one", "Rename the usual"};
    char caption[3 * THOCK_PROFILE_TEXT_BYTES];
    thock_print_to(caption, sizeof caption, "“%s” against “%s”", way->names[COMPARED_NEW],
                   way->names[COMPARED_USUAL]);
    figure_words words = describe_difference(view->difference);

    page_layout layout = chrome_page_with(ui, frame, hints);
    chrome_comparison_stages(ui, frame, &layout, COMPARISON_SAVE);
    box area = layout.body;
    choices_draw(frame, &view->choices, &area, labels, choice_count(ui));
    widget_title(frame, &area, ALIGN_LEFT, "The difference", "");
    widget_figure(frame, box_cut_top(&area, FIGURE_HEIGHT), COLOUR_AMBER, caption, words.value,
                  words.detail);
    box_cut_top(&area, SPACE);
    if (view->trouble.status != THOCK_OK)
        chrome_message(frame, &area, view->trouble.message);
    else if (simulated)
        widget_notice(frame, &area, COLOUR_VIOLET,
                      "Simulated: the virtual device makes no sound, so this is not saved.");
    else
        widget_notice(frame, &area, COLOUR_TEAL, difference_advice(view->difference));
    for (int side = 0; side < COMPARED_SIDES; side++)
        if (way->found.doubts[side])
            widget_notice(frame, &area, COLOUR_AMBER, way->found.doubts[side]);
}

const page compare_result_page = {.name = "Compare: result",
                                  .state_bytes = sizeof(result_view),
                                  .enter = enter,
                                  .act = act,
                                  .draw = draw};

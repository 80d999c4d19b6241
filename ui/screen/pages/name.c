/* Names a profile: the calibration's, which is then saved, or one of the comparison's two.
 * The names that it offers need no keyboard. */
#include "calib/support/text.h"
#include "measure/calibration/grade.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/playback.h"

#include <string.h>

enum { TYPED_ROW, MAX_NAMES = 64 };

typedef struct {
    menu list;
    char names[MAX_NAMES][THOCK_PROFILE_TEXT_BYTES];
    bool taken[MAX_NAMES];
    int count;
    thock_error trouble;
} name_view;

static bool is_for_comparison(const app *ui)
{
    return ui->page.current == &compare_name_page;
}

static void copy_name(const name_view *view, int row, char name[THOCK_PROFILE_TEXT_BYTES])
{
    const char *text = view->names[row];
    size_t length = strlen(text);
    thock_trim(&text, &length);
    thock_copy_text(name, length + 1, text);
}

static void check_taken(name_view *view, int row)
{
    char name[THOCK_PROFILE_TEXT_BYTES];
    thock_profile profile;
    copy_name(view, row, name);
    view->taken[row] = name[0] && thock_profile_load(name, &profile, NULL) == THOCK_OK;
}

static void offer(name_view *view, const char *name)
{
    for (int row = TYPED_ROW + 1; row < view->count; row++)
        if (strcmp(view->names[row], name) == 0)
            return;
    if (view->count == MAX_NAMES)
        return;
    thock_copy_text(view->names[view->count], sizeof *view->names, name);
    check_taken(view, view->count++);
}

static void offer_saved(const thock_profile *profile, const thock_error *problem, void *user)
{
    if (!problem)
        offer(user, profile->name);
}

static void enter(app *ui)
{
    static const char *const READY_NAMES[] = {"Speakers", "Headphones", "Earbuds", "TV"};
    name_view *view = ui->state;
    const comparison_way *way = &ui->guide.comparison;
    offer(view, is_for_comparison(ui) ? way->names[way->side] : ui->guide.profile.name);
    for (size_t index = 0; index < SDL_arraysize(READY_NAMES); index++)
        offer(view, READY_NAMES[index]);
    (void)thock_profile_list(offer_saved, view, NULL);
    if (app_on_pad(ui) && !view->names[TYPED_ROW][0])
        view->list.focus = TYPED_ROW + 1;
    app_set_typing(ui, true);
}

/* With offsets that are fine there is nothing to put into a game. */
static void save(app *ui, const char *name)
{
    name_view *view = ui->state;
    const thock_profile *saved = &ui->outcome->saved;
    if (playback_save(ui, name, &view->trouble) != THOCK_OK)
        return;
    ui->guide.profile = *saved;
    flow_reset(app_flow(ui), saved);
    app_toast(ui, "Your profile is saved");
    bool is_fine =
        grade_offset(saved->audio) == GRADE_FINE && grade_offset(saved->video) == GRADE_FINE;
    app_go(ui, is_fine ? &home_page : &games_page);
}

static void take_name(app *ui)
{
    const name_view *view = ui->state;
    comparison_way *way = &ui->guide.comparison;
    char name[THOCK_PROFILE_TEXT_BYTES];
    copy_name(view, view->list.focus, name);
    if (!name[0]) {
        app_toast(ui, "It needs a name");
    } else if (is_for_comparison(ui)) {
        thock_copy_text(way->names[way->side], sizeof *way->names, name);
        app_go(ui, &compare_result_page);
    } else {
        save(ui, name);
    }
}

static void edit(name_view *view, const input_event *event)
{
    char *typed = view->names[TYPED_ROW];
    size_t length = strlen(typed);
    if (event->control == CONTROL_TYPE)
        thock_copy_text(typed + length, sizeof *view->names - length, event->text);
    else if (length > 0)
        typed[text_character_start(typed, length - 1)] = '\0';
    view->list.focus = TYPED_ROW;
    check_taken(view, TYPED_ROW);
}

static void act(app *ui, const input_event *event)
{
    name_view *view = ui->state;
    if (menu_act(&view->list, view->count, event) && event->control == CONTROL_CONFIRM)
        take_name(ui);
    else if (event->control == CONTROL_TYPE || event->control == CONTROL_ERASE)
        edit(view, event);
    else if (event->control == CONTROL_BACK)
        app_go(ui, is_for_comparison(ui) ? &compare_result_page : &result_page);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    bool compares = is_for_comparison(ui);
    const hint hints[] = {{CONTROL_UP, "Choose"},
                          {CONTROL_CONFIRM, compares ? "OK" : "Save"},
                          {CONTROL_BACK, "Back"},
                          {0}};
    name_view *view = ui->state;

    menu_row rows[MAX_NAMES] = {0};
    const char *if_taken = compares ? "Keeps its offsets" : "Replaces its offsets";
    for (int row = 0; row < view->count; row++)
        rows[row] =
            (menu_row){.title = view->names[row], .value = view->taken[row] ? if_taken : NULL};
    rows[TYPED_ROW].prompt = "Type a name, or pick one below";

    page_layout layout = chrome_page_with(ui, frame, hints);
    if (compares)
        chrome_comparison_stages(ui, frame, &layout, COMPARISON_SAVE);
    else
        chrome_stages(ui, frame, &layout, STAGE_SAVE);
    box area = layout.body;
    widget_title(frame, &area, ALIGN_LEFT, "Name this set-up",
                 "Each way of listening has its own delay, and so its own profile.");
    if (view->trouble.status != THOCK_OK)
        chrome_message(frame, &area, view->trouble.message);
    menu_draw(frame, &view->list, area, rows, view->count);
}

const page name_page = {
    .name = "Name", .state_bytes = sizeof(name_view), .enter = enter, .act = act, .draw = draw};

const page compare_name_page = {.name = "Compare: name",
                                .state_bytes = sizeof(name_view),
                                .enter = enter,
                                .act = act,
                                .draw = draw};

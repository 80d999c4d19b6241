/* Names the result and saves it. The ready-made names need no keyboard. */
#include "calib/support/text.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/playback.h"

#include <string.h>

enum { TYPED_ROW, ROW_COUNT = 5 };
static const char *const READY_NAMES[ROW_COUNT] = {NULL, "Speakers", "Headphones", "Earbuds", "TV"};

typedef struct {
    menu list;
    char typed[THOCK_PROFILE_TEXT_BYTES];
    bool taken[ROW_COUNT];
    thock_error trouble;
} name_view;

static void copy_name(const name_view *view, int row, char name[THOCK_PROFILE_TEXT_BYTES])
{
    const char *text = row == TYPED_ROW ? view->typed : READY_NAMES[row];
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

static void enter(app *ui)
{
    name_view *view = ui->state;
    thock_copy_text(view->typed, sizeof view->typed, ui->guide.profile.name);
    for (int row = 0; row < ROW_COUNT; row++)
        check_taken(view, row);
    if (ui->on_pad && !view->typed[0])
        view->list.focus = TYPED_ROW + 1;
    app_set_typing(ui, true);
}

static void save(app *ui)
{
    name_view *view = ui->state;
    char name[THOCK_PROFILE_TEXT_BYTES];
    copy_name(view, view->list.focus, name);
    if (!name[0]) {
        app_toast(ui, "It needs a name");
    } else if (playback_save(ui, name, &view->trouble) == THOCK_OK) {
        ui->guide.profile = ui->outcome->saved;
        app_toast(ui, "Your profile is saved");
        app_go(ui, &games_page);
    }
}

static void edit(name_view *view, const input_event *event)
{
    size_t length = strlen(view->typed);
    if (event->does == ACTION_TYPE)
        thock_copy_text(view->typed + length, sizeof view->typed - length, event->text);
    else if (length > 0)
        view->typed[text_character_start(view->typed, length - 1)] = '\0';
    view->list.focus = TYPED_ROW;
    check_taken(view, TYPED_ROW);
}

static void act(app *ui, const input_event *event)
{
    name_view *view = ui->state;
    if (menu_act(&view->list, ROW_COUNT, event) && event->does == ACTION_CONFIRM)
        save(ui);
    else if (event->does == ACTION_TYPE || event->does == ACTION_ERASE)
        edit(view, event);
    else if (event->does == ACTION_BACK)
        app_go(ui, &result_page);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {
        {ACTION_UP, "Choose"}, {ACTION_CONFIRM, "Save"}, {ACTION_BACK, "Back"}, {0}};
    name_view *view = ui->state;

    menu_row rows[ROW_COUNT];
    for (int row = 0; row < ROW_COUNT; row++)
        rows[row] = (menu_row){.title = row == TYPED_ROW ? view->typed : READY_NAMES[row],
                               .value = view->taken[row] ? "Replaces its offsets" : NULL};
    rows[TYPED_ROW].prompt = "Type a name, or pick one below";

    page_layout layout = chrome_page(ui, frame, hints);
    chrome_stages(ui, frame, &layout, STAGE_SAVE);
    box area = layout.body;
    widget_title(frame, &area, ALIGN_LEFT, "Name this set-up",
                 "Each way of listening has its own delay, and so its own profile.");
    if (view->trouble.status != THOCK_OK)
        widget_notice(frame, &area, COLOUR_AMBER, view->trouble.message);
    menu_draw(frame, &view->list, area, rows, ROW_COUNT);
}

const page name_page = {
    .name = "Name", .state_bytes = sizeof(name_view), .enter = enter, .act = act, .draw = draw};

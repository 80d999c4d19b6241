/* Asks for a profile's name. The names that it offers need no keyboard. */
#include "calib/support/text.h"
#include "ui/screen/pages/pages.h"

#include <string.h>

enum { TYPED_ROW, MAX_NAMES = 6 };

typedef struct {
    char names[MAX_NAMES][THOCK_PROFILE_TEXT_BYTES];
    bool taken[MAX_NAMES];
    int count;
    thock_error trouble;
} name_view;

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

static void enter(app *ui)
{
    name_view *view = ui->state;
    const char *suggestion = ui->picked.naming.suggestion;
    const char *const offered[] = {suggestion, "Speakers", "Headphones", "Earbuds", "TV"};
    view->count = TYPED_ROW + 1;
    for (size_t index = !suggestion[0]; index < SDL_arraysize(offered); index++) {
        if (index > 0 && strcmp(offered[index], suggestion) == 0)
            continue;
        thock_copy_text(view->names[view->count], sizeof *view->names, offered[index]);
        check_taken(view, view->count++);
    }
    for (int row = view->count - 1; row > TYPED_ROW && (app_on_pad(ui) || suggestion[0]); row--)
        if (!view->taken[row])
            ui->page.focus.row = row;
    app_set_typing(ui, true);
}

static void take_name(app *ui)
{
    name_view *view = ui->state;
    char name[THOCK_PROFILE_TEXT_BYTES];
    copy_name(view, ui->page.item, name);
    if (name[0])
        view->trouble.status = ui->picked.naming.take(ui, name, &view->trouble);
    else
        app_toast(ui, "It needs a name");
}

static bool edit(app *ui, const input_event *event)
{
    name_view *view = ui->state;
    char *typed = view->names[TYPED_ROW];
    size_t length = strlen(typed);
    if (event->control == CONTROL_TYPE)
        thock_copy_text(typed + length, sizeof *view->names - length, event->text);
    else if (event->control == CONTROL_ERASE && length > 0)
        typed[text_character_start(typed, length - 1)] = '\0';
    else
        return false;
    ui->page.focus.row = TYPED_ROW;
    check_taken(view, TYPED_ROW);
    return true;
}

static void buttons(const app *ui, button_list *list)
{
    const name_view *view = ui->state;
    for (int row = 0; row < view->count; row++)
        ADD_ROW(list, view->names[row], take_name, .item = row,
                .value = view->taken[row] ? "You have this one already" : NULL,
                .prompt = row == TYPED_ROW ? "Type a name, or pick one below" : NULL);
    ADD_KEY(list, CONTROL_BACK, "Back", .opens = ui->picked.naming.back);
}

static void draw(app *ui, scene *frame, box area)
{
    const name_view *view = ui->state;
    chrome_error(frame, &area, &view->trouble);
    chrome_rows(ui, frame, &area);
}

const page name_page = {.name = "Name",
                        .title = "Name this profile",
                        .state_bytes = sizeof(name_view),
                        .enter = enter,
                        .buttons = buttons,
                        .handle = edit,
                        .draw = draw};

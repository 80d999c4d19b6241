/* The saved profiles: to browse, or to say which set-up is about to be calibrated. */
#include "calib/support/text.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"
#include "ui/screen/pages/profile_view.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PROFILES = 200 };

typedef struct {
    thock_profile profile;
    profile_line offsets;
    thock_error problem;
} entry;

typedef struct {
    entry entries[MAX_PROFILES];
    int count; /* the row after them starts a new set-up */
    int match; /* the row for the current output, or NO_ROW */
    menu list;
} profiles_view;

static void add_entry(const thock_profile *profile, const thock_error *problem, void *user)
{
    profiles_view *view = user;
    if (view->count < MAX_PROFILES)
        view->entries[view->count++] =
            (entry){*profile, profile_in_a_line(profile), problem ? *problem : (thock_error){0}};
}

static int by_name(const void *one, const void *other)
{
    return SDL_strcasecmp(((const entry *)one)->profile.name, ((const entry *)other)->profile.name);
}

static void start_new(app *ui)
{
    ui->guide.profile = (thock_profile){0};
    flow_reset(app_flow(ui), NULL);
    guide_start_at(&ui->guide, STEP_SOUND);
    app_go_on(ui);
}

static void enter(app *ui)
{
    profiles_view *view = ui->state;
    thock_error error;
    bool listed = thock_profile_list(add_entry, view, &error) == THOCK_OK;
    if (view->count == 0 && ui->guide.output_known)
        start_new(ui);
    else if (!listed)
        app_fail(ui, &error, &profiles_page);
    qsort(view->entries, (size_t)view->count, sizeof *view->entries, by_name);

    thock_profile match = {0};
    (void)thock_profile_match(ui->output.device.name, &match, NULL);
    view->match = NO_ROW;
    for (int row = 0; row < view->count; row++)
        if (strcmp(view->entries[row].profile.name, match.name) == 0)
            view->match = row;
    view->list.focus = view->match != NO_ROW    ? view->match
                       : ui->guide.output_known ? view->count
                                                : 0;
}

static void act(app *ui, const input_event *event)
{
    profiles_view *view = ui->state;
    if (event->control == CONTROL_BACK)
        app_leave(ui);
    if (!menu_act(&view->list, view->count + 1, event))
        return;
    if (view->list.focus == view->count) {
        start_new(ui);
        return;
    }
    const entry *chosen = &view->entries[view->list.focus];
    if (chosen->problem.status != THOCK_OK) {
        app_fail(ui, &chosen->problem, &profiles_page);
        return;
    }
    ui->guide.profile = chosen->profile;
    app_go(ui, &profile_page);
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint hints[] = {
        {CONTROL_UP, "Choose"}, {CONTROL_CONFIRM, "Open"}, {CONTROL_BACK, "Home"}, {0}};
    profiles_view *view = ui->state;
    menu_row rows[MAX_PROFILES + 1];
    for (int row = 0; row < view->count; row++) {
        const entry *saved = &view->entries[row];
        bool loads = saved->problem.status == THOCK_OK;
        rows[row] = (menu_row){.title = saved->profile.name,
                               .detail = loads ? saved->offsets.text : "Its file cannot be read",
                               .value = row == view->match ? "✓ Made on this output" : NULL};
    }
    rows[view->count] = (menu_row){.title = "A new set-up", .detail = "Calibrate from the start"};

    page_layout layout = chrome_page_with(ui, frame, hints);
    box area = layout.body;
    if (ui->guide.output_known) {
        chrome_stages(ui, frame, &layout, STAGE_OUTPUT);
        widget_title(frame, &area, ALIGN_LEFT, "Which set-up is this?",
                     view->match != NO_ROW ? "You have calibrated this output before."
                                           : "Pick the one that you are listening on now.");
    } else {
        widget_title(frame, &area, ALIGN_LEFT, "Profiles",
                     view->count > 0 ? "One for each way of listening." : "You have none yet.");
    }
    menu_draw(frame, &view->list, area, rows, view->count + 1);
}

const page profiles_page = {.name = "Profiles",
                            .state_bytes = sizeof(profiles_view),
                            .enter = enter,
                            .act = act,
                            .draw = draw};

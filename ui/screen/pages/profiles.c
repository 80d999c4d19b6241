/* The saved profiles, and the ways to add one. */
#include "calib/profile/store.h"
#include "calib/support/text.h"
#include "ui/screen/pages/parts.h"

#include <string.h>

typedef struct {
    profile_list profiles;
    profile_lag lags[MAX_PROFILES];
    int in_use; /* the one of the games' output, or NO_ROW */
} profiles_view;

static void enter(app *ui)
{
    profiles_view *view = ui->state;
    (void)app_succeeds(ui, profile_list_read(&view->profiles, &ui->failure));
    thock_profile in_use = profile_of_output(ui->output.games_output);
    view->in_use = NO_ROW;
    for (int row = 0; row < view->profiles.count; row++) {
        const thock_profile *profile = &view->profiles.items[row];
        if (!profile->audio.method)
            view->lags[row] = profile_lag_among(profile, &view->profiles);
        if (strcmp(profile->name, in_use.name) == 0)
            ui->page.focus.row = view->in_use = row;
    }
}

static void open_profile(app *ui)
{
    const profiles_view *view = ui->state;
    const char *name = view->profiles.items[ui->page.item].name;
    if (app_succeeds(ui, thock_profile_load(name, &ui->guide.profile, &ui->failure)))
        app_go(ui, &profile_page);
}

static const char *summary(button_list *list, const profiles_view *view, int row)
{
    const thock_profile *profile = &view->profiles.items[row];
    if (!view->profiles.loads[row])
        return "Its file cannot be read";
    if (view->lags[row].sound.method)
        return buttons_text(list, "%s", lag_words(&view->lags[row]).text);
    if (!profile->audio.method)
        return profile->round_trip.method ? "Nothing to compare it with yet"
                                          : "Its sound is not measured yet";
    return buttons_text(list, "%s: %s", offset_label(SOUND_OFFSET, profile_sound(profile)),
                        describe_figure(profile_sound(profile)).value);
}

static void buttons(const app *ui, button_list *list)
{
    const profiles_view *view = ui->state;
    for (int row = 0; row < view->profiles.count; row++)
        ADD_ROW(list, view->profiles.items[row].name, open_profile, .item = row,
                .detail = summary(list, view, row),
                .value = row == view->in_use ? "Your sound is here" : NULL);
    ADD_CHOICE(list, "Add another", .opens = &add_page);
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}

static void draw(app *ui, scene *frame, box area)
{
    const profiles_view *view = ui->state;
    widget_title(frame, &area, ALIGN_LEFT, "Profiles",
                 view->profiles.count > 0 ? "Each says how late one output is."
                                          : "You have none yet.");
    chrome_rows(ui, frame, &area);
}

const page profiles_page = {.name = "Profiles",
                            .state_bytes = sizeof(profiles_view),
                            .enter = enter,
                            .buttons = buttons,
                            .draw = draw};

static void start_tapping(app *ui)
{
    ui->guide.profile_known = ui->options->profile != NULL;
    app_go_on(ui);
}

static thock_status type_into(app *ui, const char *name, thock_error *error)
{
    thock_profile *profile = &ui->guide.profile;
    thock_status status = thock_profile_load_or_new(name, profile, error);
    if (status != THOCK_OK)
        return status;
    /* A second profile is most likely for something else than what is playing now. */
    if (!profile->output[0] && !ui->output.device.simulated &&
        !profile_of_output(ui->output.games_output).name[0])
        thock_copy_text(profile->output, sizeof profile->output, ui->output.games_output);
    app_go(ui, &type_in_page);
    return THOCK_OK;
}

static void start_typing(app *ui)
{
    name_order *order = &ui->picked.naming;
    const char *output = ui->output.games_output;
    *order = (name_order){.take = type_into, .back = &add_page};
    if (!thock_output_is_generic(output) && !profile_of_output(output).name[0])
        thock_copy_text(order->suggestion, sizeof order->suggestion, output);
}

static void add_buttons(const app *ui, button_list *list)
{
    (void)ui;
    ADD_ROW(list, "With a microphone", .opens = &compare_microphone_page,
            .detail = "My games feel right on my usual speakers, but not on something new");
    ADD_ROW(list, "By tapping along", start_tapping,
            .detail = "They feel wrong everywhere, or I have no microphone");
    ADD_ROW(list, "By typing it in", start_typing, &name_page,
            .detail = "I know the delay already");
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}

const page add_page = {
    .name = "Add",
    .title = "How should thock find the delay?",
    .lead = "Speakers, earbuds and TVs each play sound a little late. Measure each once.",
    .buttons = add_buttons};

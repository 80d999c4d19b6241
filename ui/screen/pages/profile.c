/* One saved profile, and what can be done with it. */
#include "calib/games/switch.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/screen/pages/parts.h"

#include <string.h>

enum { DATE_LENGTH = sizeof "2026-01-31" - 1 };

typedef struct {
    profile_list profiles;
    profile_lag lag;
    bool can_be_tied; /* to the games' output, which has no profile */
} profile_view;

static void enter(app *ui)
{
    profile_view *view = ui->state;
    thock_profile *profile = &ui->guide.profile;
    thock_profile saved;
    if (thock_profile_load(profile->name, &saved, NULL) != THOCK_OK) {
        app_go(ui, &profiles_page);
        return;
    }
    *profile = saved;
    (void)profile_list_read(&view->profiles, NULL);
    view->lag = profile_lag_among(profile, &view->profiles);
    const char *output = ui->output.games_output;
    view->can_be_tied = !profile_is_tied(profile) && !ui->output.device.simulated &&
                        !thock_output_is_generic(output) && !profile_of_output(output).name[0];
}

static void switch_games(app *ui)
{
    switch_to(ui, ui->guide.profile.name);
}

static void calibrate(app *ui)
{
    profile_calibrate(ui, ui->guide.profile.name, (calibration_step)ui->page.item);
}

static thock_status put_output(thock_profile *profile, void *output, thock_error *error)
{
    (void)error;
    thock_copy_text(profile->output, sizeof profile->output, output);
    return THOCK_OK;
}

static void tie(app *ui)
{
    if (app_succeeds(ui, thock_profile_update(ui->guide.profile.name, put_output,
                                              ui->output.games_output, &ui->failure)))
        app_go(ui, &home_page);
}

static thock_status rename_to(app *ui, const char *name, thock_error *error)
{
    thock_profile *profile = &ui->guide.profile;
    thock_status status = strcmp(name, profile->name) == 0
                              ? THOCK_OK
                              : thock_rename_profile(profile->name, name, error);
    if (status == THOCK_OK) {
        thock_copy_text(profile->name, sizeof profile->name, name);
        app_go(ui, &profile_page);
    }
    return status;
}

static void ask_name(app *ui)
{
    ui->picked.naming = (name_order){.take = rename_to, .back = &profile_page};
}

static void remove_profile(app *ui)
{
    if (!app_succeeds(ui, thock_remove_profile(ui->guide.profile.name, &ui->failure)))
        return;
    app_toast(ui, "Removed");
    app_go(ui, &profiles_page);
}

/* Keeping comes first, so that a double press removes nothing. */
static void removal_buttons(const app *ui, button_list *list)
{
    (void)ui;
    ADD_CHOICE(list, "Keep it", app_dismiss, .key = CONTROL_BACK);
    ADD_CHOICE(list, "Remove it", remove_profile);
}

static void draw_removal(app *ui, scene *frame, box area)
{
    chrome_card(frame, area, "Remove this profile?", ui->guide.profile.name);
}

static void ask_to_remove(app *ui)
{
    static const page QUESTION = {
        .name = "Remove", .buttons = removal_buttons, .draw = draw_removal};
    app_ask(ui, &QUESTION);
}

/* The check and the dial start from an offset, which a microphone alone does not give. */
static void buttons(const app *ui, button_list *list)
{
    const profile_view *view = ui->state;
    bool has_offset = ui->guide.profile.audio.method != THOCK_METHOD_NONE;
    if (view->can_be_tied)
        ADD_ROW(list, "Use it for this output", tie);
    ADD_ROW(list, "Switch my games to it", switch_games);
    if (has_offset)
        ADD_ROW(list, "Check it", calibrate, .item = STEP_CHECK);
    ADD_ROW(list, "Calibrate by tapping", calibrate, .item = STEP_SOUND);
    if (has_offset)
        ADD_ROW(list, "Fine-tune by eye", calibrate, .item = STEP_DIAL);
    ADD_ROW(list, "Type in its delays", .opens = &type_in_page);
    ADD_ROW(list, "Rename", ask_name, &name_page);
    ADD_ROW(list, "Remove", ask_to_remove);
    ADD_KEY(list, CONTROL_BACK, "Back", .opens = &profiles_page);
}

static void draw_figures(const app *ui, scene *frame, box area)
{
    const profile_view *view = ui->state;
    const thock_profile *profile = &ui->guide.profile;
    if (!profile->audio.method && view->lag.sound.method)
        profile_draw_lag(frame, &area, &view->lag);
    else if (!profile->audio.method)
        widget_notice(frame, &area, COLOUR_BLUE,
                      "There is no other profile to compare it with yet.");
    profile_draw_offsets(frame, &area, &(thock_profile){.audio = profile_sound(profile)});
    profile_draw_offsets(frame, &area, &(thock_profile){.video = profile->video});
    if (profile->audio.method && view->lag.sound.method)
        widget_notice(frame, &area, COLOUR_BLUE, lag_words(&view->lag).text);
}

static void draw(app *ui, scene *frame, box area)
{
    const thock_profile *profile = &ui->guide.profile;
    prose lead = {""};
    if (!profile_is_tied(profile))
        say(&lead, "Not tied to an output. ");
    else if (strcmp(profile->output, profile->name) != 0)
        say(&lead, "For “%s”. ", profile->output);
    say(&lead, "Saved on %.*s.", DATE_LENGTH, profile->date);
    widget_title(frame, &area, ALIGN_LEFT, profile->name, lead.text);
    draw_figures(ui, frame, box_column(area, 0, 2, SPACE_SMALL));
    area = box_column(area, 1, 2, SPACE_SMALL);
    chrome_rows(ui, frame, &area);
}

const page profile_page = {.name = "Profile",
                           .state_bytes = sizeof(profile_view),
                           .enter = enter,
                           .buttons = buttons,
                           .draw = draw};

typedef struct {
    number_field field;
    double typed_ms[PICTURE_OFFSET + 1]; /* NaN keeps what the profile has */
    thock_error trouble;
} type_in_view;

static void enter_type_in(app *ui)
{
    type_in_view *view = ui->state;
    view->typed_ms[SOUND_OFFSET] = view->typed_ms[PICTURE_OFFSET] = NAN;
    app_set_typing(ui, !app_on_pad(ui));
}

static double shown_ms(const app *ui, int kind)
{
    const type_in_view *view = ui->state;
    thock_figure saved =
        kind == SOUND_OFFSET ? profile_sound(&ui->guide.profile) : ui->guide.profile.video;
    return isnan(view->typed_ms[kind]) && saved.method ? saved.ms : view->typed_ms[kind];
}

static void turn_offset(app *ui, int by_ms)
{
    type_in_view *view = ui->state;
    double now_ms = shown_ms(ui, ui->page.item);
    view->typed_ms[ui->page.item] = (isnan(now_ms) ? 0 : round(now_ms)) + by_ms;
}

static bool take_number(app *ui, const input_event *event)
{
    type_in_view *view = ui->state;
    double value_ms = NAN;
    if (!number_field_take(ui, &view->field, event, &value_ms))
        return false;
    view->typed_ms[view->field.row] = value_ms;
    return true;
}

static thock_status put_typed(thock_profile *profile, void *user, thock_error *error)
{
    (void)error;
    const app *ui = user;
    const double *typed_ms = ((const type_in_view *)ui->state)->typed_ms;
    if (!isnan(typed_ms[SOUND_OFFSET])) {
        profile->audio = (thock_figure){THOCK_METHOD_MANUAL, typed_ms[SOUND_OFFSET], 0};
        profile->audio_queue_ms = 0;
    }
    if (!isnan(typed_ms[PICTURE_OFFSET]))
        profile->video = (thock_figure){THOCK_METHOD_MANUAL, typed_ms[PICTURE_OFFSET], 0};
    if (profile->audio.method <= THOCK_METHOD_MANUAL &&
        profile->video.method <= THOCK_METHOD_MANUAL)
        profile->bias = (thock_figure){0};
    if (!profile->output[0])
        thock_copy_text(profile->output, sizeof profile->output, ui->guide.profile.output);
    return THOCK_OK;
}

static void save_typed(app *ui)
{
    type_in_view *view = ui->state;
    const char *name = ui->guide.profile.name;
    if (isnan(view->typed_ms[SOUND_OFFSET]) && isnan(view->typed_ms[PICTURE_OFFSET])) {
        app_toast(ui, "Type a number first");
    } else if (thock_profile_update(name, put_typed, ui, &view->trouble) == THOCK_OK) {
        (void)thock_profile_load(name, &ui->outcome->saved, NULL);
        app_go(ui, &profile_page);
    }
}

static void type_in_buttons(const app *ui, button_list *list)
{
    const type_in_view *view = ui->state;
    for (int kind = SOUND_OFFSET; kind <= PICTURE_OFFSET; kind++)
        ADD_ROW(list, kind == SOUND_OFFSET ? "Sound is late by" : "The picture is late by",
                .turn = turn_offset, .item = kind,
                .value =
                    number_field_text(list, &view->field, kind, game_ms(shown_ms(ui, kind)).text));
    ADD_CHOICE(list, "Save", save_typed, .writes = true);
    ADD_KEY(list, CONTROL_BACK, "Cancel", .opens = &profile_page);
}

static void draw_type_in(app *ui, scene *frame, box area)
{
    const type_in_view *view = ui->state;
    widget_title(frame, &area, ALIGN_LEFT, ui->guide.profile.name,
                 "Type a number, or use the arrows. You can leave the picture out.");
    chrome_rows(ui, frame, &area);
    chrome_error(frame, &area, &view->trouble);
}

const page type_in_page = {.name = "Type in",
                           .state_bytes = sizeof(type_in_view),
                           .enter = enter_type_in,
                           .buttons = type_in_buttons,
                           .handle = take_number,
                           .draw = draw_type_in};

/* The whole result in plain words, before it is saved. */
#include "calib/profile/store.h"
#include "calib/support/text.h"
#include "ui/screen/pages/parts.h"

#include <string.h>

static thock_status save_as(app *ui, const char *name, thock_error *error)
{
    const thock_profile *saved = &ui->outcome->saved;
    bool was_asked_for = ui->options->profile && strcmp(name, ui->options->profile) == 0;
    thock_status status =
        was_asked_for ? THOCK_OK : profile_check_name(name, ui->output.device.name, error);
    if (status == THOCK_OK)
        status = playback_save(ui, name, error);
    if (status != THOCK_OK)
        return status;
    ui->guide.profile = *saved;
    flow_reset(&ui->flow, saved);
    switch_to(ui, saved->name)->is_new_result = true;
    return THOCK_OK;
}

static void ask_name(app *ui)
{
    ui->picked.naming = (name_order){.take = save_as, .back = &result_page};
    thock_copy_text(ui->picked.naming.suggestion, sizeof ui->picked.naming.suggestion,
                    profile_of_output(ui->output.device.name).name);
    app_go(ui, &name_page);
}

/* A new profile takes its output's name, unless that says nothing. An output that has a profile may
 * now have other headphones plugged in, so that one is not replaced unasked. */
static void save(app *ui)
{
    bool is_new = !ui->guide.profile.name[0];
    const char *name = is_new ? ui->output.device.name : ui->guide.profile.name;
    if (is_new && (thock_output_is_generic(name) || profile_of_output(name).name[0] ||
                   thock_profile_load(name, &(thock_profile){0}, NULL) != THOCK_NOT_FOUND))
        ask_name(ui);
    else
        (void)app_succeeds(ui, save_as(ui, name, &ui->failure));
}

static void start_again(app *ui)
{
    guide_start_at(&ui->guide, (calibration_step)ui->page.item);
    app_go_on(ui);
}

/* The dial needs one offset to find the other from. */
static void buttons(const app *ui, button_list *list)
{
    thock_profile profile = flow_profile(&ui->flow);
    if (app_has_new_offsets(ui) && !ui->output.device.simulated) {
        ADD_CHOICE(list, "Save", save);
        ADD_KEY(list, CONTROL_TAB, "Save under another name", ask_name);
    } else {
        ADD_CHOICE(list, "Home", .opens = &home_page);
    }
    ADD_CHOICE(list, "Start again", start_again, .item = STEP_SOUND);
    if (profile.audio.method || profile.video.method)
        ADD_CHOICE(list, "Fine-tune by eye", start_again, .item = STEP_DIAL);
    ADD_KEY(list, CONTROL_BACK, "Leave", app_leave);
}

static void draw_advice(scene *frame, box *area, offset_kind kind, thock_figure offset)
{
    widget_notice(frame, area, grade_offset(offset) == GRADE_FINE ? COLOUR_TEAL : COLOUR_AMBER,
                  offset_advice(kind, offset));
}

static void draw(app *ui, scene *frame, box area)
{
    const calibration_flow *flow = &ui->flow;
    thock_profile profile = flow_profile(flow);
    chrome_stages(ui, frame, STAGE_SAVE);
    widget_title(frame, &area, ALIGN_LEFT, profile.name[0] ? profile.name : ui->output.device.name,
                 "");
    profile_draw_offsets(frame, &area, &profile);
    if (ui->output.device.simulated) {
        widget_notice(frame, &area, COLOUR_VIOLET,
                      "Simulated: the virtual device makes no sound, so this is not saved.");
        return;
    }
    if (!app_has_new_offsets(ui))
        widget_notice(frame, &area, COLOUR_TEAL, "No offset changed, so there is nothing to save.");
    if (flow->findings.residual.method && flow->findings.check_failed) {
        widget_notice(frame, &area, COLOUR_AMBER,
                      "The check failed with these offsets, so do not rely on them.");
        return;
    }
    draw_advice(frame, &area, SOUND_OFFSET, profile_sound(&profile));
    draw_advice(frame, &area, PICTURE_OFFSET, profile.video);
}

const page result_page = {.name = "Result", .buttons = buttons, .draw = draw};

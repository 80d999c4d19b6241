#include "calib/games/switch.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"
#include "ui/screen/pages/parts.h"

#include <string.h>

static void insert(const thock_profile *profile, const thock_error *problem, void *user)
{
    profile_list *profiles = user;
    if (profiles->count == MAX_PROFILES)
        return;
    int at = profiles->count++;
    for (; at > 0 && SDL_strcasecmp(profiles->items[at - 1].name, profile->name) > 0; at--) {
        profiles->items[at] = profiles->items[at - 1];
        profiles->loads[at] = profiles->loads[at - 1];
    }
    profiles->items[at] = *profile;
    profiles->loads[at] = !problem;
}

thock_status profile_list_read(profile_list *profiles, thock_error *error)
{
    profiles->count = 0;
    return thock_profile_list(insert, profiles, error);
}

thock_profile profile_of_output(const char *output)
{
    char name[THOCK_PROFILE_TEXT_BYTES];
    thock_profile profile = {0};
    if (thock_profile_of_output(output, name))
        (void)thock_profile_load(name, &profile, NULL);
    return profile;
}

bool profile_is_tied(const thock_profile *profile)
{
    return profile->output[0] && !thock_output_is_generic(profile->output);
}

bool profile_suits(const thock_profile *profile, const char *output)
{
    return !profile_is_tied(profile) || strcmp(profile->output, output) == 0;
}

thock_status profile_check_name(const char *name, const char *output, thock_error *error)
{
    thock_profile saved;
    if (thock_profile_load(name, &saved, NULL) != THOCK_OK || profile_suits(&saved, output))
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                      "“%s” is the profile of another output, “%s”. Choose another name.", name,
                      saved.output);
}

profile_lag profile_lag_among(const thock_profile *profile, const profile_list *profiles)
{
    profile_lag lag = {0};
    for (int index = 0; index < profiles->count; index++) {
        const thock_profile *other = &profiles->items[index];
        thock_difference difference;
        if (strcmp(other->name, profile->name) == 0 ||
            thock_profile_difference(other, profile, &difference, NULL, NULL) != THOCK_OK ||
            (lag.sound.method && difference.sound.ms <= lag.sound.ms))
            continue;
        lag.sound = difference.sound;
        thock_copy_text(lag.other, sizeof lag.other, other->name);
    }
    return lag;
}

prose lag_words(const profile_lag *lag)
{
    return round(lag->sound.ms) == 0
               ? prose_of("As quick as “%s”", lag->other)
               : prose_of("%s than “%s”", describe_difference(lag->sound).value, lag->other);
}

void profile_draw_lag(scene *frame, box *area, const profile_lag *lag)
{
    figure_words words = describe_difference(lag->sound);
    widget_figure(frame, box_cut_top(area, FIGURE_HEIGHT), COLOUR_AMBER,
                  prose_of("Compared with “%s”", lag->other).text, words.value, words.detail);
    box_cut_top(area, SPACE_SMALL);
}

thock_figure profile_sound(const thock_profile *profile)
{
    return without_queue(profile->audio, profile->audio_queue_ms);
}

void profile_draw_offsets(scene *frame, box *area, const thock_profile *profile)
{
    const thock_figure offsets[] = {
        [SOUND_OFFSET] = profile_sound(profile), [PICTURE_OFFSET] = profile->video};
    int count =
        (profile->audio.method != THOCK_METHOD_NONE) + (profile->video.method != THOCK_METHOD_NONE);
    if (count == 0)
        return;
    box row = box_cut_top(area, FIGURE_HEIGHT);
    box_cut_top(area, SPACE_SMALL);
    int column = 0;
    for (offset_kind kind = SOUND_OFFSET; kind <= PICTURE_OFFSET; kind++) {
        figure_words words = describe_figure(offsets[kind]);
        if (offsets[kind].method)
            widget_figure(frame, box_column(row, column++, count, SPACE_SMALL),
                          kind == SOUND_OFFSET ? COLOUR_AMBER : COLOUR_TEAL,
                          offset_label(kind, offsets[kind]), words.value, words.detail);
    }
}

void profile_calibrate(app *ui, const char *name, calibration_step step)
{
    guide_state *guide = &ui->guide;
    thock_profile profile;
    if (!app_succeeds(ui, thock_profile_load(name, &profile, &ui->failure)) ||
        (profile_is_tied(&profile) &&
         !app_succeeds(ui, playback_choose_output_of(ui, &profile, &ui->failure))))
        return;
    guide->profile = profile;
    guide->output_known = profile_is_tied(&profile);
    flow_reset(&ui->flow, &profile);
    guide_start_at(guide, step);
    app_go_on(ui);
}

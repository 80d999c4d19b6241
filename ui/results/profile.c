#include "ui/results/profile.h"

#include "calib/profile/format.h"
#include "calib/profile/store.h"
#include "measure/figure/rounding.h"
#include "ui/cli/terminal.h"
#include "ui/results/calibration_words.h"

#include <math.h>

enum { LABEL_WIDTH = 17 };

static thock_path file_of(const thock_profile *profile)
{
    thock_path path = {""};
    (void)thock_profile_locate(profile->name, &path, NULL);
    return path;
}

json_t *profile_json(const thock_profile *profile)
{
    /* A file that was named by hand may give a name that is not UTF-8. */
    thock_profile nameless = *profile;
    nameless.name[0] = '\0';
    json_t *object = json_object();
    (void)thock_profile_put(object, &nameless);
    json_object_set_new(object, "name", json_text(profile->name));
    json_object_set_new(object, "file", json_text(file_of(profile).text));
    json_object_set_new(object, "verdict", json_text(describe_profile(profile).text));
    return object;
}

static void print_offset(offset_kind kind, thock_figure figure, double queue_ms)
{
    figure_words words = describe_figure(figure);
    cli_labelled(offset_label(kind, figure), LABEL_WIDTH, "%s%s%s%s", words.value,
                 words.detail[0] ? ", " : "", words.detail,
                 round(queue_ms) > 0
                     ? prose_of("; %.0f ms of it is thock's own queue, which the window leaves out",
                                queue_ms)
                           .text
                     : "");
}

static double ms_of(thock_figure figure)
{
    return figure.method ? figure.ms : NAN;
}

#define KNOWN(number) ((number) > 0 ? (double)(number) : NAN)
#define PROFILE_ROWS(X)                                                                  \
    X(output, TEXT, profile->output, "Output", .is_main = true)                          \
    X(round_trip_ms, NUMBER, ms_of(profile->round_trip), "Round trip", UNIT_MS,          \
      .margin = &PROFILE_FACTS.round_trip_margin_ms, .is_main = true)                    \
    X(round_trip_margin_ms, NUMBER, KNOWN(profile->round_trip.margin_ms), NULL, UNIT_MS) \
    X(microphone, TEXT, profile->microphone, "Microphone", .is_main = true)              \
    X(reported_ms, NUMBER, ms_of(profile->reported), "Reported", UNIT_MS,                \
      .margin = &PROFILE_FACTS.reported_margin_ms)                                       \
    X(reported_margin_ms, NUMBER, KNOWN(profile->reported.margin_ms), NULL, UNIT_MS)     \
    X(bias_ms, NUMBER, ms_of(profile->bias), "Your habit", UNIT_MS)                      \
    X(host_api, TEXT, profile->host_api, "Through")                                      \
    X(sample_rate, NUMBER, KNOWN(profile->sample_rate), "Sample rate", UNIT_HZ)          \
    X(buffer_frames, NUMBER, KNOWN(profile->buffer_frames), "Block", UNIT_FRAMES)        \
    X(display, TEXT, profile->display, "Display")                                        \
    X(input, TEXT, profile->input, "Tapped on")                                          \
    X(date, TEXT, profile->date, "Saved")                                                \
    X(file, TEXT, file_of(profile).text, "File")
DECLARE_FIELDS(PROFILE_FACTS, PROFILE_ROWS);
DEFINE_PRIVATE_FIELDS(PROFILE_FACTS, PROFILE_ROWS, facts_json(const thock_profile *profile))

void print_profile(const thock_profile *profile, bool details)
{
    cli_labelled("Profile", LABEL_WIDTH, "%s", prose_printable(profile->name).text);
    if (profile->audio.method)
        print_offset(SOUND_OFFSET, profile->audio, profile->audio_queue_ms);
    if (profile->video.method)
        print_offset(PICTURE_OFFSET, profile->video, 0);
    json_t *facts = facts_json(profile);
    for (const field *row = PROFILE_FACTS.rows; row->key; row++)
        if (row->label && (details || row->is_main))
            print_field(facts, row, LABEL_WIDTH);
    json_decref(facts);
}

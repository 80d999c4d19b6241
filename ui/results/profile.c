#include "ui/results/profile.h"

#include "calib/profile/figures.h"
#include "calib/profile/format.h"
#include "calib/profile/location.h"
#include "calib/support/text.h"
#include "measure/figure/rounding.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"
#include "ui/results/calibration_words.h"

enum { LABEL_WIDTH = 17 };

typedef struct {
    char text[THOCK_PROFILE_TEXT_BYTES];
} one_line;

static one_line printable(const char *text)
{
    one_line line;
    thock_copy_printable(line.text, sizeof line.text, text);
    return line;
}

static thock_profile_path file_of(const thock_profile *profile)
{
    thock_profile_path path = {""};
    (void)thock_profile_locate(profile->name, &path, NULL);
    return path;
}

json_t *profile_json(const thock_profile *profile)
{
    char verdict[VERDICT_BYTES];
    describe_profile(profile, verdict);
    /* A file that was named by hand may give a name that is not UTF-8. */
    thock_profile nameless = *profile;
    nameless.name[0] = '\0';
    json_t *object = json_object();
    (void)thock_profile_put(object, &nameless);
    json_object_set_new(object, "name", json_text(profile->name));
    json_object_set_new(object, "file", json_text(file_of(profile).text));
    json_object_set_new(object, "verdict", json_text(verdict));
    return object;
}

static void print_offset(offset_kind kind, thock_figure figure)
{
    figure_words words = describe_figure(figure);
    cli_labelled(offset_label(kind, figure), LABEL_WIDTH, "%s%s%s", words.value,
                 words.detail[0] ? ", " : "", words.detail);
}

static void print_text(const char *label, const char *text)
{
    if (*text)
        cli_print("%-*s%s\n", LABEL_WIDTH, label, printable(text).text);
}

static void print_output(const thock_profile *profile)
{
    print_text("Output", profile->output);
    print_text("Host API", profile->host_api);
    if (profile->sample_rate > 0)
        cli_labelled("Rate", LABEL_WIDTH, "%.0f Hz", profile->sample_rate);
    if (profile->buffer_frames > 0)
        cli_labelled("Buffer", LABEL_WIDTH, "%lu frames", (unsigned long)profile->buffer_frames);
    if (profile->reported.method)
        cli_labelled("Reported", LABEL_WIDTH, "%.1f ms, %s", profile->reported.ms,
                     thock_profile_has_old_reported(profile)
                         ? "without the sound server's share"
                         : "the output latency that a game is told");
}

static void print_round_trip(const thock_profile *profile)
{
    const thock_figure *figure = &profile->round_trip;
    if (figure->method && figure->margin_ms > 0)
        cli_labelled("Round trip", LABEL_WIDTH, "%s ms, output plus input%s",
                     figure_with_uncertainty(figure->ms, figure->margin_ms).text,
                     profile->round_trip_starts == 1 ? ", on one start of the stream" : "");
    else if (figure->method)
        cli_labelled("Round trip", LABEL_WIDTH, "%.2f ms, output plus input", figure->ms);
    print_text("Microphone", profile->microphone);
}

void print_profile(const thock_profile *profile)
{
    print_text("Profile", profile->name);
    print_offset(SOUND_OFFSET, profile->audio);
    print_offset(PICTURE_OFFSET, profile->video);
    if (profile->bias.method)
        cli_labelled("Your habit", LABEL_WIDTH, "%s, and left out of both",
                     describe_figure(profile->bias).value);
    else if (profile->audio.method == THOCK_METHOD_TAPS ||
             profile->video.method == THOCK_METHOD_TAPS)
        cli_labelled("Your habit", LABEL_WIDTH,
                     "is part of the taps; most people tap tens of ms early");
    print_output(profile);
    print_round_trip(profile);
    print_text("Display", profile->display);
    print_text("Tapped on", profile->input);
    print_text("Saved", profile->date);
    cli_print("%-*s%s\n", LABEL_WIDTH, "File", file_of(profile).text);
}

json_t *profile_entry_json(const thock_profile *profile, const thock_error *problem)
{
    if (!problem)
        return profile_json(profile);
    return json_pack("{s:o, s:{s:s, s:o}}", "name", json_text(profile->name), "problem", "code",
                     thock_status_code(problem->status), "message", json_text(problem->message));
}

static void print_row(const char *audio, const char *video, const char *date, const char *name,
                      const char *output)
{
    cli_print("%-17s %-17s %-10.10s  %s%s%s%s\n", audio, video, printable(date).text,
              printable(name).text, *output ? " (" : "", printable(output).text,
              *output ? ")" : "");
}

void print_profile_heading(void)
{
    print_row("Sound offset", "Picture offset", "Saved", "Name", "output");
}

/* Taps can be early, and a sound cannot. */
static one_line offset_cell(thock_figure offset)
{
    one_line cell;
    thock_print_to(cell.text, sizeof cell.text, "%s%s",
                   offset.method == THOCK_METHOD_TAPS ? "taps " : "",
                   describe_figure(offset).value);
    return cell;
}

void print_profile_entry(const thock_profile *profile, const thock_error *problem)
{
    if (problem)
        print_row("unreadable", "", "", profile->name, "");
    else
        print_row(offset_cell(profile->audio).text, offset_cell(profile->video).text, profile->date,
                  profile->name, profile->output);
}

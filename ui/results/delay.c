#include "ui/results/delay.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "measure/figure/rounding.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"

enum { FRAMES_DECIMALS = 5, MAX_PRINTED_STEPS = 10 };

static const struct {
    const char *id, *words;
} TIMINGS[] = {
    [DELAY_BY_CREST] = {"crest", "a clean copy of the sound"},
    [DELAY_BY_ENVELOPE] = {"envelope", "sound changed by a loudspeaker or a filter"},
    [DELAY_BY_OUTLINE] = {"outline", "the starts and stops of a tone"},
};

static const char *polarity_of(const delay_reading *reading)
{
    if (reading->timing == DELAY_BY_OUTLINE)
        return NULL;
    return reading->inverted ? "inverted" : "normal";
}

static json_t *arrivals_json(const delay_reading *reading)
{
    json_t *list = json_array();
    for (size_t i = 0; i < reading->arrival_count; i++) {
        const delay_arrival *arrival = &reading->arrivals[i];
        json_array_append_new(list,
                              json_pack("{s:o, s:o, s:I}", "delay_ms",
                                        json_number(delay_ms_after(reading, arrival->after_frames),
                                                    DELAY_MS_DECIMALS),
                                        "level_db", json_number(arrival->level_db, 1), "channel",
                                        (json_int_t)arrival->channel + 1));
    }
    return list;
}

static json_t *response_json(const delay_reading *reading)
{
    const delay_plot *plot = &reading->plot;
    json_t *values = json_array();
    for (size_t i = 0; i < plot->count; i++)
        json_array_append_new(values, json_number(plot->values[i], 4));
    return json_pack(
        "{s:o, s:o, s:o}", "start_ms", json_number(delay_ms_after(reading, plot->after_frames), 4),
        "step_ms",
        json_number(ms_from_frames(plot->step_frames, reading->sample_rate), DELAY_MS_DECIMALS),
        "values", values);
}

void add_reading_json(json_t *result, const delay_reading *reading)
{
    json_object_set_new(result, "uncertainty_ms",
                        json_number(reading->uncertainty_ms, DELAY_MS_DECIMALS));
    json_object_set_new(result, "sample_rate", json_number(reading->sample_rate, 3));
    json_object_set_new(result, "drift_ppm", json_number(reading->drift.ppm, 4));
    json_object_set_new(result, "drift_uncertainty_ppm",
                        json_number(reading->drift.uncertainty_ppm, 4));
    json_object_set_new(result, "timing", json_string(TIMINGS[reading->timing].id));
    json_object_set_new(result, "polarity", json_text(polarity_of(reading)));
    json_object_set_new(result, "input_channel", json_integer((json_int_t)reading->channel + 1));
    json_object_set_new(result, "gain_db", json_number(reading->gain_db, 1));
    json_object_set_new(result, "snr_db", json_number(reading->snr_db, 1));
    json_object_set_new(result, "arrivals", arrivals_json(reading));
    json_object_set_new(result, "impulse_response", response_json(reading));
}

void add_steps_json(json_t *result, const delay_course *course, double sample_rate)
{
    json_t *steps = json_array(), *track = json_array();
    for (size_t i = 0; i < course->step_count; i++) {
        const delay_step *step = &course->steps[i];
        double frames = frames_from_ms(step->after_ms - step->before_ms, sample_rate);
        json_array_append_new(steps,
                              json_pack("{s:o, s:o, s:o, s:o}", "at_s", json_number(step->at_s, 2),
                                        "frames", json_number(frames, FRAMES_DECIMALS), "before_ms",
                                        json_number(step->before_ms, DELAY_MS_DECIMALS), "after_ms",
                                        json_number(step->after_ms, DELAY_MS_DECIMALS)));
    }
    for (size_t i = 0; i < course->track_count; i++)
        json_array_append_new(track,
                              json_pack("{s:o, s:o}", "at_s", json_number(course->track[i].at_s, 3),
                                        "delay_ms",
                                        json_number(course->track[i].delay_ms, DELAY_MS_DECIMALS)));
    json_object_set_new(result, "step_count", json_integer((json_int_t)course->steps_in_all));
    json_object_set_new(result, "steps", steps);
    json_object_set_new(result, "track", track);
}

void print_course_steps(const delay_course *course, double sample_rate)
{
    for (size_t i = 0; i < min_size(course->step_count, MAX_PRINTED_STEPS); i++) {
        const delay_step *step = &course->steps[i];
        cli_labelled(i == 0 ? "Steps" : "", DELAY_LABEL_WIDTH,
                     "at %.1f s, from %.2f to %.2f ms  (%+.1f frames)", step->at_s, step->before_ms,
                     step->after_ms, frames_from_ms(step->after_ms - step->before_ms, sample_rate));
    }
    if (course->steps_in_all > MAX_PRINTED_STEPS)
        cli_labelled("", DELAY_LABEL_WIDTH, "and %zu more",
                     course->steps_in_all - MAX_PRINTED_STEPS);
}

void print_delay(const char *label, const delay_reading *reading)
{
    double rate = reading->sample_rate;
    cli_labelled(label, DELAY_LABEL_WIDTH, "%s ms  (%s frames)",
                 figure_with_uncertainty(reading->delay_ms, reading->uncertainty_ms).text,
                 figure_with_uncertainty(frames_from_ms(reading->delay_ms, rate),
                                         frames_from_ms(reading->uncertainty_ms, rate))
                     .text);
}

static void print_drift(delay_drift drift)
{
    if (isnan(drift.ppm))
        return;
    figure_text ppm = figure_with_uncertainty(drift.ppm, drift.uncertainty_ppm);
    if (delay_drifts(drift))
        cli_labelled("Drift", DELAY_LABEL_WIDTH, "%s ppm  (%+.2f ms a minute)", ppm.text,
                     delay_ms_per_minute(drift));
    else
        cli_labelled("Drift", DELAY_LABEL_WIDTH, "none seen  (%s ppm)", ppm.text);
}

void print_path(const delay_reading *reading)
{
    print_drift(reading->drift);
    const char *polarity = polarity_of(reading);
    cli_labelled("Path", DELAY_LABEL_WIDTH, "channel %zu, gain %s dB, polarity %s",
                 reading->channel + 1, thock_format_number(reading->gain_db, 0).text,
                 polarity ? polarity : "unknown");
    cli_labelled("Heard as", DELAY_LABEL_WIDTH, "%s, %.0f dB above the noise",
                 TIMINGS[reading->timing].words, reading->snr_db);
    for (size_t i = 1; i < reading->arrival_count; i++) {
        const delay_arrival *arrival = &reading->arrivals[i];
        double level_db = round(arrival->level_db);
        char level[32] = "as loud";
        if (level_db != 0)
            thock_print_to(level, sizeof level, "%.0f dB %s", fabs(level_db),
                           level_db > 0 ? "louder" : "quieter");
        cli_labelled(i == 1 ? "Also arrives" : "", DELAY_LABEL_WIDTH,
                     "at %.1f ms on channel %zu, %s",
                     delay_ms_after(reading, arrival->after_frames), arrival->channel + 1, level);
    }
}

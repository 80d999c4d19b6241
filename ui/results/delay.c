#include "ui/results/delay.h"

#include "calib/support/number.h"
#include "measure/figure/rounding.h"
#include "ui/cli/json.h"
#include "ui/cli/terminal.h"

static const struct {
    const char *id, *words;
} TIMINGS[] = {
    [DELAY_BY_CREST] = {"crest", "a clean pulse"},
    [DELAY_BY_ENVELOPE] = {"envelope", "a smeared pulse"},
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
                              json_pack("{s:o, s:o}", "delay_ms",
                                        json_number(delay_ms_after(reading, arrival->after_frames),
                                                    DELAY_MS_DECIMALS),
                                        "level_db", json_number(arrival->level_db, 1)));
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
    for (size_t i = 1; i < reading->arrival_count; i++)
        cli_labelled(i == 1 ? "Also arrives" : "", DELAY_LABEL_WIDTH, "at %.1f ms, %+.0f dB",
                     delay_ms_after(reading, reading->arrivals[i].after_frames),
                     reading->arrivals[i].level_db);
}

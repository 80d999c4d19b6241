#include "ui/results/sync.h"

#include "measure/figure/rounding.h"
#include "ui/cli/terminal.h"

/* Hits that span less of the video than this are said to be of a part. */
static const double MOST_OF_IT = 0.7;

typedef struct {
    size_t left, top, right, bottom;
} cell_box;

/* The bounding box of the cells that change by a third as much as the strongest, or more. */
static cell_box box_of(const picture_place *place)
{
    cell_box box = {PICTURE_COLUMNS, PICTURE_ROWS, 0, 0};
    float strongest = 0;
    for (size_t i = 0; i < place->count; i++)
        strongest = fmaxf(strongest, fabsf(place->weights[i]));
    for (size_t i = 0; i < place->count; i++) {
        size_t column = place->cells[i] % PICTURE_COLUMNS, row = place->cells[i] / PICTURE_COLUMNS;
        if (3 * fabsf(place->weights[i]) >= strongest)
            box = (cell_box){min_size(box.left, column), min_size(box.top, row),
                             max_size(box.right, column + 1), max_size(box.bottom, row + 1)};
    }
    return box;
}

/* A text for each row, with a hexadecimal digit for each cell's brightness. */
static json_t *frame_json(const picture_grid *frame)
{
    json_t *rows = json_array();
    for (size_t row = 0; row < PICTURE_ROWS; row++) {
        char digits[PICTURE_COLUMNS];
        for (size_t column = 0; column < PICTURE_COLUMNS; column++)
            digits[column] = "0123456789abcdef"[frame->cells[row * PICTURE_COLUMNS + column] >> 4];
        (void)json_array_append_new(rows, json_stringn(digits, sizeof digits));
    }
    return rows;
}

DEFINE_PRIVATE_FIELDS(HIT, HIT_ROWS, hit_json(const delay_sample *hit))
DEFINE_PRIVATE_FIELDS(HIT_STEP, HIT_STEP_ROWS, hit_step_json(const delay_step *step))
DEFINE_PRIVATE_FIELDS(PLACE, PLACE_ROWS, place_json(cell_box box))
DEFINE_PRIVATE_FIELDS(SYNC, SYNC_ROWS, all_json(const sync_view *view, const sync_result *result))

json_t *sync_json(const sync_view *view)
{
    return all_json(view, view->result);
}

prose sync_verdict(const sync_result *result, const figure_change *change)
{
    double median_ms = result->summary.median;
    bool is_constant = sync_is_constant(&result->trend);
    prose words = {""};
    say(&words, "The sound %scomes %s ms %s the picture, over %zu hits",
        is_constant ? "" : "typically ",
        figure_to_decimals(fabs(median_ms), result->uncertainty_ms, 0).text,
        median_ms < -0.5 ? "before" : "after", result->summary.n);
    double from_s = result->pairing.hits[0].at_s,
           to_s = result->pairing.hits[result->pairing.hit_count - 1].at_s;
    if (to_s - from_s < MOST_OF_IT * result->seconds)
        say(&words, " from %.0f to %.0f s", floor(from_s), ceil(to_s));
    say(&words, ".");
    if (change)
        say(&words, "%s", change_in_words(change, "").text);
    else if (is_constant && isnan(result->pairing.period_ms) &&
             fabs(median_ms) > fmax(result->uncertainty_ms, result->pairing.frame_ms))
        say(&words, " An offset removes that.");
    if (result->is_live)
        say(&words, " The speakers' and the screen's own delays are not in it.");
    else if (!change)
        say(&words,
            " Recording can itself shift the sound, so some of this may not be the game's.");
    return words;
}

void print_sync(const json_t *result, bool details)
{
    enum { MOST_STEPS = 5 };
    bool is_lone_video =
        field_text(result, &SYNC.file, NULL) && isnan(field_number(result, &CHANGE.change_ms));
    cli_paragraph(0, "%s%s", field_text(result, &SYNC.verdict, ""),
                  is_lone_video
                      ? " To cancel that, compare two videos from one recorder with --baseline."
                      : "");
    field_list steps = field_items(result, &SYNC.steps, MOST_STEPS);
    if (details) {
        cli_print("\n");
        print_fields(result, SYNC.rows, true);
    } else if (steps.count) {
        print_table(steps, HIT_STEP.rows);
    }
}

thock_status read_sync_baseline(const json_t *saved, const char *path, figure_sample *sample,
                                thock_error *error)
{
    thock_status status = baseline_sample(saved, path, "sync", &SYNC.hits,
                                          &HIT.sound_after_picture_ms, sample, error);
    if (status != THOCK_OK)
        return status;
    sample->uncertainty_ms =
        clamp(field_number(saved, &SYNC.hit_uncertainty_ms), 0, sample->uncertainty_ms);
    sample->hidden_start_ms =
        clamp(field_number(saved, &SYNC.codec_lead_ms), 0, sample->uncertainty_ms);
    return THOCK_OK;
}

void warn_of_sync_baseline(const json_t *saved, const sync_result *result, thock_notices *notices)
{
    const double same_ms = 2;
    double period_ms = field_number(saved, &SYNC.period_ms),
           frame_ms = field_number(saved, &SYNC.frame_ms);
    if (!isnan(period_ms))
        THOCK_NOTIFY_WITH(notices, NOTICE_BASELINE_ON_A_BEAT, .number = {period_ms});
    if (result->is_live ? !isnan(frame_ms) : !(fabs(frame_ms - result->pairing.frame_ms) < same_ms))
        THOCK_NOTIFY(notices, NOTICE_BASELINE_OTHER_RECORDER);
}

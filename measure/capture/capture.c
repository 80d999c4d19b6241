#include "measure/capture/capture.h"

#include "calib/support/array.h"
#include "calib/support/summary.h"
#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

static void *with_room(game_capture *capture, void *items, size_t *capacity, size_t count,
                       size_t item_bytes)
{
    void *grown = thock_grow(items, capacity, count, item_bytes);
    capture->out_of_memory |= !grown;
    return grown;
}

void capture_add_sound(game_capture *capture, const float *samples, size_t frames)
{
    thock_signal *sound = &capture->sound;
    float *all = with_room(capture, sound->samples, &capture->sound_capacity,
                           sound->count + frames + 1, sizeof *all);
    if (!all)
        return;
    sound->samples = all;
    for (size_t i = 0; i < frames; i++)
        all[sound->count++] = samples && isfinite(samples[i]) ? samples[i] : 0;
}

void capture_add_stamp(game_capture *capture, capture_stamp stamp)
{
    capture_stamp *all = with_room(capture, capture->stamps, &capture->stamp_capacity,
                                   capture->stamp_count + 1, sizeof *all);
    if (!all)
        return;
    capture->stamps = all;
    all[capture->stamp_count++] = stamp;
}

void capture_add_to_series(game_capture *capture, capture_series *series, double value)
{
    double *all =
        with_room(capture, series->items, &series->capacity, series->count + 1, sizeof *all);
    if (!all)
        return;
    series->items = all;
    all[series->count++] = value;
}

void capture_add_image(game_capture *capture, double at_s, picture_image image)
{
    size_t count = capture->picture_count;
    picture_grid *all =
        with_room(capture, capture->pictures, &capture->picture_capacity, count + 1, sizeof *all);
    if (!all)
        return;
    capture->pictures = all;
    all[count].at_s = at_s;
    picture_shrink(image, all[count].cells);
    if (count == 0 || memcmp(all[count].cells, all[count - 1].cells, PICTURE_CELLS) != 0)
        capture->picture_count++;
}

void capture_add_press_by_hand(game_capture *capture, size_t key, double at_s, double previous_s)
{
    if (capture->press_count < MAX_CUES && 1000 * (at_s - previous_s) >= capture->reach_ms)
        capture->presses[capture->press_count++] = (capture_press){at_s, NAN, key};
}

/* The compositor shows a game's frame at its own next refresh. */
static double compositor_ms(const capture_screen_stats *stats)
{
    return 1000 / (stats->refresh_hz > 1 ? stats->refresh_hz : 60);
}

void capture_note_present(game_capture *capture, capture_screen_stats *stats, size_t presents)
{
    stats->refreshes += (double)presents;
    stats->presents++;
    capture->picture_error_ms = compositor_ms(stats) * stats->refreshes / stats->presents;
}

void capture_note_copy(game_capture *capture, capture_screen_stats *stats, double began_s,
                       double ended_s)
{
    if (stats->copies++ == 0)
        stats->first_copy_s = ended_s;
    else
        capture->picture_gap_ms = 1000 * (ended_s - stats->first_copy_s) / (stats->copies - 1);
    stats->copying_s += ended_s - began_s;
    capture->picture_error_ms = compositor_ms(stats) + 1000 * stats->copying_s / stats->copies;
}

double capture_frame_ms(const game_capture *capture)
{
    enum { MOST_GAPS = 1000, SLOWEST_FRAME_MS = 110 };
    const double *presents_s = capture->presents_s.items;
    if (capture->presents_s.count < 2)
        return NAN;
    size_t gaps = capture->presents_s.count - 1, count = min_size(gaps, MOST_GAPS);
    double gaps_ms[MOST_GAPS];
    for (size_t i = 0; i < count; i++)
        gaps_ms[i] = 1000 * (presents_s[i * gaps / count + 1] - presents_s[i * gaps / count]);
    double median_ms = thock_median(gaps_ms, count);
    double mean_ms = 1000 * (presents_s[gaps] - presents_s[0]) / (double)gaps;
    return median_ms < SLOWEST_FRAME_MS && fabs(mean_ms - median_ms) < median_ms / 4 ? median_ms
                                                                                     : NAN;
}

double capture_picture_error_ms(const game_capture *capture, double frame_ms)
{
    const double least_ms = 0.5; /* XDamage follows a present by 0.1 to 0.2 ms */
    bool saw_every_frame = frame_ms > capture->picture_gap_ms;
    return least_ms + capture->picture_error_ms + (saw_every_frame ? 0 : capture->picture_gap_ms);
}

void capture_free(game_capture *capture)
{
    thock_signal_free(&capture->sound);
    free(capture->stamps);
    free(capture->queues_ms.items);
    free(capture->pictures);
    free(capture->presents_s.items);
    *capture = (game_capture){0};
}

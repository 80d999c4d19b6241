#include "measure/watch/common/capture.h"

#include "calib/support/array.h"
#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

/* Of each cell, this many pixels are read each way. Reading all would take a core at 4K. */
enum { TAPS = 6 };

static void *with_room(watch_capture *capture, void *items, size_t *capacity, size_t count,
                       size_t item_bytes)
{
    void *grown = thock_grow(items, capacity, count, item_bytes);
    capture->out_of_memory |= !grown;
    return grown;
}

void watch_add_sound(watch_capture *capture, const float *samples, size_t frames)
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

void watch_add_stamp(watch_capture *capture, watch_stamp stamp)
{
    watch_stamp *all = with_room(capture, capture->stamps, &capture->stamp_capacity,
                                 capture->stamp_count + 1, sizeof *all);
    if (!all)
        return;
    capture->stamps = all;
    all[capture->stamp_count++] = stamp;
}

void watch_add_to_series(watch_capture *capture, watch_series *series, double value)
{
    double *all =
        with_room(capture, series->items, &series->capacity, series->count + 1, sizeof *all);
    if (!all)
        return;
    series->items = all;
    all[series->count++] = value;
}

static void shrink(watch_image image, uint8_t *cells)
{
    enum { ACROSS = WATCH_COLUMNS * TAPS, DOWN = WATCH_ROWS * TAPS, WEIGHTS = 8 };
    size_t places[ACROSS];
    for (size_t tap = 0; tap < ACROSS; tap++)
        places[tap] = (2 * tap + 1) * image.width / ACROSS / 2;
    uint32_t sums[WATCH_CELLS] = {0};
    for (size_t line = 0; line < DOWN; line++) {
        const uint32_t *pixels =
            image.pixels + (2 * line + 1) * image.height / DOWN / 2 * image.row_pixels;
        uint32_t *row = sums + line / TAPS * WATCH_COLUMNS;
        for (size_t tap = 0; tap < ACROSS; tap++) {
            uint32_t pixel = pixels[places[tap]];
            row[tap / TAPS] += 2 * (pixel >> 16 & 255) + 5 * (pixel >> 8 & 255) + (pixel & 255);
        }
    }
    for (size_t cell = 0; cell < WATCH_CELLS; cell++)
        cells[cell] = (uint8_t)(sums[cell] / (WEIGHTS * TAPS * TAPS));
}

void watch_add_image(watch_capture *capture, double at_s, watch_image image)
{
    size_t count = capture->picture_count;
    watch_picture *all =
        with_room(capture, capture->pictures, &capture->picture_capacity, count + 1, sizeof *all);
    if (!all)
        return;
    capture->pictures = all;
    all[count].at_s = at_s;
    shrink(image, all[count].cells);
    if (count == 0 || memcmp(all[count].cells, all[count - 1].cells, WATCH_CELLS) != 0)
        capture->picture_count++;
}

void watch_add_press_by_hand(watch_capture *capture, size_t key, double at_s, double previous_s)
{
    if (capture->press_count < WATCH_MAX_PRESSES && 1000 * (at_s - previous_s) >= capture->reach_ms)
        capture->presses[capture->press_count++] = (watch_press){at_s, NAN, key};
}

void watch_capture_free(watch_capture *capture)
{
    thock_signal_free(&capture->sound);
    free(capture->stamps);
    free(capture->queues_ms.items);
    free(capture->pictures);
    free(capture->presents_s.items);
    *capture = (watch_capture){0};
}

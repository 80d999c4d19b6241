#include "measure/picture/picture.h"

#include <stdlib.h>

/* Of each cell, this many pixels are read each way. Reading all would take a core at 4K. */
enum { TAPS = 6 };

void picture_shrink(picture_image image, uint8_t *cells)
{
    enum { ACROSS = PICTURE_COLUMNS * TAPS, DOWN = PICTURE_ROWS * TAPS, WEIGHTS = 8 };
    size_t places[ACROSS];
    for (size_t tap = 0; tap < ACROSS; tap++)
        places[tap] = (2 * tap + 1) * image.width / ACROSS / 2;
    uint32_t sums[PICTURE_CELLS] = {0};
    for (size_t line = 0; line < DOWN; line++) {
        const uint32_t *pixels =
            image.pixels + (2 * line + 1) * image.height / DOWN / 2 * image.row_pixels;
        uint32_t *row = sums + line / TAPS * PICTURE_COLUMNS;
        for (size_t tap = 0; tap < ACROSS; tap++) {
            uint32_t pixel = pixels[places[tap]];
            row[tap / TAPS] += 2 * (pixel >> 16 & 255) + 5 * (pixel >> 8 & 255) + (pixel & 255);
        }
    }
    for (size_t cell = 0; cell < PICTURE_CELLS; cell++)
        cells[cell] = (uint8_t)(sums[cell] / (WEIGHTS * TAPS * TAPS));
}

size_t picture_from(picture_reel reel, double at_s)
{
    size_t low = 1, high = reel.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (reel.items[middle].at_s >= at_s)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

double picture_movement(const picture_grid *picture, const picture_place *place)
{
    float sum = 0;
    for (size_t i = 0; i < place->count; i++) {
        int step = picture_step(picture, place->cells[i]);
        sum += place->weights[i] == 0 ? (float)abs(step) : place->weights[i] * (float)step;
    }
    return sum;
}

/* An osu! chart (.osu), as far as timing a press needs it. */
#ifndef MEASURE_PLAYS_CHART_H
#define MEASURE_PLAYS_CHART_H

#include "measure/plays/replay.h"

typedef struct {
    double ms;
    float x, y;
} osu_note;

typedef struct {
    int mode;
    double overall_difficulty, circle_size; /* in mania, the second is the number of columns */
    char title[96];
    osu_note *notes; /* in order of time, without spinners; the caller frees them */
    size_t note_count;
} osu_chart;

bool starts_as_chart(const char *start, size_t size);

/* It holds notes only after true. */
bool parse_chart(const char *text, size_t size, osu_chart *chart);

#endif

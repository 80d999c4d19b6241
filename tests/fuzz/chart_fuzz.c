/* Any bytes as an osu! chart: refused, or notes in order that a play can be matched to. */
#include "measure/plays/hits.h"

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    osu_chart chart;
    if (!parse_chart((const char *)data, size, &chart))
        return 0;
    for (size_t i = 1; i < chart.note_count; i++)
        if (!(chart.notes[i - 1].ms <= chart.notes[i].ms))
            abort();
    osu_press press = {chart.notes[0].ms, chart.notes[0].x, chart.notes[0].y, 0};
    osu_replay replay = {.mode = chart.mode, .rate = 1, .presses = &press, .press_count = 1};
    play_hits hits;
    if (!match_play(&replay, &chart, 0, &hits) || !isfinite(hits.mean_ms))
        abort();
    free(chart.notes);
    return 0;
}

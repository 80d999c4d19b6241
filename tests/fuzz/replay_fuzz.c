/* Any bytes as an osu! replay: refused, or presses in order that can be matched to a chart. */
#include "measure/plays/hits.h"

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    osu_replay replay;
    if (parse_replay(data, size, &replay) != REPLAY_READ)
        return 0;
    for (size_t i = 1; i < replay.press_count; i++)
        if (!(replay.presses[i - 1].ms <= replay.presses[i].ms))
            abort();
    osu_note notes[] = {{1200, 64, 100}, {1400, 192, 200}, {1600, 320, 300}};
    osu_chart chart = {.circle_size = 4, .notes = notes, .note_count = 3};
    play_hits hits;
    if (!match_play(&replay, &chart, 0, &hits) || !isfinite(hits.mean_ms + hits.sd_ms))
        abort();
    free(replay.presses);
    return 0;
}

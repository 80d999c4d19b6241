/* A rest is a silence that cannot be told from a dropout: a long one, or one into which the sound
 * falls steeply, since a codec blurs the edges too much for more to be said. It is not checked. */
#include "measure/glitch/music.h"

enum { REST_CELL_FRAMES = 256, REST_CELLS = MUSIC_BLOCK_FRAMES / REST_CELL_FRAMES };

void music_add_rest(music_doubts *doubts, thock_span rest)
{
    size_t place = 0;
    while (place < doubts->rest_count && doubts->rests[place].end <= rest.first)
        place++;
    if (place < doubts->rest_count ? doubts->rests[place].first < rest.end
                                   : rest.first < doubts->rests_end)
        return;
    doubts->rest_frames += rest.end - rest.first;
    doubts->rests_end = later(doubts->rests_end, rest.end);
    doubts->rest_count += doubts->rest_count < CHECKED_LISTED_GAPS;
    for (size_t i = doubts->rest_count; i-- > place;)
        doubts->rests[i] = i > place ? doubts->rests[i - 1] : rest;
}

static bool has_dropout_in(const glitch_log *log, thock_span span)
{
    for (size_t i = log->listed; i-- > 0 && log->listed - i <= REST_CELLS;)
        if (log->items[i].kind == GLITCH_DROPOUT &&
            thock_span_frames(thock_span_overlap(log->items[i].span, span)))
            return true;
    return false;
}

void find_rests(rest_search *search, thock_span span, float *samples)
{
    const double loud_share = 0.1, fall_s = 0.025; /* a codec's frame */
    const double rate = search->audio->sample_rate;
    float peaks[REST_CELLS] = {0};
    for (int channel = 0; channel < search->audio->channels; channel++) {
        thock_signal block = glitch_read(search->audio, channel, span, samples);
        for (int64_t cell = 0; cell < REST_CELLS; cell++)
            peaks[cell] = fmaxf(
                peaks[cell],
                (float)thock_signal_peak_in(
                    block, span_from(span.first + cell * REST_CELL_FRAMES, REST_CELL_FRAMES)));
    }
    for (int64_t cell = 0; cell < REST_CELLS; cell++) {
        if (peaks[cell] < AUDIBLE_SHARE * search->peak)
            continue;
        thock_span rest = {search->sound_end, span.first + cell * REST_CELL_FRAMES};
        bool is_steep = (double)(rest.first - search->loud_end) < fall_s * rate;
        double seconds = (double)(rest.end - rest.first) / rate;
        if (seconds > (rest.first ? MUSIC_MAX_GAP_S : MUSIC_IDLE_S) ||
            (rest.first && seconds > 0 && is_steep && !has_dropout_in(search->log, rest)))
            music_add_rest(search->doubts, rest);
        search->sound_end = rest.end + REST_CELL_FRAMES;
        search->loud_end =
            peaks[cell] > loud_share * search->peak ? search->sound_end : search->loud_end;
    }
    if (span.end == search->audio->frames && search->sound_end &&
        (double)(span.end - search->sound_end) > MUSIC_IDLE_S * rate)
        music_add_rest(search->doubts, (thock_span){search->sound_end, span.end});
}

/* A rest is a silence that cannot be told from a dropout: a long one, or one into which the sound
 * falls steeply, since a codec blurs the edges too much for more to be said. It is not checked. */
#include "measure/glitch/music.h"

#include "calib/support/units.h"

enum { REST_CELL_FRAMES = 256, REST_CELLS = MUSIC_BLOCK_FRAMES / REST_CELL_FRAMES };

void music_add_rest(music_doubts *doubts, thock_span rest)
{
    thock_span *rests = doubts->rests;
    size_t place = 0, kept = 0;
    for (size_t i = 0; i < doubts->rest_count; i++)
        if (thock_span_frames(thock_span_overlap(rests[i], rest))) {
            doubts->rest_frames -= rests[i].end - rests[i].first;
            rest = span_hull(rest, rests[i]);
        } else {
            place += rests[i].end <= rest.first;
            rests[kept++] = rests[i];
        }
    if (place == CHECKED_LISTED_GAPS)
        rest.first = earlier(later(rest.first, doubts->rests_end), rest.end);
    doubts->rest_frames += rest.end - rest.first;
    doubts->rests_end = later(doubts->rests_end, rest.end);
    doubts->rest_count = min_size(kept + 1, CHECKED_LISTED_GAPS);
    for (size_t i = doubts->rest_count; i-- > place;)
        rests[i] = i > place ? rests[i - 1] : rest;
}

static bool has_dropout_in(const glitch_log *log, thock_span span)
{
    for (size_t i = log->listed; i-- > 0 && log->listed - i <= REST_CELLS;)
        if (log->items[i].kind == GLITCH_DROPOUT &&
            thock_span_frames(thock_span_overlap(log->items[i].span, span)))
            return true;
    return false;
}

void find_rests(music_search *search, thock_signal block, thock_span span)
{
    const double loud_share = 0.1, fall_s = 0.025; /* a codec's frame */
    const double rate = search->audio->sample_rate;
    for (int64_t first = span.first; first < span.end; first += REST_CELL_FRAMES) {
        double share =
            thock_signal_peak_in(block, span_from(first, REST_CELL_FRAMES)) / search->range.peak;
        if (share < AUDIBLE_SHARE)
            continue;
        thock_span rest = {search->sound_end, first};
        bool is_steep = (double)(rest.first - search->loud_end) < fall_s * rate;
        double seconds = (double)(rest.end - rest.first) / rate;
        if (seconds > (rest.first ? MUSIC_MAX_GAP_S : MUSIC_IDLE_S) ||
            (rest.first && seconds > 0 && is_steep && !has_dropout_in(search->log, rest)))
            music_add_rest(search->doubts, rest);
        search->sound_end = rest.end + REST_CELL_FRAMES;
        search->loud_end = share > loud_share ? search->sound_end : search->loud_end;
    }
    if (span.end == search->audio->frames && search->sound_end &&
        (double)(span.end - search->sound_end) > MUSIC_IDLE_S * rate)
        music_add_rest(search->doubts, (thock_span){search->sound_end, span.end});
}

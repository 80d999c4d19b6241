#include "measure/glitch/channels.h"

static const double min_gain_share = 0.05; /* of another's: -26 dB is as good as lost */

static void end_stretch(channel_comparison *own)
{
    if (2 * own->stretch.late > own->stretch.compared)
        own->late = span_hull(own->late, own->stretch.span);
    else if (2 * own->stretch.inverted > own->stretch.compared)
        own->inverted = span_hull(own->inverted, own->stretch.span);
    own->stretch.compared = own->stretch.inverted = own->stretch.late = 0;
}

void channel_compare(channel_comparison *own, const follower *follow, int64_t since)
{
    const follower *first = follow->neighbour;
    if (!first || earlier(follow->clear_until, first->clear_until) <= since)
        return;
    const playback *model = &follow->model;
    double lag = playback_delay(&first->model, model, follow->cursor);
    double level = fabs(model->gain / first->model.gain);
    bool is_inverted = model->gain * first->model.gain < 0;
    bool is_late = fabs(lag) > (follow->pair.is_altered ? CELL_FRAMES / 4.0 : 0.75);
    int64_t broke = later(follow->since, first->since);
    if (broke > own->stretch.since)
        end_stretch(own);
    own->stretch.since = broke;
    own->stretch.span = (thock_span){later(broke, playback_start(model)), follow->clear_until};
    own->stretch.compared++;
    own->compared++;
    own->faint += level < min_gain_share && follow->cut.rules.own_channel > 0;
    own->loud += level > 1 / min_gain_share && follow->cut.rules.own_channel > 0;
    if (!(is_inverted || is_late) || model->echo_gain != 0 || !follower_differs(follow))
        return;
    /* So far off, it may be on another play or a like bar, until most of the blocks agree. */
    if (fabs(lag) > MAX_REPEAT_FRAMES && 2 * ++own->far_off <= own->compared)
        return;
    own->stretch.inverted += is_inverted;
    own->stretch.late += is_late;
    own->late_frames = is_late ? lag : own->late_frames;
    own->inverted_channel = model->gain < 0 ? follow->pair.channel : 0;
}

/* Panning alone can put a faint opening or tail out of hearing on one side. */
static bool is_loud_in(const comparison *pair, thock_span span)
{
    float samples[STEP_FRAMES];
    for (; span.first < span.end; span.first += STEP_FRAMES) {
        thock_span step = thock_span_overlap(span, span_from(span.first, STEP_FRAMES));
        thock_signal mix = glitch_read(pair->recording, GLITCH_MIXED_DOWN, step, samples);
        if (square(thock_signal_peak(mix) / CONTRAST) > pair->audible_power)
            return true;
    }
    return false;
}

/* A channel is lost if it is silent where it should play, while another plays on. */
static void name_lost_parts(const follower *follow, thock_span heard)
{
    const segmenter *cut = &follow->cut;
    const int channel = follow->pair.channel;
    const thock_span ends[] = {{heard.first, cut->tally.first.span.first},
                               {cut->tally.last.span.end, heard.end}};
    const double missed[] = {missed_opening(cut), missed_ending(cut)};
    if (cut->tally.unchecked_frames)
        return;
    if (!cut->tally.plays && cut->rules.own_channel == channel)
        glitch_log_add_span(cut->log, channel, GLITCH_LOST_CHANNEL, heard);
    for (size_t i = 0; cut->tally.plays && i < 2; i++)
        if (fmin((double)thock_span_frames(ends[i]), missed[i]) >
                MIN_LOST_S * cut->rules.sample_rate &&
            is_loud_in(&follow->pair, ends[i]))
            glitch_log_add_span(cut->log, channel, GLITCH_LOST_CHANNEL, ends[i]);
}

void channel_name_faults(channel_comparison *own, const follower *follow, thock_span heard)
{
    glitch_log *log = follow->cut.log;
    const int channel = follow->pair.channel;
    name_lost_parts(follow, heard);
    end_stretch(own);
    bool is_astray = fabs(own->late_frames) > MAX_REPEAT_FRAMES &&
                     (2 * own->far_off <= own->compared || follow->cut.tally.unchecked_frames ||
                      follow->neighbour->cut.tally.unchecked_frames);
    if (2 * later(own->faint, own->loud) > own->compared)
        glitch_log_add_span(log, own->loud ? 0 : channel, GLITCH_LOST_CHANNEL, heard);
    else if (thock_span_frames(own->late) && !is_astray)
        glitch_log_add(log, own->late_frames > 0 ? channel : 0,
                       (glitch){.kind = GLITCH_LATE_CHANNEL,
                                .span = thock_span_overlap(own->late, heard),
                                .frames = llround(fabs(own->late_frames))});
    else if (thock_span_frames(own->inverted))
        glitch_log_add_span(log, own->inverted_channel, GLITCH_INVERTED_CHANNEL,
                            thock_span_overlap(own->inverted, heard));
}

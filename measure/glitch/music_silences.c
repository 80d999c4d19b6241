/* A dropout is a silence that cuts into a sound at both of its ends. */
#include "measure/glitch/music.h"

#include "calib/support/units.h"
#include "measure/dsp/predictor.h"

enum {
    CELL_FRAMES = 16,
    MIN_GAP_FRAMES = 2 * CELL_FRAMES,
    EDGE_FRAMES = 8,
    NEAR_FRAMES = 64,
    SIDE_FRAMES = 256,
    MAX_PULSE_FRAMES = 200, /* a longer silence may have a rest on one side */
    PULSE_REACH_FRAMES = 1024,
    SLACK_FRAMES = 3, /* an edge may be smeared, or happen to be near zero */
};

static const double min_fall = 9;           /* from the sound's peak to the silence's */
static const double min_tail_share = 1e-3;  /* of the channel's peak, for the quieter side */
static const double min_brief_share = 0.05; /* likewise, for the louder side of a brief gap */
static const double rest_share = 2e-3;      /* a bass note near its zero crossing is no rest */
static const double min_edge_share = 0.3;   /* of the level nearby: a fade has less left */

static double mean_square_slope(thock_signal signal)
{
    double sum = 0;
    for (size_t i = 1; i < signal.count; i++)
        sum += square(signal.samples[i] - signal.samples[i - 1]);
    return sum / (double)(signal.count - 1);
}

/* A wave that is cut as it crosses zero still has its full slope; a fade has lost both. */
static bool is_cut(thock_signal side, thock_span edge_span, double silence_peak)
{
    thock_signal edge = thock_signal_view(side, edge_span);
    side = thock_signal_view(side, thock_span_widened(edge_span, NEAR_FRAMES - EDGE_FRAMES));
    return thock_signal_peak(edge) >= min_fall * silence_peak &&
           (mean_square(edge) > square(min_edge_share) * mean_square(side) ||
            mean_square_slope(edge) > square(min_edge_share) * mean_square_slope(side));
}

static double largest_step(const music_search *search, int64_t edge)
{
    float samples[2 * EDGE_FRAMES];
    double largest = 0;
    glitch_read(search->audio, search->channel, span_from(edge - EDGE_FRAMES, 2 * EDGE_FRAMES),
                samples);
    for (int i = 1; i < 2 * EDGE_FRAMES; i++)
        largest = fmax(largest, fabsf(samples[i] - samples[i - 1]));
    return largest;
}

/* What is left in a dropout is hiss, and a step leads into it or out of it. A wave that lingers
 * near zero is smooth, or else no steeper at its edges than its own ripple. */
static bool is_lingering(const music_search *search, thock_span gap, thock_signal silence)
{
    double slope = mean_square_slope(silence);
    if (2 * slope < mean_square(silence))
        return true;
    return gap.end - gap.first <= MAX_PULSE_FRAMES &&
           fmax(largest_step(search, gap.first), largest_step(search, gap.end)) <
               min_fall * sqrt(slope);
}

static bool predicts(thock_signal from, thock_signal to)
{
    const double floor_share = 1e-5, max_loss = 4;
    float scratch[SIDE_FRAMES];
    predictor other = predictor_fit(from, floor_share, scratch);
    predictor own = predictor_fit(to, floor_share, scratch);
    thock_span span = {to.first + PREDICTOR_ORDER, thock_signal_span(to).end};
    return predictor_error(&other, to, span) < max_loss * predictor_error(&own, to, span);
}

/* A synthesizer starts a note at the start of a cycle. */
static bool starts_from_zero(thock_signal after)
{
    const double slack = 0.05;
    return fabs(after.samples[1] - 2.0 * after.samples[0]) < slack * fabsf(after.samples[0]);
}

static bool is_same_sound(thock_signal before, thock_signal after)
{
    const double max_change_db = 10;
    return fabs(10 * log10(mean_square(before) / mean_square(after))) < max_change_db &&
           !starts_from_zero(after) && predicts(before, after) && predicts(after, before);
}

/* A pulse wave that rests on zero has such a silence in every cycle. */
static int count_neighbours(const music_search *search, thock_span gap, float limit)
{
    float samples[PULSE_REACH_FRAMES];
    const thock_span sides[] = {{gap.first - PULSE_REACH_FRAMES, gap.first},
                                span_from(gap.end, PULSE_REACH_FRAMES)};
    int count = 0;
    for (size_t side = 0; side < 2; side++) {
        size_t run = 0;
        glitch_read(search->audio, search->channel, sides[side], samples);
        for (size_t i = 0; i < PULSE_REACH_FRAMES && run < MIN_GAP_FRAMES / 2; i++)
            run = fabsf(samples[i]) <= limit ? run + 1 : 0;
        count += run == MIN_GAP_FRAMES / 2;
    }
    return count;
}

/* Where the sound that runs up to `frame` came out of silence, within an effect's length. */
static int64_t start_of_sound(const music_search *search, int64_t frame, float limit)
{
    float samples[SIDE_FRAMES];
    const int64_t earliest = frame - llround(LONGEST_EFFECT_S * search->audio->sample_rate);
    for (int64_t end = frame; end > earliest; end -= SIDE_FRAMES) {
        glitch_read(search->audio, search->channel, (thock_span){end - SIDE_FRAMES, end}, samples);
        for (int64_t i = 1; i <= SIDE_FRAMES; i++) {
            frame = fabsf(samples[SIDE_FRAMES - i]) > limit ? end - i : frame;
            if (frame - (end - i) > MAX_PULSE_FRAMES)
                return frame;
        }
    }
    return frame;
}

/* After a dropout the sound goes on. An effect that is played again starts as it did before. */
static bool starts_anew(const music_search *search, thock_span gap, thock_signal after, float limit)
{
    const double max_unlike_share = 1e-3; /* a note's later cycles are less like its first */
    float samples[SIDE_FRAMES];
    int64_t start = start_of_sound(search, gap.first, limit);
    for (int64_t first = start - SLACK_FRAMES; first <= start + SLACK_FRAMES; first++) {
        thock_signal opening =
            glitch_read(search->audio, search->channel, span_from(first, SIDE_FRAMES), samples);
        if (square(thock_dot(samples, after.samples, SIDE_FRAMES)) >
            (1 - max_unlike_share) * thock_signal_energy(opening) * thock_signal_energy(after))
            return true;
    }
    return false;
}

static void judge_gap(music_search *search, thock_span gap, float limit)
{
    float samples[3][SIDE_FRAMES];
    const glitch_audio *audio = search->audio;
    const int64_t frames = gap.end - gap.first;
    const glitch found = {GLITCH_DROPOUT, gap, frames, .peak = 0};
    thock_span inside = {gap.first + SLACK_FRAMES,
                         earlier(gap.end - SLACK_FRAMES, gap.first + SIDE_FRAMES)};
    thock_signal silence = glitch_read(audio, search->channel, inside, samples[0]);
    thock_signal before = glitch_read(audio, search->channel,
                                      span_from(gap.first - SIDE_FRAMES, SIDE_FRAMES), samples[1]);
    thock_signal after =
        glitch_read(audio, search->channel, span_from(gap.end, SIDE_FRAMES), samples[2]);
    double silence_peak = thock_signal_peak(silence);
    double louder = fmax(thock_signal_peak(before), thock_signal_peak(after));
    double quieter = fmin(thock_signal_peak(before), thock_signal_peak(after));
    bool is_rest = silence_peak < rest_share * louder,
         may_be_hole = search->has_holes && silence_peak == 0;
    if (louder < AUDIBLE_SHARE * search->range.peak || quieter < min_fall * silence_peak ||
        (!is_rest && is_lingering(search, gap, silence)) || gap.end >= audio->frames ||
        ((double)frames > MUSIC_MAX_GAP_S * audio->sample_rate && !may_be_hole))
        return;
    if (quieter < fmax(min_tail_share * search->range.peak, min_fall * search->range.quantum) ||
        !is_cut(before, span_from(gap.first - EDGE_FRAMES, EDGE_FRAMES), silence_peak) ||
        !is_cut(after, span_from(gap.end, EDGE_FRAMES), silence_peak)) {
        if (is_rest)
            music_report(search, found, PROOF_NONE);
        return;
    }
    bool is_chip = is_stepped(before) && is_stepped(after), is_same = is_same_sound(before, after);
    bool is_block = is_block_length(frames, SLACK_FRAMES, audio->sample_rate);
    /* A synthesizer times its pauses in ms, as some drivers do their blocks. */
    bool is_power_of_two = (frames & (frames - 1)) == 0;
    bool is_sure = is_block_length(frames, 0, audio->sample_rate) &&
                   (is_same || (is_power_of_two && !is_chip)) &&
                   count_neighbours(search, gap, limit) <= (frames > MAX_PULSE_FRAMES && !is_chip);
    bool is_likely = (is_same || is_block) && !is_chip;
    /* A wave may linger near zero for a moment, and a faint one in a coarse format rests on it. */
    bool is_plain = frames > MAX_PULSE_FRAMES || (quieter > 3 * min_fall * silence_peak &&
                                                  louder > min_brief_share * search->range.peak);
    music_proof proof = is_sure || may_be_hole  ? PROOF_SURE
                        : is_likely && is_plain ? PROOF_WEAK
                                                : PROOF_NONE;
    if (proof != PROOF_NONE && !may_be_hole && frames > MAX_PULSE_FRAMES &&
        starts_anew(search, gap, after, limit))
        proof = PROOF_NONE;
    search->silence_end = proof == PROOF_NONE ? search->silence_end : gap.end;
    music_report(search, found, proof);
    if (proof == PROOF_NONE && (is_likely || frames > MAX_PULSE_FRAMES))
        music_add_rest(search->doubts, gap);
}

static int64_t end_of_silence(const music_search *search, int64_t frame, float limit)
{
    float samples[SIDE_FRAMES];
    for (; frame < search->audio->frames; frame += SIDE_FRAMES) {
        glitch_read(search->audio, search->channel, span_from(frame, SIDE_FRAMES), samples);
        for (int i = 0; i < SIDE_FRAMES; i++)
            if (fabsf(samples[i]) > limit)
                return frame + i;
    }
    return frame;
}

static void judge_silence(music_search *search, thock_signal block, int64_t frame, float limit)
{
    thock_span gap = {frame, end_of_silence(search, frame, limit)};
    while (gap.first > block.first && fabsf(thock_signal_at(block, gap.first - 1)) <= limit)
        gap.first--;
    /* Between its edges, which a resampler makes ring, it must be inaudible. */
    if (gap.end - gap.first < MIN_GAP_FRAMES ||
        thock_signal_peak_in(block, thock_span_widened(gap, 1 - CELL_FRAMES)) >
            AUDIBLE_SHARE * search->range.peak)
        return;
    if (limit < AUDIBLE_SHARE * search->range.peak) /* else a lower limit may yet find its edges */
        search->silence_end = gap.end;
    judge_gap(search, gap, limit);
}

void find_silences(music_search *search, thock_signal block, thock_span span)
{
    const double noise_headroom = 2.5, dither_share = 1e-3;
    double peaks[3] = {0};
    for (int64_t frame = span.first - 2 * CELL_FRAMES; frame < span.end; frame += CELL_FRAMES) {
        peaks[0] = peaks[1];
        peaks[1] = peaks[2];
        peaks[2] = thock_signal_peak_in(block, span_from(frame, CELL_FRAMES));
        double sound_peak = fmax(peaks[0], peaks[1]);
        if (frame >= later(span.first, search->silence_end) && sound_peak > min_fall * peaks[2]) {
            double dither = fmin(dither_share * sound_peak, noise_headroom * search->range.quantum);
            judge_silence(search, block, frame, (float)fmax(noise_headroom * peaks[2], dither));
        }
    }
}

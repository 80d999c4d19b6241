/* A stutter is an exact repeat of a piece that was cut out of the middle of a sound. */
#include "measure/glitch/music.h"

#include "calib/support/units.h"
#include "measure/dsp/predictor.h"

#include <string.h>

enum {
    HASHED_FRAMES = 8,
    MIN_UNIT_FRAMES = 64,
    MAX_UNIT_FRAMES = 8192,
    MAX_ODD_UNIT_FRAMES = 1400, /* a longer one that is no block is a drum roll */
    CONTEXT_FRAMES = 1024,
    NEAR_FRAMES = 64,
    SEAM_FRAMES = 4,
};

/* `span` equals what came `unit` frames before it. */
typedef struct {
    thock_span span;
    int64_t unit;
} repeat;

/* How many frames from `frame` on, forwards or backwards, equal those `unit` before them. */
static int64_t equal_frames(const music_search *search, int64_t frame, int64_t unit, bool forwards)
{
    float now[NEAR_FRAMES], then[NEAR_FRAMES];
    int64_t most = forwards ? search->audio->frames - frame : earlier(frame, MAX_UNIT_FRAMES);
    for (int64_t done = 0; done < most; done += NEAR_FRAMES) {
        thock_span span =
            span_from(forwards ? frame + done : frame - done - NEAR_FRAMES, NEAR_FRAMES);
        glitch_read(search->audio, search->channel, span, now);
        glitch_read(search->audio, search->channel, thock_span_shifted(span, -unit), then);
        for (int i = 0; i < NEAR_FRAMES; i++) {
            int index = forwards ? i : NEAR_FRAMES - 1 - i;
            if (now[index] != then[index])
                return done + i;
        }
    }
    return most;
}

static double power_of_difference(thock_signal a, thock_signal b)
{
    double sum = 0;
    for (size_t i = 0; i < a.count; i++)
        sum += square(a.samples[i] - b.samples[i]);
    return sum / (double)a.count;
}

/* A stutter's piece flows out of the sound before it, and joins itself with a seam. A note or a
 * drum that is played again does the opposite: it starts with a jolt, and then runs smoothly. */
static bool is_stutter(const music_search *search, repeat found, int64_t previous_end)
{
    const double floor_share = 1e-7, min_seam = 4, max_jolt = 6, min_contrast = 0.1;
    const double min_noise_share = 1e-4;
    float samples[2][2 * CONTEXT_FRAMES], scratch[2 * CONTEXT_FRAMES];
    int64_t seam = found.span.first, start = seam - found.unit;
    thock_span around = {-CONTEXT_FRAMES, CONTEXT_FRAMES};
    thock_signal at_start =
        glitch_read(search->audio, search->channel, thock_span_shifted(around, start), samples[0]);
    thock_signal at_seam =
        glitch_read(search->audio, search->channel, thock_span_shifted(around, seam), samples[1]);
    thock_signal piece = thock_signal_view(at_start, (thock_span){start, seam});
    thock_span lead_span = {start - NEAR_FRAMES, start};
    thock_signal lead = thock_signal_view(at_start, lead_span);
    thock_signal tail = thock_signal_view(at_seam, thock_span_shifted(lead_span, found.unit));
    thock_signal original = thock_signal_view(at_start, (thock_span){start - NEAR_FRAMES, seam});
    if (is_stepped(original) || thock_signal_peak(lead) == 0 || thock_signal_peak(tail) == 0)
        return false;

    predictor model = predictor_fit(thock_signal_view(at_start, (thock_span){at_start.first, seam}),
                                    floor_share, scratch);
    double usual = predictor_error(&model, at_start, thock_signal_span(piece));
    double before = predictor_error(&model, at_start, lead_span);
    double jolt = predictor_error(&model, at_start, span_from(start, SEAM_FRAMES));
    if (predictor_error(&model, at_seam, span_from(seam, SEAM_FRAMES)) >
        min_seam * fmax(jolt, usual))
        return true;

    /* Noise hides a seam, but never repeats by itself. */
    return usual > min_noise_share * mean_square(piece) && previous_end < start - found.unit &&
           jolt < max_jolt * before && usual < max_jolt * before &&
           power_of_difference(lead, tail) > min_contrast * mean_square(lead) &&
           mean_square(lead) > min_contrast * mean_square(piece);
}

static void judge_repeat(music_search *search, int64_t frame, int64_t unit)
{
    int64_t ahead = equal_frames(search, frame, unit, true);
    if (ahead < NEAR_FRAMES - 2 * HASHED_FRAMES)
        return;
    repeat found = {{frame - equal_frames(search, frame, unit, false), frame + ahead}, unit};
    int64_t previous_end = search->repeat_end;
    search->repeat_end = found.span.end;
    if (unit < MIN_UNIT_FRAMES || found.span.end - found.span.first < unit)
        return;
    bool is_block = is_block_length(unit, 0, search->audio->sample_rate);
    bool is_likely =
        (is_block || unit <= MAX_ODD_UNIT_FRAMES) && is_stutter(search, found, previous_end);
    music_report(search, (glitch){GLITCH_STUTTER, found.span, unit, .distance_frames = unit},
                 !is_likely                                ? PROOF_NONE
                 : is_block && unit % MIN_UNIT_FRAMES == 0 ? PROOF_SURE
                                                           : PROOF_WEAK);
}

void find_repeats(music_search *search, thock_signal block, thock_span span)
{
    const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t recent = 0; /* each sample has been shifted out after HASHED_FRAMES more */
    for (int64_t frame = span.first - HASHED_FRAMES; frame < span.end; frame++) {
        uint32_t bits;
        memcpy(&bits, &block.samples[frame - block.first], sizeof bits);
        recent = (recent << (64 / HASHED_FRAMES)) + (bits * mixer >> 24);
        if (frame < span.first)
            continue;
        uint64_t hash = recent * mixer;
        size_t slot = (size_t)(hash >> (64 - MUSIC_HASH_BITS));
        uint32_t check = (uint32_t)(hash >> 16);
        uint32_t unit = (uint32_t)frame - search->last_seen[slot].frame;
        if (search->last_seen[slot].check == check && unit > 0 && unit <= MAX_UNIT_FRAMES &&
            frame >= search->repeat_end)
            judge_repeat(search, frame, unit);
        search->last_seen[slot].check = check;
        search->last_seen[slot].frame = (uint32_t)frame;
    }
}

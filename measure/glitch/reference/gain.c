#include "measure/glitch/reference/follower.h"

#include "calib/support/units.h"
#include "measure/glitch/alone/music.h"
#include "measure/glitch/reference/fit.h"

enum { MIN_HOLD_FRAMES = CELL_FRAMES, CLIP_LOOK_FRAMES = 1024 };

/* Whether the recording has risen past a ceiling that was taken for granted. */
static bool lift_ceilings(follower *follow, int64_t frame)
{
    float sample;
    compare_heard(&follow->pair, span_from(frame, 1), &sample);
    playback lifted = follow->model;
    if (sample > lifted.ceiling && lifted.ceiling != 0)
        lifted.ceiling = 0;
    else if (sample < lifted.floor && lifted.floor != 0)
        lifted.floor = 0;
    else
        return false;
    if (!compare_forwards(&follow->pair, &lifted, span_from(frame, 2 * CELL_FRAMES)).complete)
        return false;
    follow->model = lifted;
    return true;
}

/* The mean of the samples that should have been higher than any is; 0 if there are none. */
static double find_ceiling(thock_signal heard, thock_signal expected, double sign)
{
    const double ringing_share = 0.85;
    double top = 0, sum = 0, count = 0, highest = 0;
    for (size_t i = 0; i < heard.count; i++) {
        top = fmax(top, sign * heard.samples[i]);
        highest = fmax(highest, sign * expected.samples[i]);
    }
    double from = highest > top ? top : ringing_share * top;
    for (size_t i = 0; i < heard.count; i++)
        if (sign * expected.samples[i] > from) {
            sum += heard.samples[i];
            count++;
        }
    return count > 0 && sign * sum / count > ringing_share * top ? sum / count : 0;
}

bool explain_as_clipping(follower *follow, int64_t frame)
{
    const double min_improvement = 4;
    if (lift_ceilings(follow, frame))
        return true;
    float samples[2][2 * CLIP_LOOK_FRAMES];
    const comparison *pair = &follow->pair;
    playback clipped = follow->model;
    thock_span around = {later(frame - CLIP_LOOK_FRAMES, follow->settled),
                         frame + CLIP_LOOK_FRAMES};
    thock_signal heard = compare_heard(pair, around, samples[0]);
    thock_signal expected = compare_expected(pair, &clipped, around, samples[1]);
    double sign = thock_signal_at(expected, frame) > 0 ? 1 : -1;
    float *near = sign > 0 ? &clipped.ceiling : &clipped.floor;
    float *far = sign > 0 ? &clipped.floor : &clipped.ceiling;
    float ceiling = (float)find_ceiling(heard, expected, sign);
    if (ceiling == 0 || ceiling == *near || (pair->usual.ignores_rumble && is_stepped(expected)))
        return false;
    *near = ceiling;
    thock_span crest = span_from(frame, CELL_FRAMES), ahead = span_from(frame, CLIP_LOOK_FRAMES);
    playback one_sided = clipped;
    if (*far == 0)
        *far = (float)find_ceiling(heard, expected, -sign);

    playback quieter = follow->model;
    fit_gain(pair, &quieter, ahead, false);
    agreement fit = compare_throughout(pair, &clipped, ahead);
    bool is_better = compare_throughout(pair, &follow->model, crest).error >
                         min_improvement * compare_throughout(pair, &clipped, crest).error &&
                     compare_throughout(pair, &quieter, ahead).error > 2 * fit.error;
    if (!is_better || fit.error > 4 * fit.allowed)
        return false;
    /* The other ceiling is taken only when it, too, has been shown. */
    bool has_both = compare_throughout(pair, &one_sided, ahead).error > 2 * fit.error;
    follow->model = has_both ? clipped : one_sided;
    if (compare_forwards(pair, &follow->model, crest).span.end == frame)
        follower_tolerate(follow, frame);
    return true;
}

/* Fits ever more of what the last fit turned out to cover. */
static account grow_gain(const follower *follow, thock_span span, bool as_ramp)
{
    account best = {0};
    double sign = follow->steady_gain > 0 ? 1 : -1;
    for (int64_t frames = MIN_HOLD_FRAMES; frames <= MAX_FIT_FRAMES; frames *= 2) {
        playback model = follow->model;
        fit_gain(&follow->pair, &model, span_from(span.first, frames), as_ramp);
        account next =
            sign * model.gain > 0 ? account_from(&follow->pair, model, span) : (account){0};
        if ((int64_t)thock_span_frames(next.fit.span) < frames && !next.fit.complete)
            break;
        if (next.fit.span.end >= best.fit.span.end)
            best = next;
    }
    return best.fit.expected > best.fit.allowed ? best : (account){0};
}

account account_by_gain(const follower *follow, thock_span span)
{
    account steady = grow_gain(follow, span, false);
    if (steady.fit.complete)
        return steady;
    account ramp = grow_gain(follow, span, true);
    return ramp.fit.span.end > steady.fit.span.end + CELL_FRAMES ? ramp : steady;
}

void adopt_gain(follower *follow, const account *found)
{
    note_gain_change(follow, found->fit.span.first);
    follower_adopt(follow, found->model, found->fit.span.first);
}

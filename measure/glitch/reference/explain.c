#include "measure/glitch/reference/follower.h"

#include "calib/support/units.h"
#include "measure/glitch/reference/fit.h"

enum {
    MAX_BLIP_FRAMES = 4 * CELL_FRAMES, /* after which the same account may simply go on */
    MIN_HOLD_FRAMES = 4 * CELL_FRAMES,
    RINGING_FRAMES = 2 * CELL_FRAMES, /* of a filter, around a break */
    SURE_FRAMES = 2048,
    MIN_REPEAT_FRAMES = 2 * CELL_FRAMES,
};

static account same_account_resumed(const follower *follow, thock_span span)
{
    for (int64_t blip = CELL_FRAMES / 2; blip <= MAX_BLIP_FRAMES; blip += CELL_FRAMES / 2) {
        account best =
            account_from(&follow->pair, follow->model, (thock_span){span.first + blip, span.end});
        if (best.fit.complete || thock_span_frames(best.fit.span) >= MIN_HOLD_FRAMES)
            return best;
    }
    return (account){0};
}

static account without_second_copy(const follower *follow, thock_span span)
{
    account best = {0};
    playback first = follow->model;
    if (first.echo_gain == 0)
        return best;
    first.echo_gain = 0;
    playback second = playback_delayed(first, first.echo_frames);
    second.gain *= follow->model.echo_gain;
    keep_better(&best, account_from(&follow->pair, first, span));
    keep_better(&best, account_from(&follow->pair, second, span));
    return best;
}

static account with_second_copy(const follower *follow, thock_span span)
{
    playback model = follow->model;
    thock_span part = span_from(span.first, SURE_FRAMES);
    if (!follow->pair.reference || model.echo_gain != 0 ||
        !search_second_copy(follow->finder, &follow->pair, &model,
                            span_from(span.first, 2 * SURE_FRAMES), part))
        return (account){0};
    account found = account_from(&follow->pair, model, span);
    bool is_clear = is_convincing(&found.fit) &&
                    thock_span_frames(found.fit.span) >= SURE_FRAMES / 2 &&
                    is_clearly_better(&follow->pair, &found, &follow->model);
    return is_clear ? found : (account){0};
}

/* A repeat that ends where another delay's account ends may be no more than that account. */
static bool is_better_as_repeat(const follower *follow, const account *repeat, const account *other)
{
    int64_t end = repeat->fit.span.end;
    /* Any sound is like some earlier one for a moment. */
    int64_t needed_frames =
        repeat->model.repeat_frames > 2 * MIN_HOLD_FRAMES ? MIN_HOLD_FRAMES : MIN_REPEAT_FRAMES;
    if (end - repeat->fit.span.first < needed_frames ||
        repeat->fit.expected < 10 * repeat->fit.allowed ||
        20 * repeat->fit.expected <
            compare_throughout(&follow->pair, &follow->model,
                               span_from(repeat->fit.span.first, MIN_REPEAT_FRAMES))
                .expected ||
        !is_clearly_better(&follow->pair, repeat, &follow->model) ||
        end < other->fit.span.end - MIN_REPEAT_FRAMES)
        return false;
    return end > other->fit.span.end + MIN_REPEAT_FRAMES ||
           (!other->fit.complete && compare_forwards(&follow->pair, &follow->model,
                                                     span_from(end + CELL_FRAMES, CHUNK_FRAMES))
                                        .complete);
}

static void resume(follower *follow, int64_t frame, const account *silence, const account *found)
{
    open_gap(follow, frame, FILLED_BY_SILENCE, silence);
    close_gap(follow, found->model, found->fit.span.first);
}

bool is_worth_adopting(const follower *follow, const account *found)
{
    const comparison *pair = &follow->pair;
    int64_t frame = found->fit.span.first;
    double doubt_frames = follower_delay_doubt(follow);
    if (fabs(playback_delay(&follow->model, &found->model, frame)) <= doubt_frames)
        return true;
    playback retuned = follow->model;
    fit_playback(pair, &retuned,
                 (thock_span){frame, earlier(found->fit.span.end, frame + SURE_FRAMES)});
    bool is_near = fabs(playback_delay(&follow->model, &retuned, frame)) <= doubt_frames &&
                   retuned.gain * follow->model.gain > 0;
    return is_clearly_better(pair, found, &follow->model) &&
           (!is_near || is_clearly_better(pair, found, &retuned));
}

account retuned_account(const follower *follow, thock_span span)
{
    playback model = follow->model;
    fit_playback(&follow->pair, &model, span_from(span.first, CHUNK_FRAMES));
    if (fabs(playback_delay(&follow->model, &model, span.first)) > follower_delay_doubt(follow) ||
        model.gain * follow->model.gain <= 0)
        return (account){0};
    account found = account_from(&follow->pair, model, span);
    return is_convincing(&found.fit) ? found : (account){0};
}

/* Another delay, or one copy more or less. */
static account search_source(follower *follow, thock_span span, bool may_be_far)
{
    const comparison *pair = &follow->pair;
    account best = search_delay(follow->finder, pair, follow->model, span, NEAR_REACH_FRAMES);
    if (!is_convincing(&best.fit) || !is_worth_adopting(follow, &best))
        best = retuned_account(follow, span);
    keep_better(&best, without_second_copy(follow, span));
    if (!best.fit.complete)
        keep_better(&best, with_second_copy(follow, span));
    if (may_be_far && !is_final(&best.fit) &&
        (best.fit.complete || !thock_span_frames(best.fit.span)) &&
        follower_may_search_far(follow)) {
        account far = search_delay(follow->finder, pair, follow->model, span, FAR_REACH_FRAMES);
        if (is_convincing(&far.fit) && is_worth_adopting(follow, &far))
            keep_better(&best, far);
    }
    return best;
}

/* The accounts that cost a search, held against those that did not. */
static void explain_by_search(follower *follow, thock_span span, const account *silence,
                              const account *same, const account *regained)
{
    const double gross_share = 0.05;
    bool is_exact = playback_is_exact(&follow->pair, &follow->model);
    thock_span after = {span.first + (is_exact ? CELL_FRAMES : RINGING_FRAMES), span.end};
    agreement misfit =
        compare_throughout(&follow->pair, &follow->model, span_from(span.first, SURE_FRAMES));
    bool is_gross = misfit.error > gross_share * misfit.expected;
    account repeat = search_repeat(follow->finder, &follow->pair, &follow->model, after);
    account best = search_source(follow, after, is_gross && !is_convincing(&repeat.fit));
    if (best.fit.span.end <= same->fit.span.end + 2 * CELL_FRAMES)
        best = *same;
    bool repeats =
        is_better_as_repeat(follow, &repeat, &best) && repeat.fit.span.end > silence->fit.span.end;

    /* A gain is one number where a search tried thousands, so it need not hold as long. */
    int64_t regained_frames = (int64_t)thock_span_frames(regained->fit.span);
    int64_t rival_frames = (repeats ? repeat.fit.span.end : best.fit.span.end) - span.first;
    if (regained_frames > 0 && regained->fit.span.end > silence->fit.span.end &&
        regained_frames * (regained_frames >= MIN_HOLD_FRAMES ? 3 : 1) >= rival_frames)
        adopt_gain(follow, regained);
    else if (repeats)
        open_gap(follow, span.first, FILLED_BY_REPEAT, &repeat);
    else if (thock_span_frames(silence->fit.span) && silence->fit.span.end >= best.fit.span.end)
        open_gap(follow, span.first, FILLED_BY_SILENCE, silence);
    else if (thock_span_frames(best.fit.span))
        resume(follow, span.first, silence, &best);
    else
        open_gap(follow, span.first, FILLED_BY_NOTHING, NULL);
}

/* A fade has led into silence. */
static bool explain_as_faded_out(follower *follow, int64_t frame)
{
    const double silent_share = 0.02;
    if (fabs(playback_gain(&follow->model, frame)) > silent_share * fabs(follow->steady_gain))
        return false;
    account silence = {.model = {.slack = follow->pair.usual.noise}, .fit.span = {frame, frame}};
    thock_span past = {follow->settled, frame};
    silence.fit.span.first = compare_backwards(&follow->pair, &silence.model, past);
    follow->model.gain = follow->steady_gain;
    follow->model.gain_per_frame = 0;
    open_gap(follow, silence.fit.span.first, FILLED_BY_SILENCE, &silence);
    follow->open_gap.follows_fade = true;
    return true;
}

static bool is_mild(const follower *follow, int64_t frame)
{
    const double max_excess = 10;
    agreement near =
        compare_throughout(&follow->pair, &follow->model, span_from(frame, MAX_BLIP_FRAMES));
    agreement far =
        compare_throughout(&follow->pair, &follow->model, span_from(frame, SURE_FRAMES));
    return near.error < max_excess * near.allowed && far.error < max_excess / 2 * far.allowed;
}

/* After a break, an analogue path takes some tens of ms to find its zero again. */
static void allow_for_tail(follower *follow, int64_t frame)
{
    const double tail_share = 0.01;
    comparison *pair = &follow->pair;
    if (playback_is_exact(pair, &follow->model))
        return;
    agreement near = compare_throughout(pair, &follow->model, span_from(frame, CHUNK_FRAMES));
    pair->usual.tail = fmax(pair->usual.tail, tail_share * near.error / CHUNK_FRAMES);
}

void explain_departure(follower *follow, int64_t frame)
{
    if (explain_as_faded_out(follow, frame) || explain_as_clipping(follow, frame))
        return;
    allow_for_tail(follow, frame);
    thock_span span = span_from(frame, HORIZON_FRAMES);
    account silence = find_silence(follow, frame);
    account same = same_account_resumed(follow, span);
    account regained = account_by_gain(follow, span);
    int64_t regained_frames = regained.fit.span.end - frame;
    bool in_run = follow->regained.end - follow->regained.first > 2 * SURE_FRAMES;
    bool is_blip =
        same.fit.complete ||
        (thock_span_frames(same.fit.span) >= CHUNK_FRAMES && same.fit.error < same.fit.allowed &&
         is_convincing(&same.fit) && playback_is_exact(&follow->pair, &follow->model));

    if (regained.fit.span.end >= later(same.fit.span.end, silence.fit.span.end + 1) &&
        (regained.fit.complete || regained_frames >= SURE_FRAMES || in_run))
        adopt_gain(follow, &regained);
    else if (!is_blip && thock_span_frames(silence.fit.span) >= 2 * CELL_FRAMES)
        open_gap(follow, frame, FILLED_BY_SILENCE, &silence);
    else if (!is_blip && !is_mild(follow, frame))
        explain_by_search(follow, span, &silence, &same, &regained);
    else if (thock_span_frames(same.fit.span))
        resume(follow, frame, &silence, &same);
    else
        follower_tolerate(follow, frame);
}

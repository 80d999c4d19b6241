#include "measure/glitch/follower.h"

#include "calib/support/units.h"
#include "measure/glitch/fit.h"

enum {
    MAX_BLIP_FRAMES = 4 * CELL_FRAMES, /* after which the same account may simply go on */
    MIN_HOLD_FRAMES = 4 * CELL_FRAMES,
    SURE_FRAMES = 2048,
    MIN_REPEAT_FRAMES = 2 * CELL_FRAMES,
};

static account same_account_resumed(const follower *follow, thock_span span)
{
    account best = {0};
    for (int64_t blip = CELL_FRAMES / 2; blip <= MAX_BLIP_FRAMES; blip += CELL_FRAMES / 2) {
        best =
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
    const double min_improvement = 10;
    playback model = follow->model;
    if (!follow->pair.reference || model.echo_gain != 0)
        return (account){0};
    thock_span part = span_from(span.first, SURE_FRAMES);
    if (search_second_copy(follow->finder, &follow->pair, &model, part) >= 1)
        return (account){0};
    account found = account_from(&follow->pair, model, span);
    bool is_clear = is_convincing(&found.fit) &&
                    thock_span_frames(found.fit.span) >= SURE_FRAMES / 2 &&
                    compare_throughout(&follow->pair, &follow->model, found.fit.span).error >
                        min_improvement * found.fit.allowed;
    return is_clear ? found : (account){0};
}

/* A repeat that ends where another delay's account ends may be no more than that account. */
static bool is_better_as_repeat(const follower *follow, const account *repeat, const account *other)
{
    int64_t end = repeat->fit.span.end;
    if (thock_span_frames(repeat->fit.span) < MIN_REPEAT_FRAMES ||
        repeat->fit.expected < 10 * repeat->fit.allowed ||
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

/* The accounts that cost a search, held against the best of those that did not. */
static void explain_by_search(follower *follow, thock_span span, const account *silence,
                              const account *same, const account *regained)
{
    const double gross_share = 0.05;
    thock_span after = {span.first + CELL_FRAMES, span.end};
    agreement misfit =
        compare_throughout(&follow->pair, &follow->model, span_from(span.first, SURE_FRAMES));
    account best = *same;
    keep_better(&best, *regained);
    bool is_regained =
        thock_span_frames(regained->fit.span) && best.fit.span.first == regained->fit.span.first;
    int64_t reach =
        misfit.error > gross_share * misfit.expected ? FAR_REACH_FRAMES : NEAR_REACH_FRAMES;

    account repeat = search_repeat(follow->finder, &follow->pair, after);
    if (is_convincing(&repeat.fit))
        reach = NEAR_REACH_FRAMES;
    account moved = search_delay(follow->finder, &follow->pair, follow->model, after, reach);
    account searched = is_convincing(&moved.fit) ? moved : (account){0};
    keep_better(&searched, without_second_copy(follow, after));
    if (!searched.fit.complete)
        keep_better(&searched, with_second_copy(follow, after));
    if (searched.fit.span.end > best.fit.span.end + 2 * CELL_FRAMES) {
        best = searched;
        is_regained = false;
    }

    if (is_better_as_repeat(follow, &repeat, &best) && repeat.fit.span.end > silence->fit.span.end)
        open_gap(follow, span.first, FILLED_BY_REPEAT, &repeat);
    else if (thock_span_frames(silence->fit.span) && silence->fit.span.end >= best.fit.span.end)
        open_gap(follow, span.first, FILLED_BY_SILENCE, silence);
    else if (is_regained)
        adopt_gain(follow, regained);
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

void explain_departure(follower *follow, int64_t frame)
{
    if (explain_as_faded_out(follow, frame) || explain_as_clipping(follow, frame))
        return;
    thock_span span = span_from(frame, HORIZON_FRAMES);
    account silence = find_silence(follow, frame);
    account same = same_account_resumed(follow, span);
    account regained = account_by_gain(follow, span);
    int64_t regained_frames = regained.fit.span.end - frame;
    bool in_run = follow->steps.count > 1 && frame - follow->steps.last_frame < SURE_FRAMES;
    bool is_blip = same.fit.complete ||
                   (thock_span_frames(same.fit.span) >= CHUNK_FRAMES && is_convincing(&same.fit));

    if (regained.fit.span.end >= later(same.fit.span.end, silence.fit.span.end + 1) &&
        (regained.fit.complete || regained_frames >= SURE_FRAMES || in_run))
        adopt_gain(follow, &regained);
    else if (is_blip)
        resume(follow, frame, &silence, &same);
    else if (thock_span_frames(silence.fit.span) >= MAX_FIT_FRAMES)
        open_gap(follow, frame, FILLED_BY_SILENCE, &silence);
    else if (!is_mild(follow, frame))
        explain_by_search(follow, span, &silence, &same, &regained);
    else if (thock_span_frames(same.fit.span))
        resume(follow, frame, &silence, &same);
    else
        follower_tolerate(follow, frame);
}

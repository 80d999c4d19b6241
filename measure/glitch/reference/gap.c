#include "measure/glitch/reference/follower.h"

#include "calib/support/units.h"
#include "measure/glitch/reference/fit.h"

enum {
    MIN_SILENCE_FRAMES = 4,
    SILENCE_LOOK_FRAMES = 4 * CELL_FRAMES,
    MIN_HOLD_FRAMES = 2 * CELL_FRAMES,
    MAX_UNKNOWN_FRAMES = 16384, /* after which the source is sought anew */
};

/* The longest run of samples within `limit` of `level` that starts in the first half. */
static thock_span longest_run(thock_signal heard, float level, double limit)
{
    thock_span best = {0}, run = {heard.first, heard.first};
    for (size_t i = 0; i < heard.count; i++) {
        run.end = heard.first + (int64_t)i + 1;
        if (fabsf(heard.samples[i] - level) > limit)
            run.first = run.end;
        if (run.first - heard.first < (int64_t)heard.count / 2 &&
            thock_span_frames(run) > thock_span_frames(best))
            best = run;
    }
    return best;
}

static bool moves(thock_signal signal, double noise_peak)
{
    const double min_swing = 8;
    for (size_t i = 1; i < signal.count; i++)
        if (fabsf(signal.samples[i] - signal.samples[0]) > min_swing * noise_peak)
            return true;
    return false;
}

account find_silence(const follower *follow, int64_t frame)
{
    const double noise_sds = 4.5, sound_share = 0.1, max_power_share = 0.02, sag_share = 0.15;
    const comparison *pair = &follow->pair;
    float samples[2][SILENCE_LOOK_FRAMES];
    thock_span near = span_from(frame, SILENCE_LOOK_FRAMES);
    thock_signal heard = compare_heard(pair, near, samples[0]);
    thock_signal expected = compare_expected(pair, &follow->model, near, samples[1]);
    double noise_peak = noise_sds * sqrt(pair->usual.noise);
    thock_span run =
        longest_run(heard, 0, fmax(noise_peak, sound_share * sqrt(mean_square(expected))));

    /* Some drivers hold the last value, and an analogue path sags back to zero only slowly. */
    float level = samples[0][CELL_FRAMES];
    double sag = playback_is_exact(pair, &follow->model) ? 0 : sag_share * fabsf(level);
    thock_span held = longest_run(heard, level, noise_peak * sqrt(2) + sag);
    if (thock_span_frames(held) >= CELL_FRAMES && thock_span_frames(held) > thock_span_frames(run))
        run = held;
    else
        level = 0;
    if (thock_span_frames(run) < MIN_SILENCE_FRAMES)
        return (account){0};

    int64_t trim = (run.end - run.first) / 4;
    double power = 0, missing = 0;
    for (int64_t at = run.first + trim; at < run.end - trim; at++)
        power +=
            square(thock_signal_at(heard, at) - level) / (double)(run.end - run.first - 2 * trim);
    for (int64_t at = run.first; at < run.end; at++)
        missing += square(thock_signal_at(expected, at) - level) / (double)(run.end - run.first);
    if (power > fmax(max_power_share * missing, 3 * pair->usual.noise) ||
        (level != 0 && !moves(thock_signal_view(expected, run), noise_peak + sag / 4)))
        return (account){0};

    account silence = {.model = {.held = level, .slack = power}, .fit.span = run};
    if (run.end == near.end) {
        thock_span rest = span_from(run.end - trim, HORIZON_FRAMES);
        silence.fit.span.end = compare_forwards(pair, &silence.model, rest).span.end;
    }
    return silence;
}

void open_gap(follower *follow, int64_t frame, filler_kind kind, const account *filler)
{
    gap *open = &follow->open_gap;

    *open = (gap){.first = frame, .unmatched_before = follow->unmatched_frames};
    follow->state = FOLLOWER_IN_GAP;
    follow->cursor = frame;
    if (!filler || (!thock_span_frames(filler->fit.span) && filler->model.slack == 0))
        return;
    thock_span near = {later(frame - LOOK_BACK_FRAMES, follow->settled),
                       earlier(filler->fit.span.end, filler->fit.span.first + CELL_FRAMES)};
    open->kind = kind;
    open->filler = filler->model;
    open->filled.first = compare_best_cut(&follow->pair, &follow->model, &filler->model, near,
                                          follow->pair.usual.noise);
    open->filled.end = follow->cursor = filler->fit.span.end;
    open->is_filling = true;
}

static void extend_filler(follower *follow)
{
    gap *open = &follow->open_gap;
    agreement fit =
        compare_forwards(&follow->pair, &open->filler, span_from(follow->cursor, MAX_FIT_FRAMES));
    open->is_filling = fit.complete;
    if (open->filled.end == follow->cursor)
        open->filled.end = fit.span.end;
    follow->cursor = fit.span.end;
}

static void keep_if_worthy(const follower *follow, account *best, account found)
{
    if (is_convincing(&found.fit) && is_worth_adopting(follow, &found))
        keep_better(best, found);
}

/* The source may have run on meanwhile, or have waited, or have jumped anywhere near. */
static account find_resumption(follower *follow, thock_span span)
{
    const gap *open = &follow->open_gap;
    const comparison *pair = &follow->pair;
    playback ran_on = follow->model;
    ran_on.gain_per_frame = 0;
    int64_t waited_frames = open->kind == FILLED_BY_NOTHING ? follow->cursor - open->first
                                                            : open->filled.end - open->filled.first;
    if (open->kind == FILLED_BY_REPEAT)
        waited_frames = open->filler.repeat_frames *
                        llround((double)waited_frames / (double)open->filler.repeat_frames);
    playback waited = playback_delayed(ran_on, (double)waited_frames);

    account best = {0};
    const playback *likely[] = {&ran_on, &waited};
    for (size_t i = 0; i < 2; i++) {
        account next = account_from(pair, *likely[i], span);
        bool is_telling = next.fit.expected > 10 * next.fit.allowed &&
                          thock_span_frames(next.fit.span) >= MIN_HOLD_FRAMES;
        if ((is_telling || is_convincing(&next.fit) || (i == 0 && next.fit.complete)) &&
            is_worth_adopting(follow, &next))
            keep_better(&best, next);
    }
    for (size_t i = waited_frames > NEAR_REACH_FRAMES / 2 ? 0 : 1; i < 2 && !is_final(&best.fit);
         i++)
        keep_if_worthy(follow, &best,
                       search_delay(follow->finder, pair, *likely[i], span, NEAR_REACH_FRAMES));
    if (!thock_span_frames(best.fit.span))
        best = retuned_account(follow, span);
    bool is_clear_of_fault = open->unknown_frames == 0 || open->unknown_frames >= MAX_FIT_FRAMES;
    if (!is_final(&best.fit) &&
        (best.fit.complete || (is_clear_of_fault && !thock_span_frames(best.fit.span))) &&
        follower_may_search_far(follow))
        keep_if_worthy(follow, &best,
                       search_delay(follow->finder, pair, waited, span, FAR_REACH_FRAMES));
    return best;
}

static void step_through_unknown(follower *follow)
{
    gap *open = &follow->open_gap;
    int64_t stride = later(2 * CELL_FRAMES, earlier(open->unknown_frames, MAX_FIT_FRAMES));
    account silence = find_silence(follow, follow->cursor);
    if (thock_span_frames(silence.fit.span) >= SILENCE_LOOK_FRAMES / 2) {
        if (open->kind == FILLED_BY_NOTHING && open->unknown_frames <= LOOK_BACK_FRAMES) {
            open->kind = FILLED_BY_SILENCE;
            open->filled = (thock_span){open->first, silence.fit.span.end};
        } else if (open->kind == FILLED_BY_SILENCE && open->filled.end == follow->cursor) {
            open->filled.end = silence.fit.span.end;
        }
        if (open->kind != FILLED_BY_REPEAT) {
            open->filler = silence.model;
            open->is_filling = true;
        }
        follow->cursor = silence.fit.span.end;
        return;
    }
    open->unknown_frames += stride;
    follower_pass_unmatched(follow, follow->cursor + stride);
    if (open->unknown_frames > MAX_UNKNOWN_FRAMES)
        follow->state = FOLLOWER_LOST;
}

/* The account still explains most of the sound: the path is only worse than it seemed. */
static bool is_merely_poor(const follower *follow)
{
    const double max_share = 0.1;
    const gap *open = &follow->open_gap;
    if (open->kind != FILLED_BY_NOTHING || open->unknown_frames < MAX_FIT_FRAMES / 4)
        return false;
    agreement fit = compare_throughout(&follow->pair, &follow->model,
                                       (thock_span){open->first, follow->cursor});
    return fit.error < max_share * fit.expected;
}

void advance_in_gap(follower *follow)
{
    if (follow->open_gap.is_filling) {
        extend_filler(follow);
        return;
    }
    account found =
        find_resumption(follow, span_from(follow->cursor + CELL_FRAMES, HORIZON_FRAMES));
    if (thock_span_frames(found.fit.span)) {
        close_gap(follow, found.model, found.fit.span.first);
    } else if (is_merely_poor(follow)) {
        double lag_variance = follow->pair.usual.lag_variance;
        thock_span past = {later(follow->open_gap.first, follow->cursor - MAX_FIT_FRAMES),
                           follow->cursor};
        learn_tolerance(&follow->pair, &follow->model, past);
        follow->pair.usual.lag_variance = lag_variance;
        follow->unmatched_frames = follow->open_gap.unmatched_before;
        follow->open_gap = (gap){0};
        follower_adopt(follow, follow->model, follow->cursor);
    } else {
        step_through_unknown(follow);
    }
}

void abandon_gap(follower *follow)
{
    const double min_missing_s = 0.02;
    gap *open = &follow->open_gap;
    judge_gain_changes(follow, open->first ? open->first : follow->cursor);
    double min_frames = min_missing_s * follow->pair.recording->sample_rate;
    bool is_long = (double)thock_span_frames(open->filled) > min_frames;
    if (open->kind == FILLED_BY_REPEAT &&
        open->filled.end - open->filled.first >= open->filler.repeat_frames)
        follower_report(follow, (glitch){.kind = GLITCH_STUTTER,
                                         .span = open->filled,
                                         .frames = open->filler.repeat_frames,
                                         .distance_frames = open->filler.repeat_frames});
    else if (open->kind == FILLED_BY_SILENCE && follow->is_endless && is_long)
        follower_report(follow, (glitch){.kind = GLITCH_DROPOUT,
                                         .span = open->filled,
                                         .frames = open->filled.end - open->filled.first});
    else if (open->kind == FILLED_BY_SILENCE && is_long && !open->follows_fade &&
             follow->pair.reference && follow->proven_frames >= follow->proof_frames)
        follow->cut_short_frame = open->filled.first;
    *open = (gap){0};
}

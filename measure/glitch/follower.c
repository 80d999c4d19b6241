/* The recording is taken in steps, and the model's gain, delay and drift are kept fitted. Where the
 * error rises above what is usual on this path, search.c looks for a better model. If that one
 * explains the past as well, it corrects the old. Otherwise the sound broke, at the frame where a
 * splice of the two leaves the least error. */
#include "measure/glitch/follower.h"

#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

/* The first outlier in `span`: an audible cell with an unusual error; span.end if there is none.
 * While a search waits, only an error far above the one that it failed on counts. */
static int64_t find_outlier(follower *follow, view seen, thock_span span)
{
    const comparison *pair = &follow->pair;
    for (int64_t first = span.first; first < span.end; first += CELL_FRAMES) {
        thock_span cell = span_from(first, CELL_FRAMES);
        energies sums = energies_in(seen, cell, follow->usual.emphasis);
        /* A low tone has cells with hardly any slope, so its error is taken against its level. */
        double share = least_error(sums) / (pair->reference ? sums.heard : pair->audible_power);
        if (!is_unusual(&follow->usual, sums) ||
            mean_square(thock_signal_view(seen.heard, cell)) <=
                search_floor(pair, &follow->usual) ||
            (is_filtered(pair) && !is_covered(pair, seen, span_from(first, BLOCK_FRAMES / 2))))
            continue;
        if (ALTERED_SHARE * share > follow->failed_share)
            follow->wait_frames = 0;
        else if (first < follow->next_search)
            continue;
        follow->failed_share =
            follow->wait_frames && first < follow->next_search + STEP_FRAMES
                ? fmax(follow->failed_share / (pair->reference ? 1 : CONTRAST), share)
                : share;
        return first;
    }
    return span.end;
}

/* Learns the path from a piece that the model fits. */
static void learn_path(follower *follow, view seen, residual rest)
{
    const int64_t certain_steps = 32; /* some 3 s */
    comparison *pair = &follow->pair;
    if (seen.heard.count < STEP_FRAMES / 4)
        return;
    /* Noise is white. What a codec or a filter leaves has a spectrum, and grows with the sound. */
    follow->altered_steps += !rest.is_white && rest.share > EXACT_SHARE;
    if (pair->reference && !pair->stays_altered)
        pair->is_altered = 3 * follow->altered_steps > ++follow->judged_steps;
    pair->stays_altered = pair->is_altered && follow->judged_steps >= certain_steps;
    if (rest.share > COVERED_SHARE)
        return;
    /* The noise is the cells' geometric mean, which a click hardly moves. */
    double logarithms = 0, error = 0, heard = 0, count = 0;
    for (size_t done = 0; done < seen.heard.count; done += SIDE_FRAMES) {
        energies cell = energies_in(seen, span_from(seen.heard.first + (int64_t)done, SIDE_FRAMES),
                                    rest.emphasis);
        logarithms += log(least_error(cell) / SIDE_FRAMES + FINEST_SHARE * pair->audible_power);
        error += least_error(cell);
        heard += cell.heard;
        count++;
    }
    follow->usual =
        (usual_error){rest.emphasis, exp(logarithms / count),
                      clamp(error / heard, FINEST_SHARE, ALTERED_SHARE), !pair->reference};
}

/* Follows slow changes, in a piece that the model is taken to hold for. */
static void track(follower *follow, view seen)
{
    const thock_span span = thock_signal_span(seen.heard);
    playback *model = &follow->model;
    for (int64_t end = span.end; end > later(span.first, follow->clear_until); end -= BLOCK_FRAMES)
        if (is_clear(energies_in(seen, (thock_span){end - BLOCK_FRAMES, end}, 0)))
            follow->clear_until = end;
    energies sums = energies_in(seen, span, 0);
    if (seen.heard.count < MARGIN_FRAMES || !is_heard_in(sums))
        return;
    const residual rest = residual_of(seen, BLOCK_FRAMES);
    const double gain = model->gain;
    learn_path(follow, seen, rest);
    fit_tracking(&follow->pair, model, seen, rest.emphasis);
    if (!is_clear(sums))
        model->gain = gain; /* the piece may be half silent */
    if (follow->pair.reference || seen.heard.count < STEP_FRAMES / 2)
        return;
    /* Each sine of a tone may also wander by itself. */
    float samples[VIEW_FRAMES];
    thock_signal error = playback_render(&follow->pair, model, span, samples);
    thock_signal_add(error, seen.heard, -1);
    if (mean_square(error) < COVERED_SHARE * mean_square(seen.heard))
        tone_adapt(&model->tone, playback_position(model, span.first), model->step, error,
                   -0.5 / model->gain);
}

/* Gives the segmenter the recording up to `end`. The model holds no further than `limit`. */
static void hand_over(follower *follow, int64_t end, int64_t limit)
{
    while (follow->handed < end) {
        view_room room;
        thock_span span = {follow->handed, earlier(follow->handed + STEP_FRAMES, end)};
        thock_span around = thock_span_overlap(thock_span_widened(span, MARGIN_FRAMES),
                                               (thock_span){follow->since, limit});
        segmenter_add(&follow->cut, view_read(&follow->pair, &follow->model, around, &room), span);
        follow->handed = span.end;
    }
}

/* The frame up to `end` at which `next` takes over. A first play does so at the source's start. */
static int64_t find_splice(const follower *follow, const playback *next, int64_t end)
{
    splice best = {0};
    if (follow->model.gain == 0 && follow->pair.reference)
        best.frame = earlier(follow->cursor, playback_start(next));
    for (int64_t first = follow->handed; follow->model.gain != 0 && first < end;
         first += STEP_FRAMES) {
        view_room room;
        float samples[VIEW_FRAMES];
        thock_span piece = {first - 1, earlier(first + STEP_FRAMES, end)};
        view seen = view_read(&follow->pair, &follow->model, piece, &room);
        best = splice_through(best, seen.heard, seen.expected,
                              playback_render(&follow->pair, next, piece, samples),
                              follow->usual.emphasis);
    }
    return later(best.frame, follow->handed);
}

/* Whether `model` is far better than `other`, at any gain, in some piece of `span`. An error
 * below `share` of the sound counts for nothing. */
static bool beats(const comparison *pair, const playback *model, const playback *other,
                  thock_span span, double share)
{
    share = is_filtered(pair) ? ALTERED_SHARE : share;
    for (int64_t end = span.end; end > span.first; end -= BLOCK_FRAMES / 2) {
        thock_span piece = {later(end - BLOCK_FRAMES / 2, span.first), end};
        view_room room;
        misfit own = misfit_in(view_read(pair, model, piece, &room), share);
        if (misfit_in(view_read(pair, other, piece, &room), share).product >
            2 * CONTRAST * own.product)
            return true;
    }
    return false;
}

/* A codec or a vibrato turns a tone slowly, so neither model fits well near the splice. At a break,
 * each fits its own side far better than the other side, or the two are far apart. */
static bool is_gradual(const follower *follow, const playback *next, int64_t frame)
{
    const thock_span around = {later(frame - MARGIN_FRAMES, 0),
                               earlier(frame + MARGIN_FRAMES, follow->pair.recording->frames)};
    double own = 0, crossed = 0, heard = 0;
    for (int side = 0; side < 2; side++) {
        view_room room;
        view seen = view_read(&follow->pair, side ? next : &follow->model, around, &room);
        energies near =
            energies_in(seen, span_from(frame - !side * MARGIN_FRAMES, MARGIN_FRAMES), 0);
        energies across =
            energies_in(seen, span_from(frame - side * BLOCK_FRAMES, BLOCK_FRAMES), 0);
        own += least_error(near) / near.frames;
        crossed += least_error(across) / across.frames;
        heard += across.heard / across.frames;
    }
    return crossed < fmin(MIN_EVIDENCE * own, COVERED_SHARE * heard);
}

static void note_turn(follower *follow, double radians)
{
    const double least_swing = 0.2; /* a codec's jitter cancels out before this */
    follow->turned += radians;
    if (fabs(follow->turned) > least_swing) {
        follow->swept += fabs(follow->turned);
        follow->turned = 0;
    }
}

static bool is_quiet(const comparison *pair, int64_t first)
{
    float samples[CELL_FRAMES];
    thock_signal cell =
        glitch_read(pair->recording, pair->channel, span_from(first, CELL_FRAMES), samples);
    return square(thock_signal_peak(cell)) < pair->audible_power;
}

static void resume_at(follower *follow, int64_t frame)
{
    follow->cursor = follow->next_search = frame;
    follow->wait_frames = 0;
}

/* Takes the model that a search has found. */
static void adopt(follower *follow, const search_finding *found)
{
    const playback next = found->model;
    const thock_span window = found->span;
    const double max_drift_error = 2e-4; /* of a drift that was not tracked through a pause */
    const double refit_share = 1e-3;     /* the error between two fits of the same sound */
    const comparison *pair = &follow->pair;
    const playback *model = &follow->model;
    const int64_t frame = find_splice(follow, &next, window.end);
    const double jump = tone_wrapped(&model->tone, playback_delay(model, &next, frame));
    /* In a high tone, less than half a frame is heard as a click. */
    const bool turns = fabs(jump) < 0.5 &&
                       square(jump * model->tone.partials[0].radians_per_frame) > ALTERED_SHARE;
    const change made = {
        .frame = frame,
        .since = follow->since,
        .jump = jump,
        .is_restart =
            turns || next.gain * model->gain < 0 || !tone_is_same(&model->tone, &next.tone),
        .is_guess = pair->reference && found->tied.gain != 0 &&
                    !beats(pair, &next, &found->tied, span_from(window.first, LOOK_BACK_FRAMES),
                           refit_share),
        .is_in_silence = is_quiet(pair, frame - CELL_FRAMES) || is_quiet(pair, frame),
        .new_gain = playback_is_under_way(pair, model, window.first) ? 0 : fabs(next.gain)};
    /* A delay may glide, so a small change must be sudden. A large one may be another cycle of a
     * note, or another round of a loop, and only a long past tells. */
    const bool is_alike = !made.is_restart && next.channel == model->channel &&
                          (next.echo_gain == 0) == (model->echo_gain == 0);
    const bool is_small = is_alike && fabs(made.jump) <= CELL_FRAMES;
    const int64_t end = earlier(frame, follow->clear_until);
    const thock_span past = {
        later(follow->since, end - (is_small ? BLOCK_FRAMES : LOOK_BACK_FRAMES)), end};
    playback extended = next; /* with the drift that the past had */
    extended.position = playback_position(&next, frame);
    extended.frame = frame;
    extended.step = model->step;
    if (!pair->reference && model->gain != 0 && is_gradual(follow, &next, frame)) {
        hand_over(follow, frame, frame);
        note_turn(follow, jump * model->tone.partials[0].radians_per_frame);
    } else if (model->gain == 0 ||
               ((!is_alike ||
                 fabs(made.jump) >= 0.5 + max_drift_error * (double)(window.first - end)) &&
                beats(pair, model, &extended, past, is_small ? FINEST_SHARE : refit_share))) {
        hand_over(follow, frame, frame);
        segmenter_break(&follow->cut, &made);
        follow->since = frame;
    } else if (is_small && past.first > follow->since) {
        hand_over(follow, frame, frame);
    } else {
        segmenter_correct(&follow->cut, &made);
    }
    follow->model = next;
    resume_at(follow, follow->clear_until = later(frame, window.first));
    view_room room;
    view seen = view_read(pair, model, span_from(follow->cursor, window.end - window.first), &room);
    if (follow->usual.share == 0)
        learn_path(follow, seen, residual_of(seen, BLOCK_FRAMES));
    /* A filter moves each pure note by its own share of a cycle, and shows only where it rings. */
    else if (fabs(made.jump) < FILTER_FRAMES &&
             is_unusual(
                 &follow->usual,
                 energies_in(seen, span_from(follow->cursor + CELL_FRAMES / 2, SIDE_FRAMES), 0)))
        follow->altered_steps += 2;
}

/* The model, with the timing and polarity of another channel's. */
static playback timed_as(playback model, const playback *other)
{
    model.frame = other->frame;
    model.position = other->position;
    model.step = other->step;
    model.gain = copysign(1, other->gain);
    return model;
}

/* Deals with the outlier at the cursor. */
static void search(follower *follow)
{
    const int64_t outlier = follow->cursor;
    const follower *neighbour = follow->neighbour;
    /* The error has stayed unusual since the last search failed. */
    const bool persists = follow->wait_frames && outlier < follow->next_search + STEP_FRAMES;
    search_query query = {.pair = &follow->pair,
                          .model = &follow->model,
                          .usual = follow->usual,
                          .outlier = outlier,
                          .lost_frames = outlier - follow->clear_until,
                          .is_quick = persists && follow->wait_frames > BLOCK_FRAMES,
                          .seeks_repeat =
                              !follow->wait_frames || outlier >= follow->next_search + CELL_FRAMES,
                          .far_frames = follow->far_frames};
    if (neighbour && neighbour->clear_until > outlier)
        query.likely = timed_as(follow->model, &neighbour->model);
    search_finding found = search_after(follow->room, &query);
    if (found.repeat_frames) {
        found.span.first = later(found.span.first, follow->handed);
        hand_over(follow, found.span.first, found.span.first);
        segmenter_add_repeat(&follow->cut, found.span, found.repeat_frames);
        resume_at(follow, follow->clear_until = follow->since = follow->handed = found.span.end);
    } else if (thock_span_frames(found.span)) {
        adopt(follow, &found);
    } else {
        /* A splice must still be in reach, unless the reference has long been lost. */
        int64_t most = follow->pair.reference && query.lost_frames > 4 * LOOK_BACK_FRAMES
                           ? 4 * LOOK_BACK_FRAMES
                           : LOOK_BACK_FRAMES / 2;
        follow->wait_frames = persists ? earlier(3 * follow->wait_frames, most) : SIDE_FRAMES;
        follow->next_search = outlier + follow->wait_frames;
    }
}

/* Moves the cursor past a silence, since a pause in the source would fit that best. */
static bool passes_silence(follower *follow)
{
    const int64_t frames = follow->pair.recording->frames, outlier = follow->cursor;
    view_room room;
    view seen = view_read(&follow->pair, &follow->model,
                          span_from(outlier - STEP_FRAMES / 2, STEP_FRAMES), &room);
    thock_span silence = span_from(later(follow->clear_until - BLOCK_FRAMES, follow->since), 0);
    do
        silence = find_silence(&follow->pair, seen, silence.end);
    while (silence.end < outlier - CELL_FRAMES);
    if (silence.first > outlier + BLOCK_FRAMES / 2)
        return false;
    if (llabs(silence.first - follow->clear_until) < BLOCK_FRAMES)
        follow->clear_until = silence.first;
    hand_over(follow, earlier(silence.first, frames), frames);
    resume_at(follow, later(earlier(silence.end, frames), outlier));
    return follow->cursor > outlier;
}

static void step(follower *follow)
{
    const int64_t first = follow->cursor, frames = follow->pair.recording->frames;
    const int64_t end = earlier(first + STEP_FRAMES, frames);
    view_room room;
    view seen = view_read(&follow->pair, &follow->model,
                          (thock_span){first - 1, earlier(end + BLOCK_FRAMES, frames)}, &room);
    follow->cursor = find_outlier(follow, seen, (thock_span){first, end});
    /* What a search has just failed to explain, such as a click, would mislead the fit. */
    int64_t skipped = first < follow->next_search ? SIDE_FRAMES : 0;
    track(follow, view_part(seen, (thock_span){first + skipped, follow->cursor}));
    if (follow->far_frames)
        *follow->far_frames += (follow->cursor - first) / follow->pair.recording->channels;
    if (follow->cursor < end && !passes_silence(follow))
        search(follow);
    /* A break may lie a little before where it shows, or anywhere since the model was clear. */
    int64_t settled =
        later(follow->clear_until - 2 * MARGIN_FRAMES, follow->cursor - LOOK_BACK_FRAMES);
    hand_over(follow, settled - later(settled - follow->handed, 0) % STEP_FRAMES, frames);
}

void follower_init(follower *follow, const glitch_audio *recording, int channel, search_room *room,
                   glitch_log *log)
{
    memset(follow, 0, sizeof *follow);
    follow->pair = (comparison){.recording = recording, .channel = channel};
    follow->model.step = 1;
    follow->room = room;
    follow->cut.rules = (naming_rules){recording->sample_rate, .own_channel = GLITCH_MIXED_DOWN};
    follow->cut.pair = &follow->pair;
    follow->cut.model = &follow->model;
    follow->cut.log = log;
}

void follower_advance(follower *follow, int64_t frame)
{
    while (follow->cursor < earlier(frame, follow->pair.recording->frames))
        step(follow);
}

void follower_finish(follower *follow)
{
    const int64_t frames = follow->pair.recording->frames;
    follower_advance(follow, frames);
    hand_over(follow, frames, frames);
    segmenter_finish(&follow->cut);
}

bool follower_differs(const follower *follow)
{
    playback shared = timed_as(follow->model, &follow->neighbour->model);
    int64_t end = earlier(follow->clear_until, follow->neighbour->clear_until);
    return beats(&follow->pair, &follow->model, &shared, (thock_span){end - STEP_FRAMES, end},
                 FINEST_SHARE);
}

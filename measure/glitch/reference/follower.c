#include "measure/glitch/reference/follower.h"

#include "calib/support/units.h"
#include "measure/glitch/reference/blemishes.h"
#include "measure/glitch/reference/choice.h"
#include "measure/glitch/reference/fit.h"

enum {
    STEP_FRAMES = VIEW_FRAMES / 2,
    MARGIN_FRAMES = 512, /* a fault may begin this long before it shows */
    BLOCK_FRAMES = 256,
    MAX_HASTY_CHANGES = 3,
    /* The reference may be searched twice over, and then this many frames for each one heard. */
    FAR_FRAMES_PER_FRAME = 16,
};

/* However exact the path, an error under 0.3% of the sound, or near 16 bits' last, is let pass. */
static const double min_share = 1e-6, min_noise_power = 2e-11;

static const playback *present(const follower *follow)
{
    return follow->is_playing ? &follow->record.home : &follow->absence;
}

/* The start of the worst trouble in `span`; span.end if there is none. */
static int64_t find_departure(const follower *follow, view seen, thock_span span)
{
    const double times_usual = 8;
    double gravities[VIEW_FRAMES / CELL_FRAMES], gravest = 0;
    size_t count = 0;
    for (int64_t first = span.first; first < span.end; first += CELL_FRAMES) {
        energies sums = energies_in(seen, span_from(first, CELL_FRAMES), follow->usual.emphasis);
        double allowed = times_usual * usual_error_in(&follow->usual, sums);
        bool departs = sums.error > allowed && first >= follow->settled + CELL_FRAMES;
        gravities[count] = departs ? sums.error / (sums.error + sums.expected + allowed) : 0;
        gravest = fmax(gravest, gravities[count++]);
    }
    for (size_t i = 0; i < count; i++)
        if (gravities[i] > gravest / 4)
            return span.first + (int64_t)i * CELL_FRAMES;
    return is_covered(&follow->pair, seen, span) ? span.first : span.end;
}

static void learn_usual_error(follower *follow, view seen, thock_span span)
{
    const double max_share = 0.01;
    double emphasis = best_emphasis(view_part(seen, span));
    double error = 0, expected = min_noise_power, logarithms = 0, count = 0;
    for (int64_t first = span.first; first < span.end; first += 2 * CELL_FRAMES, count++) {
        energies sums = energies_in(seen, span_from(first, 2 * CELL_FRAMES), emphasis);
        logarithms += log(sums.error / (2 * CELL_FRAMES) + min_noise_power);
        error += sums.error;
        expected += sums.expected;
    }
    /* The geometric mean, which a click hardly moves. */
    follow->usual = (usual_error){emphasis, exp(logarithms / count),
                                  clamp(error / expected, min_share, max_share)};
}

/* Reports the reference's own glitches where the recording passes them. */
static void note_source_glitches(follower *follow, thock_span span)
{
    const glitch_log *known = follow->source_log;
    const playback *model = &follow->record.home;
    double first = playback_position(model, span.first) - 1;
    size_t low = 0, high = known ? known->listed : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((double)known->items[middle].span.first < first)
            low = middle + 1;
        else
            high = middle;
    }
    for (; known && low < known->listed; low++) {
        glitch found = known->items[low];
        int64_t frame = span.first + llround(((double)found.span.first - first - 1) / model->step);
        if (frame > span.end)
            return;
        if (model->channel != GLITCH_MIXED_DOWN && !(found.channels >> model->channel & 1))
            continue;
        found.span = span_from(frame, llround((double)thock_span_frames(found.span) / model->step));
        found.frames = llround((double)found.frames / model->step);
        found.distance_frames = llround((double)found.distance_frames / model->step);
        found.in_source = true;
        glitch_log_add(follow->record.log, follow->pair.channel, found);
    }
}

static void count_blocks(follower *follow, view seen, thock_span span, bool is_clipped)
{
    break_record *record = &follow->record;
    for (int64_t first = span.first; first < span.end; first += BLOCK_FRAMES) {
        thock_span block = {first, earlier(first + BLOCK_FRAMES, span.end)};
        energies sums = energies_in(seen, block, 0);
        if (!is_clipped && is_covered(&follow->pair, seen, block)) {
            record->unchecked_frames += block.end - first;
            record->other_sound_until = block.end + llround(follow->pair.recording->sample_rate);
            continue;
        }
        follow->matched_frames += block.end - first;
        follow->matched_energy += sums.expected;
        follow->error_energy += is_clipped ? 0 : sums.error;
        if (sums.expected > 2 * sums.error) {
            record->clear_frames += block.end - first;
            record->clear_until = block.end;
        }
    }
}

static void track(follower *follow, view seen, thock_span span)
{
    playback *home = &follow->record.home;
    seen = view_part(seen, span);
    learn_usual_error(follow, seen, span);
    if (!follow->record.plays) /* a slow fade-in must not pass for the noise before it */
        follow->usual = (usual_error){.noise_power = fmin(mean_square(seen.heard) + min_noise_power,
                                                          follow->pair.audible_power / 16)};
    if (!follow->is_playing)
        return;
    /* Noise is flat, but the error of a filter has the spectrum of the sound. */
    if (follow->pair.reference && follow->usual.emphasis > 0.5 &&
        follow->usual.share > 10 * min_share)
        follow->filtered_until = span.end + 8 * VIEW_FRAMES;
    follow->pair.is_filtered = span.end < follow->filtered_until;
    fit_tracking(&follow->pair, home, seen, follow->usual.emphasis);
    if (follow->pair.reference || seen.heard.count < STEP_FRAMES)
        return;
    /* Each sine of a tone may also wander by itself. */
    float samples[VIEW_FRAMES];
    thock_signal error = playback_render(&follow->pair, home, span, samples);
    thock_signal_add(error, seen.heard, -1);
    if (mean_square(error) < square(0.1) * mean_square(seen.heard))
        tone_adapt(&home->tone, playback_position(home, span.first), home->step, error,
                   -0.5 / home->gain);
}

static void inspect(follower *follow, view seen, thock_span span)
{
    const double max_step_interval_s = 0.25, fair_share = 0.03;
    break_record *record = &follow->record;
    const comparison *pair = &follow->pair;

    if ((double)(span.first - follow->steps.last_frame) >
        max_step_interval_s * pair->recording->sample_rate)
        end_step_run(record->log, pair, &follow->steps);
    bool is_clipped =
        pair->reference && find_clipping(record->log, pair->channel, &follow->clipping, seen, span);
    if (!is_clipped) {
        find_clicks(record, seen, span);
        find_gain_steps(&follow->steps, seen, span);
    }
    if (record->clear_frames < record->proof_frames) /* a sound may fade in */
        follow->steps = (step_run){0};
    count_blocks(follow, seen, span, is_clipped);
    record->loudest_gain = fmax(record->loudest_gain, fabs(record->home.gain));
    if (fabs(record->home.gain) > fair_share * record->loudest_gain)
        follow->sounding_until = span.end;
}

/* Accepts the present playback up to `end`. It holds throughout `seen`. */
static void take(follower *follow, view seen, int64_t end)
{
    thock_span span = {follow->cursor, end};
    if (follow->is_playing)
        note_source_glitches(follow, span);
    if (end - span.first >= MARGIN_FRAMES)
        track(follow, seen, span);
    if (follow->is_playing)
        inspect(follow, seen, span);
    else
        breaks_note_absence(&follow->record, span, follow->absence.held);
    follow->far_frames += FAR_FRAMES_PER_FRAME * (end - span.first);
    follow->cursor = end;
}

static change choose(follower *follow, int64_t departure)
{
    const break_record *record = &follow->record;
    const comparison *pair = &follow->pair;
    rival_query query = {
        .pair = pair,
        .window = {follow->cursor, earlier(follow->cursor + VIEW_FRAMES, pair->recording->frames)},
        .departure = departure,
        .usual = follow->usual,
        .present = present(follow),
        .home = &record->home,
        .absent_frames =
            follow->is_playing ? 0 : later(departure - record->open_gap.span.first, 1)};
    query.has_place =
        record->plays &&
        !playback_has_ended(pair, &record->home, departure + CELL_FRAMES - query.absent_frames);
    /* While the source stays lost, it is sought far and wide ever more seldom. */
    follow->lost_steps = follow->is_playing && query.has_place ? 0 : follow->lost_steps + 1;
    int64_t count = follow->lost_steps;
    if (count && (!(count & (count - 1)) || count % 16 == 0))
        query.far_frames = &follow->far_frames;
    breaks_suggest(record, &query);
    rivals_gather(follow->field, &query);
    return first_change(follow->field);
}

static void adopt(follower *follow, const playback *next)
{
    if (!breaks_note_change(&follow->record, next, follow->cursor))
        follow->settled = follow->cursor;
    follow->is_playing = next->gain != 0;
    if (!follow->is_playing)
        follow->absence = *next;
}

/* Whether `next` is the present playback at another gain, so that the sound runs on unbroken. */
static bool runs_on(const follower *follow, const playback *next)
{
    const playback *home = &follow->record.home;
    return follow->is_playing && next->gain * home->gain > 0 && next->channel == home->channel &&
           next->echo_gain == home->echo_gain && tone_is_same(&home->tone, &next->tone) &&
           fabs(playback_delay(home, next, follow->cursor)) < 0.5;
}

static void step(follower *follow)
{
    view_room room;
    int64_t first = follow->cursor, frames = follow->pair.recording->frames;
    /* A play starts with a short step, after which its glitches count. */
    bool is_new = follow->is_playing && first == follow->settled && !follow->record.clear_frames;
    int64_t end = earlier(first + (is_new ? 2 * MARGIN_FRAMES : STEP_FRAMES), frames);
    thock_span held = {later(follow->settled, first - MARGIN_FRAMES),
                       earlier(end + MARGIN_FRAMES, frames)};
    view seen = view_read(&follow->pair, present(follow), held, &room);
    int64_t departure = find_departure(follow, seen, (thock_span){first, held.end});
    change next = {0};
    if (departure < held.end && departure > first + 2 * MARGIN_FRAMES) {
        end = departure - MARGIN_FRAMES;
        held.end = departure;
    } else if (departure < held.end && follow->hasty_changes < MAX_HASTY_CHANGES) {
        next = choose(follow, departure);
    }
    const playback *model = &follow->field->items[next.rival].model;
    if (next.rival && !runs_on(follow, model))
        held.end = earlier(held.end, next.frame);
    /* A change that is well past the departure gets a search of its own. */
    bool changes = next.rival && next.frame <= earlier(end, departure + 2 * MARGIN_FRAMES);
    if (next.rival)
        end = earlier(end, changes ? next.frame : next.frame - MARGIN_FRAMES);
    take(follow, view_part(seen, held), end);
    if (changes)
        adopt(follow, model);
    /* Two playbacks may each give way to the other at once. */
    follow->hasty_changes = end - first < CELL_FRAMES ? follow->hasty_changes + 1 : 0;
    breaks_settle(&follow->record, follow->cursor);
}

void follower_advance(follower *follow, int64_t frame)
{
    if (!follow->record.pair) {
        follow->record.pair = &follow->pair;
        follow->usual.noise_power = min_noise_power;
        if (follow->pair.reference)
            follow->far_frames = 2 * follow->pair.reference->frames + 8 * MATCH_REACH_FRAMES;
    }
    while (follow->cursor < earlier(frame, follow->pair.recording->frames))
        step(follow);
}

double follower_match_db(const follower *follow)
{
    return follow->error_energy > 0 && follow->matched_energy > 0
               ? 10 * log10(follow->matched_energy / follow->error_energy)
               : NAN;
}

int64_t follower_frames_missed_since(const follower *follow, int64_t frame)
{
    const double silent_share = 0.01;
    const break_record *record = &follow->record;
    playback first = {.position = -record->first_delay_frames * record->home.step,
                      .step = record->home.step,
                      .gain = record->first_gain,
                      .channel = record->home.channel};
    int64_t missed = 0;
    view_room room;
    for (frame = later(frame, llround(record->first_delay_frames)); frame < record->play_frame;
         frame += BLOCK_FRAMES) {
        thock_span block = {frame, earlier(frame + BLOCK_FRAMES, record->play_frame)};
        view seen = view_read(&follow->pair, &first, block, &room);
        double due = mean_square(seen.expected);
        if (due > follow->pair.audible_power && mean_square(seen.heard) < silent_share * due)
            missed += block.end - frame;
    }
    return missed;
}

void follower_finish(follower *follow)
{
    const double slack_s = 0.02, tone_tail_s = 1;
    const comparison *pair = &follow->pair;
    break_record *record = &follow->record;
    int64_t end = pair->recording->frames;
    follower_advance(follow, end);
    end_step_run(record->log, pair, &follow->steps);
    glitch_end_clipping(record->log, pair->channel, &follow->clipping);
    bool is_silent = breaks_finish(record, end) || follow->is_playing;
    double allowed_s = pair->reference || record->is_endless ? slack_s : tone_tail_s;
    int64_t due = follow->sounding_until + llround(allowed_s * pair->recording->sample_rate);
    bool is_due = record->plays && !playback_has_ended(pair, &record->home, due);
    follow->has_stopped = is_due && is_silent && due < end;
    follow->is_unfinished = is_due && due >= end && pair->reference && record->plays == 1;
}

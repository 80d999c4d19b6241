#include "measure/glitch/reference/follower.h"

#include "calib/support/units.h"
#include "measure/glitch/reference/fit.h"

/* How far a clock's rate wanders in one chunk. */
static const double drift_change_sd = 1e-7;

void follower_report(follower *follow, glitch found)
{
    if (follow->proven_frames >= follow->proof_frames)
        glitch_log_add(follow->log, follow->pair.channel, found);
}

static void end_doubling(follower *follow, int64_t frame)
{
    follow->doubled.end = frame;
    if (follow->model.echo_gain == 0 || !thock_span_frames(follow->doubled))
        return;
    double gain_db = db_from_gain(fabs(follow->model.echo_gain));
    follower_report(follow,
                    (glitch){.kind = GLITCH_DOUBLE_TRIGGER,
                             .span = follow->doubled,
                             .frames = llround(fabs(follow->model.echo_frames)),
                             .gain_db = follow->model.echo_frames > 0 ? gain_db : -gain_db});
}

void follower_adopt(follower *follow, playback model, int64_t frame)
{
    if (model.echo_gain == 0)
        end_doubling(follow, frame);
    else if (follow->model.echo_gain == 0)
        follow->doubled.first = frame;
    follow->model = playback_at(model, frame);
    follow->cursor = follow->settled = frame;
    follow->state = FOLLOWER_FOLLOWING;
}

/* A Kalman filter's two halves, for the delay and its drift. */

static void age_delay(follower *follow, double frames)
{
    follow->pair.usual.lag_variance +=
        frames * (2 * follow->lag_drift_covariance + frames * follow->drift_variance);
    follow->lag_drift_covariance += frames * follow->drift_variance;
    follow->drift_variance += square(drift_change_sd) * frames / CHUNK_FRAMES;
}

void follower_correct_delay(follower *follow, double late_frames, double variance)
{
    const double max_drift = 0.01;
    const double max_surprise = 16, surprised_drift_sd = 2e-5;
    if (square(late_frames) > max_surprise * (follow->pair.usual.lag_variance + variance)) {
        follow->pair.usual.lag_variance += square(late_frames) / max_surprise;
        follow->drift_variance += square(surprised_drift_sd);
    }
    double total = follow->pair.usual.lag_variance + variance;
    double lag_weight = follow->pair.usual.lag_variance / total;
    double drift_weight = follow->lag_drift_covariance / total;
    const glitch_audio *reference = follow->pair.reference;
    double nominal = reference ? reference->sample_rate / follow->pair.recording->sample_rate : 1;
    follow->model = playback_delayed(follow->model, lag_weight * late_frames);
    follow->model.step = clamp(follow->model.step * (1 - drift_weight * late_frames),
                               nominal * (1 - max_drift), nominal * (1 + max_drift));
    follow->drift_variance -= drift_weight * follow->lag_drift_covariance;
    follow->drift_variance = fmax(follow->drift_variance, 0);
    follow->lag_drift_covariance *= 1 - lag_weight;
    follow->pair.usual.lag_variance *= 1 - lag_weight;
}

double follower_delay_doubt(const follower *follow)
{
    const double min_frames = 0.6, filtered_share = 1e-3, filtered_frames = 16, sds = 4;
    const tolerance *usual = &follow->pair.usual;
    bool is_filtered = follow->pair.reference && usual->level_share > filtered_share;
    return fmax(is_filtered ? filtered_frames : min_frames, sds * sqrt(usual->lag_variance));
}

static bool is_clipped(const playback *model, float sample)
{
    return sample != 0 && (sample == model->ceiling || sample == model->floor);
}

static void track(follower *follow, const chunk *judged, thock_span span, double usual_error)
{
    const double gain_pace = 0.25, tone_pace = 0.05;
    const double correlated_frames = 16; /* errors come in runs, and so say less than they seem */
    float samples[2][CHUNK_FRAMES];
    playback *model = &follow->model;
    thock_signal expected = thock_signal_view(judged->expected, span);
    thock_signal slope = slope_of(judged->expected, span, samples[0]);
    thock_signal error = {samples[1], span.first, expected.count};
    thock_signal_fill(error, judged->heard);
    thock_signal_add(error, expected, -1);

    for (size_t i = 0; judged->ignores_rumble && i < error.count; i++)
        error.samples[i] -= (float)judged->cells[i / CELL_FRAMES].mean_error;

    double slope_energy = thock_signal_energy(slope);
    if (slope_energy > usual_error)
        follower_correct_delay(follow, -thock_signal_dot(error, slope) / slope_energy,
                               correlated_frames * usual_error / slope_energy);
    double doubt = correlated_frames * CHUNK_FRAMES * usual_error;
    double gain = model->gain;
    model->gain *=
        1 + gain_pace * thock_signal_dot(error, expected) / (thock_signal_energy(expected) + doubt);
    if (!follow->pair.reference && error.count == CHUNK_FRAMES && gain != 0 &&
        model->gain_per_frame == 0)
        tone_adapt(&follow->pair.tone, playback_position(model, span.first), model->step, error,
                   tone_pace / gain);
}

static void note_clipped_samples(follower *follow, thock_signal expected)
{
    for (size_t i = 0; follow->model.ceiling != follow->model.floor && i < expected.count; i++)
        if (is_clipped(&follow->model, expected.samples[i]))
            glitch_note_clipping(follow->log, follow->pair.channel, &follow->clipping,
                                 span_from(expected.first + (int64_t)i, 1),
                                 fabsf(expected.samples[i]));
}

static void note_saturation(follower *follow, const chunk *judged, thock_span span)
{
    const size_t window_frames = 8192;
    saturation_sums *sums = &follow->saturation;
    if (!follow->pair.reference || judged->ignores_rumble)
        return;
    saturation_add(sums, thock_signal_view(judged->expected, span),
                   thock_signal_view(judged->heard, span));
    if (thock_span_frames(sums->span) < window_frames)
        return;
    if (saturation_of(sums) > 0)
        glitch_note_saturation(follow->log, follow->pair.channel, &follow->clipping, sums->span,
                               sums->heard_peak);
    *sums = (saturation_sums){0};
}

/* Reports the reference's own glitches where the recording passes them. */
static void note_source_glitches(follower *follow, thock_span span)
{
    const glitch_log *known = follow->source_log;
    const playback *model = &follow->model;
    double first = playback_position(model, span.first) - 1;
    size_t low = 0, high = known ? known->listed : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((double)known->items[middle].span.first < first)
            low = middle + 1;
        else
            high = middle;
    }
    int channel = follow->pair.reference_channel;
    for (; known && low < known->listed; low++) {
        glitch found = known->items[low];
        int64_t frame = span.first + llround(((double)found.span.first - first - 1) / model->step);
        if (frame > span.end)
            return;
        if (channel != GLITCH_MIXED_DOWN && !(found.channels >> channel & 1))
            continue;
        found.span = span_from(frame, llround((double)thock_span_frames(found.span) / model->step));
        found.frames = llround((double)found.frames / model->step);
        found.distance_frames = llround((double)found.distance_frames / model->step);
        found.in_source = true;
        glitch_log_add(follow->log, follow->pair.channel, found);
    }
}

static void notice_rumble(follower *follow)
{
    const double min_excess = 100, min_share = 1e-5;
    tolerance *usual = &follow->pair.usual;
    if (follow->pair.reference && !playback_is_on_frames(&follow->model) &&
        usual->rumble > min_excess * (usual->noise + usual->tail) &&
        usual->rumble > fmax(usual->level_share, min_share) * follow->matched_energy /
                            (double)(follow->matched_frames + 1))
        usual->ignores_rumble = true;
}

static void take_in(follower *follow, const chunk *judged, int64_t end)
{
    const double telling_contrast = 4;
    thock_span span = {judged->heard.first, end};
    double usual_error = 0, cell_count = 0;
    for (size_t i = 0; i < thock_span_frames(span) / CELL_FRAMES; i++, cell_count++) {
        const cell *next = &judged->cells[i];
        tolerance_learn(&follow->pair.usual, next);
        usual_error += next->error + next->rumble;
        if (next->level > telling_contrast * next->allowed && cell_agrees(next))
            follow->proven_frames += CELL_FRAMES;
    }
    notice_rumble(follow);
    note_clipped_samples(follow, thock_signal_view(judged->expected, span));
    note_saturation(follow, judged, span);
    note_source_glitches(follow, span);
    follow->matched_frames += end - span.first;
    follow->matched_energy += thock_signal_energy(thock_signal_view(judged->expected, span));
    follow->error_energy += CELL_FRAMES * usual_error;
    follow->model = playback_at(follow->model, span.first + (end - span.first) / 2);
    age_delay(follow, (double)(end - span.first));
    if (end == thock_signal_span(judged->heard).end ? cell_count > 0
                                                    : cell_count > CHUNK_CELLS / 4.0)
        track(follow, judged, span_from(span.first, (int64_t)cell_count * CELL_FRAMES),
              usual_error / cell_count + follow->pair.usual.noise / 2);
    if (follow->model.gain_per_frame == 0 && end - follow->settled > MAX_FIT_FRAMES)
        follow->steady_gain = follow->model.gain;
    follow->cursor = end;
}

static void judge_chunk(const follower *follow, chunk *judged)
{
    thock_span rest = {follow->cursor, follow->pair.recording->frames};
    compare_chunk(&follow->pair, &follow->model, rest, judged);
}

void follower_tolerate(follower *follow, int64_t frame)
{
    chunk judged;
    follow->cursor = frame;
    compare_chunk(
        &follow->pair, &follow->model,
        (thock_span){frame, earlier(frame + 4 * CELL_FRAMES, follow->pair.recording->frames)},
        &judged);
    take_in(follow, &judged, thock_signal_span(judged.heard).end);
}

void follower_pass_unmatched(follower *follow, int64_t frame)
{
    float samples[CHUNK_FRAMES];
    frame = earlier(frame, follow->pair.recording->frames);
    while (follow->cursor < frame) {
        thock_span span = {follow->cursor, earlier(follow->cursor + CHUNK_FRAMES, frame)};
        if (mean_square(compare_heard(&follow->pair, span, samples)) > follow->audible_power)
            follow->unmatched_frames += span.end - span.first;
        follow->cursor = span.end;
    }
}

bool follower_may_search_far(follower *follow)
{
    const int64_t cost_frames = FAR_REACH_FRAMES / 2, credit_frames = 8 * cost_frames;
    if (follow->far_search_frame > follow->cursor + credit_frames)
        return false;
    follow->far_search_frame = later(follow->far_search_frame, follow->cursor) + cost_frames;
    return true;
}

static bool has_source_ended(const follower *follow)
{
    const playback *model = &follow->model;
    double last_copy_frames = model->echo_gain != 0 ? fmax(model->echo_frames, 0) : 0;
    return follow->pair.reference &&
           playback_position(model, follow->cursor) - last_copy_frames * model->step >=
               (double)follow->pair.reference->frames - 0.5;
}

static void end_play(follower *follow)
{
    judge_gain_changes(follow, follow->cursor);
    end_step_run(follow);
    follower_adopt(follow, (playback){.step = follow->model.step}, follow->cursor);
    follow->proven_frames = 0;
    follow->state = FOLLOWER_LOST;
}

static void advance_in_agreement(follower *follow)
{
    if (has_source_ended(follow)) {
        end_play(follow);
        return;
    }
    chunk judged;
    judge_chunk(follow, &judged);
    int64_t departure = chunk_departure(&judged);
    take_in(follow, &judged, departure);
    review_gain_changes(follow);
    if (has_source_ended(follow))
        end_play(follow);
    else if (departure < thock_signal_span(judged.heard).end || follow->model.gain == 0)
        explain_departure(follow, departure);
}

void follower_advance(follower *follow, int64_t frame)
{
    /* Two accounts may each give way to the other at the same frame. */
    const int max_idle_steps = 8;
    int64_t reached = follow->cursor;
    for (int idle_steps = 0; follow->cursor < earlier(frame, follow->pair.recording->frames);) {
        int64_t plays = follow->plays;
        if (idle_steps > max_idle_steps)
            follower_pass_unmatched(follow, reached + CHUNK_FRAMES);
        else if (follow->state == FOLLOWER_FOLLOWING)
            advance_in_agreement(follow);
        else if (follow->state == FOLLOWER_IN_GAP)
            advance_in_gap(follow);
        else
            advance_while_lost(follow);
        /* The first lock on a tone goes back to the start. */
        reached = plays ? reached : earlier(reached, follow->cursor);
        idle_steps = follow->cursor > reached ? 0 : idle_steps + 1;
        reached = later(reached, follow->cursor);
    }
}

double follower_match_db(const follower *follow)
{
    return follow->error_energy > 0 ? 10 * log10(follow->matched_energy / follow->error_energy)
                                    : NAN;
}

void follower_finish(follower *follow)
{
    follower_advance(follow, follow->pair.recording->frames);
    abandon_gap(follow);
    end_play(follow);
    glitch_end_clipping(follow->log, follow->pair.channel, &follow->clipping);
}

#include "measure/delay/locate.h"

#include "calib/support/array.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/spectrum.h"

static const double EXCERPT_SECONDS = 10.5; /* longer adds little but time */
static const double SILENT = 1e-4;          /* -80 dBFS: dither stays below it */
static const double SILENT_TAIL = 1e-4;     /* of the energy heard: less is lost in rounding */
/* The search for a speed: at this rate and length, drifts 0.08% apart leave no gap. */
static const double SPEED_RATE = 2000, SPEED_SECONDS = 2, SPEED_STEP = 0.0008;
enum { SPEED_STEPS = 15, MAX_EXCERPT_FRAMES = 1 << 19, MAX_NARROWINGS = 4 };
/* A tone has nearly all its energy within this of one frequency. A held sound's autocorrelation
 * is nearly 1 beyond a path's length, which a steady tone reaches once it lasts for 0.5 s. */
static const double TONE_REACH_HZ = 100;
static const double SEARCHED_SHARE = 0.02; /* of the energy; the probe has more below 2.7 kHz */

/* Takes over `sound`, and frees it when memory runs out. */
static delay_reference judge(thock_signal sound, double sample_rate)
{
    thock_spectrum spectrum = thock_spectrum_of(sound, 0);
    if (!spectrum.bins) {
        thock_signal_free(&sound);
        return (delay_reference){0};
    }
    double hz_per_bin = sample_rate / 2 / (double)spectrum.bin_count;
    double all = 0, below = 0, near = 0, loudest = 0, loudest_hz = 0, top_hz = 0;
    for (size_t bin = 0; bin < spectrum.bin_count; bin++) {
        double power = thock_bin_power(spectrum.bins[bin]);
        all += power;
        loudest_hz = power > loudest ? (double)bin * hz_per_bin : loudest_hz;
        loudest = power > loudest ? power : loudest;
    }
    for (size_t bin = 0; bin < spectrum.bin_count; bin++) {
        double power = thock_bin_power(spectrum.bins[bin]), hz = (double)bin * hz_per_bin;
        near += fabs(hz - loudest_hz) <= TONE_REACH_HZ ? power : 0;
        top_hz = (below += power) < SEARCHED_SHARE * all ? hz : top_hz;
    }
    thock_spectrum_free(&spectrum);
    /* Bass alone is no tone: most music has most of its energy there. */
    bool is_tone = loudest_hz > 2 * TONE_REACH_HZ && near > DELAY_NEARLY_ALL * all;
    return (delay_reference){sound, is_tone, is_tone ? loudest_hz + TONE_REACH_HZ : top_hz};
}

/* Whether it has no stop: no loud moment is 10 dB above what comes a path's length later. */
static bool dies_away(thock_signal sound, double sample_rate)
{
    int64_t path = whole_frames(DELAY_PATH_MS, sample_rate), block = path / 2;
    double loud = DELAY_LOUD_SHARE * thock_signal_peak(sound);
    for (int64_t first = sound.first; first < thock_signal_span(sound).end; first += block) {
        thock_span span = {first, first + block};
        double level = thock_signal_peak_in(sound, span);
        if (level >= loud &&
            thock_signal_peak_in(sound, thock_span_shifted(span, path)) < DELAY_LOUD_SHARE * level)
            return false;
    }
    return true;
}

/* By the autocorrelation of its differences, so that a long bass note under other music does not
 * decide it. A struck note is held if it is that like itself once its decay is allowed for. */
static bool is_held(const delay_reference *reference, double sample_rate)
{
    thock_signal sound = reference->sound,
                 rises = thock_signal_copy(sound, thock_signal_span(sound));
    thock_signal_add(rises, thock_signal_shifted(sound, 1), -1);
    int64_t path = whole_frames(DELAY_PATH_MS, sample_rate);
    thock_span later = {sound.first + path, thock_signal_span(sound).end};
    double left = thock_signal_energy(thock_signal_view(rises, later)) / thock_signal_energy(rises);
    double repeats = delay_autocorrelation(rises, (thock_span){path, 2 * path});
    thock_signal_free(&rises);
    return dies_away(sound, sample_rate)
               ? reference->is_tone || repeats > DELAY_NEARLY_ALL * sqrt(left)
               : repeats > DELAY_NEARLY_ALL;
}

static double ratio_of(const delay_location *location)
{
    return location->stretch * location->recording.sample_rate / location->reference.sample_rate;
}

static int64_t excerpt_frames(const delay_location *location)
{
    double most = MAX_EXCERPT_FRAMES * fmin(1, 2 * ratio_of(location));
    return (int64_t)fmin(EXCERPT_SECONDS * location->recording.sample_rate, most);
}

thock_signal delay_read_reference(const delay_location *location, thock_span span)
{
    return delay_read_excerpt(&location->reference, ratio_of(location), span);
}

/* The lags at which a quarter of the shorter of the two meets the other. */
static thock_span possible_lags(thock_span sought, thock_span within)
{
    int64_t least = (int64_t)min_size(thock_span_frames(sought), thock_span_frames(within)) / 4;
    return (thock_span){within.first + least - sought.end, within.end - least - sought.first};
}

static bool search_span(const delay_location *location, thock_span span, thock_span lags,
                        delay_estimate *estimate)
{
    delay_reference part = {.sound = delay_read_reference(location, span)};
    bool ok = delay_search(&part, &location->recording, lags, estimate);
    thock_signal_free(&part.sound);
    return ok;
}

/* Narrows a partial estimate to what came at one delay, or, given the frame `opening`, to the first
 * such part. It is then found or absent. */
static bool narrow(const delay_location *location, thock_span lags, const int64_t *opening,
                   delay_estimate *estimate)
{
    for (int i = 0; estimate->outcome == DELAY_PARTIAL || (opening && estimate->starts_late); i++) {
        thock_span span = estimate->heard;
        if (opening)
            span = (thock_span){*opening, estimate->starts_late ? span.first : span.end};
        if (i == MAX_NARROWINGS ||
            span.end - span.first < whole_frames(DELAY_PATH_MS, location->recording.sample_rate)) {
            bool lacks_opening = opening && estimate->starts_late;
            estimate->outcome = estimate->agreed && !lacks_opening ? DELAY_FOUND : DELAY_ABSENT;
            break;
        }
        if (!search_span(location, span, lags, estimate))
            return false;
    }
    return true;
}

bool delay_find_opening(const delay_location *location, thock_span span, thock_span lags,
                        delay_estimate *estimate)
{
    span = thock_span_overlap(span, thock_span_around(span.first, excerpt_frames(location)));
    return search_span(location, span, lags, estimate) &&
           narrow(location, lags, &span.first, estimate);
}

/* The click with which a chime is cut in passes for its attack. The estimate is absent if a later
 * part of the sound, begun there, leaves under half as much of the recording unexplained. */
static bool check_attack(thock_signal sound, const delay_source *recording,
                         delay_estimate *estimate)
{
    thock_span span = thock_signal_span(sound);
    int64_t lag = llround(thock_lag_at(estimate->line.lag, (double)span.first));
    int64_t earliest = lag - 1 - llround(delay_uncertainty_frames(estimate, (double)span.first));
    thock_signal heard = delay_read(recording, thock_span_shifted(span, lag));
    thock_span lags = {heard.first - span.end,
                       lag + whole_frames(DELAY_PATH_MS, recording->sample_rate)};
    thock_signal sums = thock_correlate(sound, heard, lags);
    double all = thock_signal_energy(heard), tail = 0, left[] = {all, all};
    for (int64_t at = lags.first; at < lags.end; at++)
        if ((tail += pow(thock_signal_at(sound, heard.first - at), 2)) > SILENT_TAIL * all)
            left[at < earliest] =
                fmin(left[at < earliest], all - pow(thock_signal_at(sums, at), 2) / tail);
    if (2 * left[1] < left[0] && left[0] > SILENT_TAIL * all)
        estimate->outcome = DELAY_ABSENT;
    bool ok = sums.samples != NULL;
    thock_signal_free(&sums);
    thock_signal_free(&heard);
    return ok;
}

/* An input may carry the mix of a stereo reference or one side of it, and the wrong choice smears
 * the delay wherever the sides differ in time. Keeps the clearest, and sets both estimates. */
static bool examine_channel(delay_location *location, delay_reference excerpt, delay_candidate near,
                            thock_span lags)
{
    const delay_source all = location->reference;
    const delay_source sides[] = {all, delay_one_channel(&all, 0), delay_one_channel(&all, 1)};
    const delay_coarse_plan plan = {&near.lag.drift, .drift_count = 1};
    delay_candidate best = {.channel = location->recording.first_channel}, candidate;
    size_t tries = all.channels > 1 ? THOCK_COUNT(sides) : near.channel != best.channel;
    bool ok = true;
    for (size_t i = 0; ok && i < tries; i++) {
        excerpt.sound = delay_read_excerpt(&sides[i], ratio_of(location), location->excerpt);
        ok = delay_find_candidate(&excerpt, &location->recording, lags, plan, &candidate);
        thock_signal_free(&excerpt.sound);
        if (candidate.sigmas > best.sigmas) {
            best = candidate;
            location->reference = sides[i];
        }
    }
    best.runner_up = near.runner_up;
    excerpt.sound = delay_read_reference(location, location->excerpt);
    ok = ok &&
         delay_examine(&excerpt, &location->recording, tries ? best : near, lags, &location->whole);
    location->anchor = location->whole;
    ok = ok && narrow(location, lags, NULL, &location->anchor);
    if (ok && location->anchor.outcome == DELAY_FOUND &&
        dies_away(excerpt.sound, location->recording.sample_rate))
        ok = check_attack(excerpt.sound, &location->recording, &location->anchor);
    thock_signal_free(&excerpt.sound);
    return ok;
}

/* Examines the candidate's channel, and if the excerpt is there, the others. Keeps the loudest. */
static bool examine_channels(delay_location *location, delay_reference excerpt,
                             delay_candidate candidate)
{
    const delay_location all = *location;
    thock_span lags =
        thock_span_overlap(possible_lags(all.excerpt, all.recording.span),
                           thock_span_around(llround(candidate.lag.frames),
                                             delay_search_reach(all.recording.sample_rate)));
    location->recording = delay_one_channel(&all.recording, candidate.channel);
    bool ok = examine_channel(location, excerpt, candidate, lags);
    for (size_t i = 0; ok && location->anchor.outcome == DELAY_FOUND && i < all.recording.channels;
         i++) {
        delay_location other = all;
        other.recording = delay_one_channel(&all.recording, all.recording.first_channel + i);
        if (other.recording.first_channel == candidate.channel)
            continue;
        ok = examine_channel(&other, excerpt, candidate, lags);
        if (ok && delay_merge_channel(&location->anchor, &other.anchor)) {
            other.anchor = location->anchor;
            *location = other;
        }
    }
    return ok;
}

/* Searches the reference for `*span` of the recording, and sets that to the reference's part. */
static bool search_backwards(const delay_location *location, thock_span *span,
                             delay_candidate *candidate)
{
    double ratio = ratio_of(location);
    thock_span own = {llround((double)span->first / ratio), llround((double)span->end / ratio)};
    delay_reference heard = {.sound = delay_read_excerpt(&location->recording, 1 / ratio, own)};
    bool ok = delay_find_candidate(&heard, &location->reference,
                                   possible_lags(own, location->reference.span),
                                   (delay_coarse_plan){0}, candidate);
    thock_signal_free(&heard.sound);
    *span = thock_span_shifted(*span, llround(candidate->lag.frames * ratio));
    candidate->lag.frames *= -ratio;
    candidate->runner_up.after_frames *= -ratio;
    return ok;
}

/* An excerpt is taken from the shorter of the two and sought in the longer, so that every passage
 * like it is seen. `share` is 0 for the first one and 1 for the last. Later ones are a third as
 * long, which keeps a wrong reference quick. */
static bool try_excerpt(delay_location *location, double share)
{
    int64_t frames = excerpt_frames(location) / (share > 0 ? 3 : 1),
            length = (int64_t)thock_span_frames(location->sounding);
    bool backwards = length > frames && location->recording.span.end < length;
    thock_span span = backwards ? location->recording.span : location->sounding;
    span.first += llround(share * fmax(0, (double)(span.end - span.first - frames)));
    span = thock_span_overlap(span, thock_span_around(span.first, frames - 1));
    if (length <= frames)
        span.first = 0;
    delay_candidate back = {0}, candidate;
    if (backwards && !search_backwards(location, &span, &back))
        return false;
    double rate = location->recording.sample_rate;
    delay_reference excerpt = judge(delay_read_reference(location, span), rate);
    location->is_held = is_held(&excerpt, rate);
    location->excerpt = thock_signal_span(excerpt.sound);
    thock_span lags = backwards
                          ? thock_span_around(llround(back.lag.frames), delay_search_reach(rate))
                          : possible_lags(span, location->recording.span);
    bool ok = excerpt.sound.samples != NULL;
    if (ok && !location->is_held) {
        ok = delay_find_candidate(&excerpt, &location->recording, lags, (delay_coarse_plan){0},
                                  &candidate);
        candidate.runner_up = backwards ? back.runner_up : candidate.runner_up;
        /* A long reference has other excerpts to try, so a faint chance is not worth the time. */
        if (ok && (share == 0 || candidate.sigmas >= DELAY_CLEAR_SIGMAS))
            ok = examine_channels(location, excerpt, candidate);
    }
    thock_signal_free(&excerpt.sound);
    return ok;
}

static bool find_first_sound(delay_location *location)
{
    int64_t end = llround((double)location->reference.span.end * ratio_of(location)), first = 0;
    for (bool silent = true; silent && first < end;) {
        thock_signal block =
            delay_read_reference(location, (thock_span){first, first + excerpt_frames(location)});
        if (!block.samples)
            return false;
        first = thock_signal_first_reaching(block, thock_signal_span(block), SILENT);
        silent = first == thock_signal_span(block).end;
        thock_signal_free(&block);
    }
    location->sounding = (thock_span){first < end ? first : 0, end};
    return true;
}

/* Tries the start, the middle and the end. The first failure that has a cause is kept. */
static bool try_excerpts(delay_location *location)
{
    if (!find_first_sound(location))
        return false;
    const delay_location fresh = *location;
    int64_t longest = excerpt_frames(location);
    bool is_long =
        (int64_t)thock_span_frames(fresh.sounding) > longest && fresh.recording.span.end > longest;
    for (int half = 0; half <= (is_long ? 2 : 0) && location->anchor.outcome != DELAY_FOUND;
         half++) {
        delay_location trial = fresh;
        if (!try_excerpt(&trial, half / 2.0))
            return false;
        if (trial.anchor.outcome == DELAY_FOUND ||
            (location->anchor.outcome == DELAY_ABSENT && !location->is_held))
            *location = trial;
    }
    return true;
}

/* Sets the stretch at which a short excerpt is clearest: up to 1.2%, that of film on PAL video, or
 * that of 44.1 kHz taken for 48. */
static bool search_speeds(delay_location *location)
{
    double drifts[DELAY_MAX_DRIFTS] = {0, 25.0 / 24 - 1, 24.0 / 25 - 1, 480.0 / 441 - 1,
                                       441.0 / 480 - 1};
    delay_coarse_plan plan = {drifts, 5, .sample_rate = SPEED_RATE};
    for (int step = -SPEED_STEPS; step <= SPEED_STEPS; step++)
        if (step != 0)
            drifts[plan.drift_count++] = step * SPEED_STEP;
    thock_span span = thock_span_overlap(
        location->sounding, thock_span_around(location->sounding.first, excerpt_frames(location)));
    span = thock_span_around((span.first + span.end) / 2,
                             frames_in(SPEED_SECONDS / 2, location->recording.sample_rate));
    delay_reference excerpt = {.sound = delay_read_reference(location, span)};
    delay_candidate candidate;
    bool ok = delay_find_candidate(&excerpt, &location->recording,
                                   possible_lags(span, location->recording.span), plan, &candidate);
    thock_signal_free(&excerpt.sound);
    if (candidate.sigmas >= DELAY_CLEAR_SIGMAS)
        location->stretch += candidate.lag.drift;
    return ok;
}

bool delay_locate(const delay_source *reference, const delay_source *recording,
                  delay_location *location)
{
    delay_location other = {*reference, *recording, .stretch = 1};
    *location = other;
    if (!try_excerpts(location))
        return false;
    /* At the wrong speed a short stretch may still fit, as if the rest had faded. */
    if (location->whole.agreed || location->is_held || location->whole.timing == DELAY_BY_EDGES ||
        (double)thock_span_frames(location->sounding) < SPEED_SECONDS / 2 * recording->sample_rate)
        return true;
    other.sounding = location->sounding;
    if (!search_speeds(&other) || (other.stretch != 1 && !try_excerpts(&other)))
        return false;
    if (other.whole.agreed && other.anchor.outcome == DELAY_FOUND)
        *location = other;
    return true;
}

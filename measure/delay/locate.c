#include "measure/delay/locate.h"

#include "calib/support/array.h"

static const double EXCERPT_SECONDS = 10.5; /* longer adds little but time */
static const double SILENT = 1e-4;          /* -80 dBFS: dither stays below it */
/* A scan for speed: at this rate and length, drifts 0.08% apart leave no gap. */
static const double SPEED_RATE = 2000, SPEED_SECONDS = 2, SPEED_STEP = 0.0008;
enum { SPEED_STEPS = 15, MAX_EXCERPT_FRAMES = 1 << 19, MAX_NARROWINGS = 4 };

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

/* Narrows a partial estimate to what came at one delay, or, given the frame `opening`, to the first
 * such part. It is then found or absent. A room can all but cancel some notes at one peak, so a
 * whole that agrees stays, unless the part is timed as finely. */
static bool narrow(const delay_location *location, thock_span lags, const int64_t *opening,
                   delay_estimate *estimate)
{
    const delay_estimate whole = *estimate;
    double rate = location->recording.sample_rate;
    bool ok = true;
    for (int i = 0; ok && i < MAX_NARROWINGS && estimate->outcome == DELAY_PARTIAL; i++) {
        thock_span span = estimate->heard;
        if (opening)
            span = (thock_span){*opening, estimate->starts_late ? span.first : span.end};
        if (span.end - span.first < whole_frames(DELAY_PATH_MS, rate))
            break;
        delay_reference part = {.sound = delay_read_reference(location, span)};
        ok = part.sound.samples && delay_search(&part, &location->recording, lags, estimate);
        thock_signal_free(&part.sound);
    }
    if (whole.outcome != DELAY_PARTIAL ||
        (estimate->outcome == DELAY_FOUND &&
         estimate->systematic_frames < 2 * whole.systematic_frames + 1))
        return ok;
    *estimate = whole;
    estimate->outcome =
        whole.agreed && !(opening && whole.starts_late) ? DELAY_FOUND : DELAY_ABSENT;
    return ok;
}

bool delay_find_opening(const delay_location *location, thock_span span, thock_span lags,
                        delay_estimate *estimate)
{
    span = thock_span_overlap(span, thock_span_around(span.first, excerpt_frames(location)));
    delay_reference opening = {.sound = delay_read_reference(location, span),
                               .kind = location->kind};
    bool ok = opening.sound.samples &&
              delay_search(&opening, &location->recording, lags, estimate) &&
              narrow(location, lags, &span.first, estimate);
    thock_signal_free(&opening.sound);
    return ok;
}

/* An input may carry the mix of a stereo reference or one side of it, and the wrong choice blurs
 * the delay wherever the sides differ in time. The right one scans the clearest. Sets the
 * location's reference and `whole`. */
static bool examine_channel(delay_location *location, delay_reference excerpt, delay_place near,
                            thock_span lags)
{
    const delay_source all = location->reference;
    const delay_source sides[] = {all, delay_one_channel(&all, 0), delay_one_channel(&all, 1)};
    thock_span span = thock_signal_span(excerpt.sound);
    bool ok = true,
         is_scanned = all.channels == 1 && near.channel == location->recording.first_channel;
    delay_place best =
        is_scanned ? near : (delay_place){.channel = location->recording.first_channel};
    for (size_t i = 0; ok && !is_scanned && i < (all.channels > 1 ? THOCK_COUNT(sides) : 1); i++) {
        delay_place place;
        excerpt.sound = delay_read_excerpt(&sides[i], ratio_of(location), span);
        ok = excerpt.sound.samples &&
             delay_scan(&excerpt, &location->recording, lags,
                        (delay_scan_plan){&near.lag.drift, .drift_count = 1}, &place);
        thock_signal_free(&excerpt.sound);
        if (ok && place.sigmas > best.sigmas) {
            best = place;
            location->reference = sides[i];
        }
    }
    best.runner_up = near.runner_up;
    excerpt.sound = delay_read_reference(location, span);
    ok = ok && excerpt.sound.samples &&
         delay_examine(&excerpt, &location->recording, best, lags, &location->whole);
    thock_signal_free(&excerpt.sound);
    location->anchor = location->whole;
    return ok && narrow(location, lags, NULL, &location->anchor);
}

/* Examines the scan's channel, and if the excerpt is there, the others. The loudest is kept. */
static bool examine_channels(delay_location *location, delay_reference excerpt, delay_place place)
{
    const delay_location all = *location;
    thock_span lags =
        thock_span_overlap(possible_lags(thock_signal_span(excerpt.sound), all.recording.span),
                           thock_span_around(llround(place.lag.frames),
                                             delay_search_reach(all.recording.sample_rate)));
    location->recording = delay_one_channel(&all.recording, place.channel);
    bool ok = examine_channel(location, excerpt, place, lags);
    for (size_t i = 0; ok && location->anchor.outcome == DELAY_FOUND && i < all.recording.channels;
         i++) {
        delay_location other = all;
        other.recording = delay_one_channel(&all.recording, all.recording.first_channel + i);
        if (other.recording.first_channel == place.channel)
            continue;
        ok = examine_channel(&other, excerpt, place, lags);
        if (ok && delay_merge_channel(&location->anchor, &other.anchor)) {
            other.anchor = location->anchor;
            *location = other;
        }
    }
    return ok;
}

/* Scans the reference for `*span` of the recording, and sets that to the reference's part. */
static bool scan_backwards(const delay_location *location, thock_span *span, delay_place *place)
{
    double ratio = ratio_of(location);
    thock_span own = {llround((double)span->first / ratio), llround((double)span->end / ratio)};
    delay_reference heard = {.sound = delay_read_excerpt(&location->recording, 1 / ratio, own)};
    bool ok = heard.sound.samples &&
              delay_scan(&heard, &location->reference, possible_lags(own, location->reference.span),
                         (delay_scan_plan){0}, place);
    thock_signal_free(&heard.sound);
    if (ok) {
        *span = thock_span_shifted(*span, llround(place->lag.frames * ratio));
        place->lag.frames *= -ratio;
        place->runner_up.after_frames *= -ratio;
    }
    return ok;
}

/* An excerpt is taken from the shorter of the two and sought in the longer, so that every passage
 * like it is seen. `share` is 0 for the first one and 1 for the last. Later ones are half as long,
 * and so take half the time. */
static bool try_excerpt(delay_location *location, double share)
{
    int64_t frames = excerpt_frames(location) / (share > 0 ? 2 : 1),
            length = (int64_t)thock_span_frames(location->sounding);
    bool backwards = length > frames && location->recording.span.end < length;
    thock_span span = backwards ? location->recording.span : location->sounding;
    span.first += llround(share * fmax(0, (double)(span.end - span.first - frames)));
    span = thock_span_overlap(span, thock_span_around(span.first, frames - 1));
    if (length <= frames)
        span.first = 0;
    delay_place back = {0}, place;
    if (backwards && !scan_backwards(location, &span, &back))
        return false;
    delay_reference excerpt =
        delay_judge(delay_read_reference(location, span), location->recording.sample_rate);
    location->kind = excerpt.kind;
    location->excerpt = span;
    thock_span lags = backwards
                          ? thock_span_around(llround(back.lag.frames),
                                              delay_search_reach(location->recording.sample_rate))
                          : possible_lags(span, location->recording.span);
    bool ok = excerpt.sound.samples != NULL;
    if (ok && excerpt.kind != DELAY_HELD) {
        ok = delay_scan(&excerpt, &location->recording, lags, (delay_scan_plan){0}, &place);
        place.runner_up = backwards ? back.runner_up : place.runner_up;
        /* A long reference has other excerpts to try, so a faint chance is not worth the time. */
        if (ok && (length <= frames || share == 0 || place.sigmas >= DELAY_CLEAR_SIGMAS))
            ok = examine_channels(location, excerpt, place);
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

/* Tries the start, the middle and the end. Of failures, the first that is not mere absence stays.
 */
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
            (location->anchor.outcome == DELAY_ABSENT && location->kind != DELAY_HELD))
            *location = trial;
    }
    return true;
}

/* Sets the stretch at which a short excerpt is clearest: up to 1.2%, that of film on PAL video, or
 * that of 44.1 kHz taken for 48. */
static bool scan_speeds(delay_location *location)
{
    double drifts[DELAY_MAX_DRIFTS] = {0, 25.0 / 24 - 1, 24.0 / 25 - 1, 480.0 / 441 - 1,
                                       441.0 / 480 - 1};
    delay_scan_plan plan = {drifts, 5, .sample_rate = SPEED_RATE};
    for (int step = -SPEED_STEPS; step <= SPEED_STEPS; step++)
        if (step != 0)
            drifts[plan.drift_count++] = step * SPEED_STEP;
    thock_span span = thock_span_overlap(
        location->sounding, thock_span_around(location->sounding.first, excerpt_frames(location)));
    span = thock_span_around((span.first + span.end) / 2,
                             frames_in(SPEED_SECONDS / 2, location->recording.sample_rate));
    delay_reference excerpt = {.sound = delay_read_reference(location, span)};
    delay_place place;
    bool ok = excerpt.sound.samples &&
              delay_scan(&excerpt, &location->recording,
                         possible_lags(span, location->recording.span), plan, &place);
    thock_signal_free(&excerpt.sound);
    if (ok && place.sigmas >= DELAY_CLEAR_SIGMAS)
        location->stretch += place.lag.drift;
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
    if (location->whole.agreed || location->kind != DELAY_BROADBAND ||
        (double)thock_span_frames(location->sounding) < SPEED_SECONDS / 2 * recording->sample_rate)
        return true;
    other.sounding = location->sounding;
    if (!scan_speeds(&other) || (other.stretch != 1 && !try_excerpts(&other)))
        return false;
    if (other.whole.agreed && other.anchor.outcome == DELAY_FOUND)
        *location = other;
    return true;
}

#include "calib/games/difference.h"

#include "calib/profile/figures.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

/* Where a queue was not saved, it is at most this many of the stream's blocks. A doubt from that
 * goes into the margin, up to about what a player can feel. */
enum { QUEUE_BLOCKS = 6, WIDEST_QUEUE_DOUBT_MS = 15 };

/* A queue that is no multiple of the server's block is never quite full. On PipeWire that left 1%
 * of a change of queue outside the round trips' own margins. */
static const double QUEUE_ERROR = 0.03;

static bool has(thock_figure figure)
{
    return figure.method != THOCK_METHOD_NONE;
}

static bool is_typed(thock_figure figure)
{
    return figure.method == THOCK_METHOD_MANUAL || figure.margin_ms == 0;
}

static thock_figure subtracted(thock_figure from, thock_figure to)
{
    if (!has(from) || !has(to))
        return (thock_figure){0};
    if (is_typed(from) || is_typed(to))
        return (thock_figure){THOCK_METHOD_MANUAL, to.ms - from.ms, 0};
    thock_method method = from.method == to.method ? to.method : THOCK_METHOD_TAPS;
    /* A round trip's margin is a bound on its spread, and bounds add. Taps err independently. */
    double margin_ms = method == THOCK_METHOD_LOOPBACK ? from.margin_ms + to.margin_ms
                                                       : hypot(from.margin_ms, to.margin_ms);
    return (thock_figure){method, to.ms - from.ms, margin_ms};
}

/* The change from one figure to the other, less that of thock's own queue within them. */
static thock_figure without_queue(thock_figure change, double from_queue_ms, double to_queue_ms,
                                  const thock_profile *from, const thock_profile *to)
{
    if (has(change) && from_queue_ms > 0 && to_queue_ms > 0) {
        change.ms -= to_queue_ms - from_queue_ms;
        if (!is_typed(change))
            change.margin_ms += QUEUE_ERROR * fabs(to_queue_ms - from_queue_ms);
        return change;
    }
    /* On JACK there is no queue, and the block is the server's, which a game has too. */
    if (is_typed(change) || strstr(to->host_api, "JACK") ||
        !(from->sample_rate > 0 && to->sample_rate > 0) || !from->buffer_frames ||
        !to->buffer_frames)
        return change;
    double doubt_ms =
        QUEUE_BLOCKS * 1000 *
        fabs(from->buffer_frames / from->sample_rate - to->buffer_frames / to->sample_rate);
    change.margin_ms += doubt_ms;
    return doubt_ms > WIDEST_QUEUE_DOUBT_MS ? (thock_figure){0} : change;
}

/* The habit cancels only if both offsets hold it, or neither does. */
static thock_figure comparable(thock_figure offset, const thock_profile *own,
                               const thock_profile *other)
{
    if (has(own->bias) && !has(other->bias) && other->audio.method == THOCK_METHOD_TAPS) {
        offset.ms += own->bias.ms;
        if (offset.method == THOCK_METHOD_MICROPHONE)
            offset.margin_ms = hypot(offset.margin_ms, own->bias.margin_ms);
    }
    return offset;
}

/* The dial sets the picture from the sound, so the picture is no surer than the sound is. */
static thock_figure picture_of(const thock_profile *own, const thock_profile *other)
{
    thock_figure picture = own->video;
    if (picture.method == THOCK_METHOD_DIAL)
        picture.margin_ms = fmax(picture.margin_ms, own->audio.margin_ms);
    return comparable(picture, own, other);
}

static bool loopbacks_are_better(thock_figure tapped, thock_figure looped,
                                 thock_microphones microphones)
{
    if (!has(looped) || microphones == THOCK_MICROPHONES_DIFFERENT)
        return false;
    if (!has(tapped))
        return true;
    return microphones == THOCK_MICROPHONES_SAME &&
           (is_typed(tapped) || looped.margin_ms < tapped.margin_ms);
}

static void warn_of_loopbacks(const thock_profile *from, const thock_profile *to,
                              thock_notices *notices)
{
    if (thock_profile_compare_microphones(from, to) == THOCK_MICROPHONES_UNKNOWN)
        THOCK_NOTIFY(notices, NOTICE_MICROPHONE_UNKNOWN);
    if (from->round_trip_starts == 1 || to->round_trip_starts == 1)
        THOCK_NOTIFY(notices, NOTICE_ONE_START);
}

static void warn_of_doubts(thock_figure chosen, thock_figure other, thock_notices *notices)
{
    if (is_typed(chosen))
        return;
    if (has(other) && !is_typed(other) &&
        fabs(chosen.ms - other.ms) > chosen.margin_ms + other.margin_ms)
        THOCK_NOTIFY_WITH(notices, NOTICE_DIFFERENCES_DISAGREE,
                          .number = {fabs(chosen.ms - other.ms)});
    if (chosen.method != THOCK_METHOD_LOOPBACK && fabs(chosen.ms) < chosen.margin_ms)
        THOCK_NOTIFY(notices, NOTICE_WITHIN_UNCERTAINTY);
}

/* Each adds buffers of its own, which thock cannot see. */
static bool host_apis_differ(const thock_profile *from, const thock_profile *to)
{
    return from->host_api[0] && to->host_api[0] && strcmp(from->host_api, to->host_api) != 0;
}

static bool compare(const thock_profile *from, const thock_profile *to,
                    thock_difference *difference, thock_notices *notices)
{
    thock_figure tapped = without_queue(
        subtracted(comparable(from->audio, from, to), comparable(to->audio, to, from)),
        from->audio_queue_ms, to->audio_queue_ms, from, to);
    thock_figure looped =
        without_queue(subtracted(from->round_trip, to->round_trip), from->round_trip_queue_ms,
                      to->round_trip_queue_ms, from, to);
    thock_microphones microphones = thock_profile_compare_microphones(from, to);
    bool by_loopback = loopbacks_are_better(tapped, looped, microphones);
    thock_figure sound = by_loopback ? looped : tapped;
    if (!has(sound) || (!is_typed(sound) && host_apis_differ(from, to)))
        return false;
    if (by_loopback)
        warn_of_loopbacks(from, to, notices);
    else if (microphones != THOCK_MICROPHONES_SAME)
        looped = (thock_figure){0};
    warn_of_doubts(sound, by_loopback ? tapped : looped, notices);
    *difference = (thock_difference){.sound = sound};
    return true;
}

typedef struct {
    const thock_profile *from, *to;
    thock_difference best;
    thock_notices notices;
} link_search;

/* The two legs may share a measurement, so their margins are added whole. */
static void try_link(const thock_profile *third, const thock_error *problem, void *user)
{
    link_search *search = user;
    thock_difference first, second;
    thock_notices notices = {0};
    if (problem || strcmp(third->name, search->from->name) == 0 ||
        strcmp(third->name, search->to->name) == 0 ||
        !compare(search->from, third, &first, &notices) ||
        !compare(third, search->to, &second, &notices))
        return;
    thock_figure sound = {
        first.sound.method == second.sound.method ? first.sound.method : THOCK_METHOD_TAPS,
        first.sound.ms + second.sound.ms, first.sound.margin_ms + second.sound.margin_ms};
    if (is_typed(first.sound) || is_typed(second.sound))
        sound = (thock_figure){THOCK_METHOD_MANUAL, sound.ms, 0};
    thock_figure best = search->best.sound;
    if (has(best) && (is_typed(sound) || (!is_typed(best) && best.margin_ms <= sound.margin_ms)))
        return;
    search->best = (thock_difference){.sound = sound};
    thock_copy_text(search->best.through, sizeof search->best.through, third->name);
    search->notices = notices;
}

/* On `to` where that will do, since it is the output at hand. A measurement that lacks its queue,
 * or is the older on another host API, is the one to repeat. */
static thock_missing find_missing(const thock_profile *from, const thock_profile *to)
{
    bool repeats_from = host_apis_differ(from, to)
                            ? strcmp(from->date, to->date) < 0
                            : (has(to->audio) && has(from->audio) && !(from->audio_queue_ms > 0)) ||
                                  (!has(from->audio) && !has(from->round_trip));
    const thock_profile *kept = repeats_from ? to : from;
    thock_missing missing = {has(kept->audio) || !has(kept->round_trip) ? THOCK_METHOD_TAPS
                                                                        : THOCK_METHOD_LOOPBACK,
                             "", ""};
    if (missing.method == THOCK_METHOD_LOOPBACK && has(to->round_trip) &&
        thock_profile_compare_microphones(from, to) != THOCK_MICROPHONES_DIFFERENT &&
        !(from->round_trip_queue_ms > 0))
        kept = to;
    thock_copy_text(missing.profile, sizeof missing.profile, (kept == to ? from : to)->name);
    if (missing.method == THOCK_METHOD_LOOPBACK)
        thock_copy_text(missing.microphone, sizeof missing.microphone, kept->microphone);
    return missing;
}

static thock_status refuse(const thock_profile *from, const thock_profile *to,
                           const thock_missing *missing, thock_error *error)
{
    char why[3 * THOCK_PROFILE_TEXT_BYTES] = "in different ways";
    if (host_apis_differ(from, to))
        thock_print_to(why, sizeof why, "through %s and %s", from->host_api, to->host_api);
    else if (thock_profile_compare_microphones(from, to) == THOCK_MICROPHONES_DIFFERENT)
        thock_print_to(why, sizeof why, "with different microphones");
    bool taps = missing->method == THOCK_METHOD_TAPS;
    return THOCK_FAIL(error, THOCK_NOT_MEASURED,
                      "\"%s\" and \"%s\" were measured %s. To compare them, %s \"%s\"%s%s.",
                      from->name, to->name, why, taps ? "tap along on" : "measure",
                      missing->profile, taps ? "" : " with ",
                      taps                     ? ""
                      : missing->microphone[0] ? missing->microphone
                                               : "the same microphone");
}

static thock_figure reported_change(const thock_profile *from, const thock_profile *to)
{
    if (!has(from->reported) || !has(to->reported))
        return (thock_figure){0};
    bool has_queues = from->reported_queue_ms > 0 && to->reported_queue_ms > 0;
    return (thock_figure){THOCK_METHOD_DRIVER,
                          to->reported.ms - from->reported.ms -
                              (has_queues ? to->reported_queue_ms - from->reported_queue_ms : 0),
                          hypot(from->reported.margin_ms, to->reported.margin_ms)};
}

thock_status thock_profile_difference(const thock_profile *from, const thock_profile *to,
                                      thock_difference *difference, thock_notices *notices,
                                      thock_error *error)
{
    if (!compare(from, to, difference, notices)) {
        link_search search = {.from = from, .to = to};
        (void)thock_profile_list(try_link, &search, NULL);
        *difference = search.best;
        if (!has(difference->sound)) {
            difference->missing = find_missing(from, to);
            return refuse(from, to, &difference->missing, error);
        }
        if (notices)
            thock_add_notices(notices, &search.notices);
    }
    difference->reported = reported_change(from, to);
    /* Most switches keep the display, and the taps' noise must not move a trusted offset. */
    thock_figure picture = subtracted(picture_of(from, to), picture_of(to, from));
    if (fabs(picture.ms) > picture.margin_ms)
        difference->picture = picture;
    return THOCK_OK;
}

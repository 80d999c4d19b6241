#include "calib/games/difference.h"

#include "calib/profile/figures.h"

#include <math.h>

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

static thock_status refuse(const thock_profile *from, const thock_profile *to, bool has_round_trips,
                           thock_error *error)
{
    if (has_round_trips)
        return THOCK_FAIL(error, THOCK_NOT_MEASURED,
                          "\"%s\" and \"%s\" were measured with different microphones, so they "
                          "cannot be compared. Measure both with the same one.",
                          from->name, to->name);
    return THOCK_FAIL(error, THOCK_NOT_MEASURED,
                      "\"%s\" and \"%s\" were not measured in the same way, so they cannot be "
                      "compared. Tap along on both, or measure both with one microphone.",
                      from->name, to->name);
}

thock_status thock_profile_difference(const thock_profile *from, const thock_profile *to,
                                      thock_difference *difference, thock_notices *notices,
                                      thock_error *error)
{
    thock_figure tapped =
        subtracted(comparable(from->audio, from, to), comparable(to->audio, to, from));
    thock_figure looped = subtracted(from->round_trip, to->round_trip);
    thock_microphones microphones = thock_profile_compare_microphones(from, to);
    bool by_loopback = loopbacks_are_better(tapped, looped, microphones);
    if (!by_loopback && !has(tapped))
        return refuse(from, to, has(looped), error);
    if (by_loopback)
        warn_of_loopbacks(from, to, notices);
    else if (microphones != THOCK_MICROPHONES_SAME)
        looped = (thock_figure){0};
    warn_of_doubts(by_loopback ? looped : tapped, by_loopback ? tapped : looped, notices);

    /* Most switches keep the display, and the taps' noise must not move a trusted offset. */
    thock_figure picture = subtracted(picture_of(from, to), picture_of(to, from));
    if (fabs(picture.ms) <= picture.margin_ms)
        picture = (thock_figure){0};
    *difference = (thock_difference){by_loopback ? looped : tapped, picture};
    return THOCK_OK;
}

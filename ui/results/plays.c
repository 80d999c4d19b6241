#include "ui/results/plays.h"

#include "calib/support/units.h"
#include "measure/figure/rounding.h"

#include <time.h>

enum { DAY_BYTES = sizeof "2026-01-31" - 1 };

static prose date_of(double time_s)
{
    prose date = {""};
    time_t whole_s = (time_t)fmax(time_s, 0);
    const struct tm *parts = gmtime(&whole_s);
    if (parts)
        (void)strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%SZ", parts);
    return date;
}

DEFINE_PRIVATE_FIELDS(PLAY, PLAY_ROWS, play_json(const timed_play *play))
DEFINE_FIELDS(PLAYS, PLAYS_ROWS, plays_json(const thock_game *game, const plays_result *result))

prose describe_plays(const plays_result *result)
{
    const char *direction = result->offset_ms < 0 ? "early" : "late";
    return prose_of(
        "Your hits are %s ms %s over %zu plays.%s",
        figure_to_decimals(fabs(result->offset_ms), result->margin_ms, 0).text,
        fabs(result->offset_ms) < 0.5 ? "off" : direction, result->count,
        result->needs_change || result->correction_ignored ? "" : " Leave the offset as it is.");
}

prose describe_plays_taken(const plays_result *result)
{
    if (result->has_record || result->count == 0)
        return (prose){""};
    return prose_of("These are your plays since %.*s: thock does not know when you last changed "
                    "the offset or the output.",
                    DAY_BYTES, date_of(result->plays[result->count - 1].time_s).text);
}

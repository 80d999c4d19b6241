#include "measure/calibration/dial.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "calib/taps/tapping.h"

#include <string.h>

/* A beat off, a flash meets the rest and a click meets none. Only a whole bar off would look
 * right again, and the dial does not reach half as far. */
enum { DIAL_REACH_MS = 1100 };

dial_step dial_for(const thock_profile *profile)
{
    int start_ms = profile->audio.method ? (int)lround(profile->audio.ms - profile->video.ms) : 0;
    return (dial_step){.start_ms = start_ms, .dial_ms = start_ms};
}

void dial_begin(dial_step *dial, int64_t start_ns)
{
    dial->first_flash_ns = start_ns + (dial->dial_ms > 0 ? dial->dial_ms : 0) * NS_PER_MS;
}

void dial_turn(dial_step *dial, int by_ms)
{
    dial->dial_ms = (int)clamp((double)dial->dial_ms + by_ms, dial->start_ms - DIAL_REACH_MS,
                               dial->start_ms + DIAL_REACH_MS);
}

void dial_result(const dial_step *dial, step_result *result)
{
    int early_ms = dial->has_early_mark ? dial->early_mark_ms : dial->dial_ms;
    int late_ms = dial->dial_ms;
    *result = (step_result){
        .step = STEP_DIAL, .dial_unmoved = early_ms == dial->start_ms && late_ms == dial->start_ms};
    if (dial->has_early_mark && early_ms <= late_ms && !result->dial_unmoved) {
        thock_set_error(&result->error, THOCK_AMBIGUOUS,
                        "The second mark must be to the left of the first. Turn right until the "
                        "click is clearly early, then left until it is clearly late.");
        return;
    }
    int middle_ms = late_ms + (early_ms - late_ms) / 2;
    result->figure = (thock_figure){THOCK_METHOD_DIAL, middle_ms, early_ms - middle_ms};
}

thock_beat dial_flash_after(const dial_step *dial, int64_t after_ns)
{
    const int64_t beat_ns = CALIBRATION_BEAT_MS * NS_PER_MS, first_ns = dial->first_flash_ns;
    int64_t slot = after_ns < first_ns ? 0 : (after_ns - first_ns) / beat_ns + 1;
    while (slot % THOCK_BAR_SLOTS >= THOCK_BAR_BEATS)
        slot++;
    return (thock_beat){first_ns + slot * beat_ns, (uint32_t)(slot % THOCK_BAR_SLOTS)};
}

void dial_flash_presented(dial_step *dial, int64_t due_ns, int64_t presented_ns)
{
    dial->flash_lateness_ms[dial->flashes++ % DIAL_RECENT_FLASHES] =
        ms_from_ns(presented_ns - due_ns);
}

/* A display presents only at its refreshes, so the click follows the flashes as they really come.
 */
int64_t dial_click_shift_ns(const dial_step *dial)
{
    double lateness_ms[DIAL_RECENT_FLASHES];
    memcpy(lateness_ms, dial->flash_lateness_ms, sizeof lateness_ms);
    return ns_from_ms(thock_median(lateness_ms, DIAL_RECENT_FLASHES) - dial->dial_ms);
}

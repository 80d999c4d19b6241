#include "measure/clocks/click_path.h"

#include "measure/delay/arrivals.h"
#include "measure/delay/onset.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/interpolate.h"

#include <stdlib.h>
#include <string.h>

/* Room for the direct sound, and for the noise ahead of it. */
static const double BEFORE_MS = 300, AFTER_MS = DELAY_PATH_MS;

bool click_path_init(click_path *path, double sample_rate)
{
    thock_span span = {-whole_frames(BEFORE_MS, sample_rate), whole_frames(AFTER_MS, sample_rate)};
    *path = (click_path){.sample_rate = sample_rate, .sum = thock_signal_new(span)};
    return path->sum.samples != NULL;
}

void click_path_free(click_path *path)
{
    thock_signal_free(&path->sum);
}

void click_path_forget(click_path *path)
{
    memset(path->sum.samples, 0, path->sum.count * sizeof(float));
    path->clicks = 0;
}

/* How far the peak reaches at half its height. */
static int64_t reach_of(const delay_response *response, int64_t peak)
{
    double half = delay_level_at(response, peak) / 2;
    int64_t reach = 1;
    while (delay_level_at(response, peak - reach) > half &&
           delay_level_at(response, peak + reach) > half)
        reach++;
    return reach;
}

static void find_direct_sound(click_path *path)
{
    /* What this click's filter makes of the one before is no early arrival. Where that lies within
     * a path's length it stays, and widens the ±. */
    int64_t length = whole_frames(DELAY_PATH_MS, path->sample_rate);
    thock_signal own = thock_signal_view(
        path->sum,
        (thock_span){path->clear_frames > length ? -path->clear_frames : -length, length});
    delay_response response = {own, thock_envelope(own), path->sample_rate, 0};
    path->lead_frames = 0;
    path->uncertainty_frames = frames_from_ms(DELAY_PATH_MS, path->sample_rate);
    if (!response.envelope.samples)
        return;
    thock_span near = thock_span_around(0, length);
    delay_onset onset =
        delay_find_onset(&response, delay_strongest_in(&response, near), 0, DELAY_NO_EDGE);
    int64_t first = onset.earliest;
    if (delay_reverberates(&response, onset.direct))
        first = onset.hidden;
    path->lead_frames = -delay_envelope_peak(&response, onset.direct);
    path->uncertainty_frames =
        (double)(1 + reach_of(&response, onset.direct) + llabs(onset.direct - first));
    thock_signal_free(&response.envelope);
}

void click_path_add(click_path *path, thock_signal filter, thock_signal heard,
                    double landmark_frame, int64_t clear_frames)
{
    if (path->clicks == 0 || clear_frames < path->clear_frames)
        path->clear_frames = clear_frames;
    if (path->clicks++ >= CLICK_PATH_MAX_CLICKS)
        return;
    thock_span span = thock_signal_span(path->sum);
    thock_span frames = thock_span_shifted(span, llround(landmark_frame));
    thock_signal wave =
        thock_correlate(filter, heard, thock_span_widened(frames, THOCK_INTERPOLATION_REACH));
    thock_signal_replace(&wave, thock_delayed(wave, (thock_lag){.frames = -landmark_frame}, span));
    thock_signal_add(path->sum, wave, 1);
    thock_signal_free(&wave);
    find_direct_sound(path);
}

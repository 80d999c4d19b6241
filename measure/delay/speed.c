#include "measure/delay/speed.h"

#include "calib/support/array.h"
#include "measure/delay/channels.h"
#include "measure/dsp/resample.h"

static const double EXCERPT_SECONDS = 5;
static const double LEAST_SCORE = 7, CLEARER = 1.3;
enum { MAX_EXCERPT_FRAMES = 1 << 18 };

/* The search for drift adds DELAY_MAX_DRIFT on each side of these. */
static const delay_speed SPEEDS[] = {
    {1, NULL},
    {1001.0 / 1000, "film does on NTSC video"},
    {1000.0 / 1001, "NTSC video does at a whole number of frames a second"},
    {25.0 / 24, "PAL video does when it is shown as film"},
    {24.0 / 25, "film does on PAL video"},
    {48000.0 / 44100, "sound at 48 kHz does when it is played at 44.1"},
    {44100.0 / 48000, "sound at 44.1 kHz does when it is played at 48"},
};

static bool score_at(double stretch, thock_signal excerpt, const delay_source *recording,
                     double *score)
{
    int64_t frames = llround((double)excerpt.count * stretch);
    thock_signal copy =
        thock_delayed(excerpt, (thock_lag){.drift = stretch - 1}, (thock_span){0, frames});
    thock_span lags = {-frames / 2, recording->span.end - frames / 2};
    delay_candidates found = {0};
    bool ok =
        copy.samples && delay_scan(copy, recording, lags, frames, DELAY_SCAN_LOW_BAND, &found);
    thock_signal_free(&copy);
    *score = found.items[0].score;
    return ok;
}

bool delay_guess_speed(const delay_source *reference, const delay_source *recording,
                       const delay_speed **speed)
{
    *speed = NULL;
    double ratio = recording->sample_rate / reference->sample_rate;
    double frames =
        fmin(EXCERPT_SECONDS * reference->sample_rate, MAX_EXCERPT_FRAMES / fmax(ratio, 1));
    thock_span middle = thock_span_around(reference->span.end / 2, llround(frames / 2));
    thock_signal excerpt =
        delay_read_channel(reference, DELAY_MIX, thock_span_overlap(middle, reference->span));
    excerpt.first = 0;
    if (ratio != 1)
        thock_signal_replace(&excerpt, thock_resample(excerpt, ratio));

    bool ok = true;
    double needed = LEAST_SCORE;
    for (size_t i = 0; ok && i < THOCK_COUNT(SPEEDS); i++) {
        double score = 0;
        ok = score_at(SPEEDS[i].stretch, excerpt, recording, &score);
        if (i > 0 && score > needed)
            *speed = &SPEEDS[i];
        needed = fmax(needed, i > 0 ? score : CLEARER * score);
    }
    thock_signal_free(&excerpt);
    return ok;
}

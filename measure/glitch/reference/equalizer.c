#include "measure/glitch/reference/equalizer.h"

#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

enum { FFT_FRAMES = 32768, BINS = FFT_FRAMES / 2 + 1 };
/* The inverse filter reaches this far into the past and the future. */
enum { PAST_FRAMES = 7680, FUTURE_FRAMES = 512 };
enum { BLOCK_FRAMES = FFT_FRAMES - PAST_FRAMES - FUTURE_FRAMES, KEPT_BLOCKS = 4 };

typedef struct {
    int64_t number; /* -1 while it is empty */
    float samples[BLOCK_FRAMES];
} block;

struct equalizer {
    const glitch_audio *recording;
    glitch_audio undone;
    thock_fft *fft;
    thock_bin inverse[BINS], spectrum[BINS];
    float room[FFT_FRAMES];
    block blocks[]; /* KEPT_BLOCKS for each channel */
};

static thock_bin product_of(thock_bin a, thock_bin b)
{
    return thock_bin_cross((thock_bin){a.re, -a.im}, b);
}

static thock_signal undone_block(equalizer *undoer, int channel, int64_t number)
{
    block *kept = &undoer->blocks[(int64_t)channel * KEPT_BLOCKS + number % KEPT_BLOCKS];
    int64_t first = number * BLOCK_FRAMES;
    if (kept->number != number) {
        glitch_read(undoer->recording, channel, span_from(first - PAST_FRAMES, FFT_FRAMES),
                    undoer->room);
        thock_fft_forward(undoer->fft, undoer->room, FFT_FRAMES, undoer->spectrum);
        for (size_t bin = 0; bin < BINS; bin++)
            undoer->spectrum[bin] = product_of(undoer->spectrum[bin], undoer->inverse[bin]);
        memcpy(kept->samples, thock_fft_inverse(undoer->fft, undoer->spectrum) + PAST_FRAMES,
               sizeof kept->samples);
        kept->number = number;
    }
    return (thock_signal){kept->samples, first, BLOCK_FRAMES};
}

static void read_undone(void *user, int channel, thock_signal to)
{
    equalizer *undoer = user;
    memset(to.samples, 0, to.count * sizeof *to.samples);
    to = thock_signal_view(to, (thock_span){0, undoer->recording->frames});
    for (int64_t number = to.first / BLOCK_FRAMES;
         to.count && number * BLOCK_FRAMES < thock_signal_span(to).end; number++)
        thock_signal_add(to, undone_block(undoer, channel, number), 1);
}

equalizer *equalizer_create(const glitch_audio *recording)
{
    equalizer *undoer =
        calloc(1, sizeof *undoer + (size_t)recording->channels * KEPT_BLOCKS * sizeof(block));
    if (!undoer)
        return NULL;
    undoer->recording = recording;
    undoer->undone = *recording;
    undoer->undone.read = read_undone;
    undoer->undone.user = undoer;
    undoer->fft = thock_fft_create(FFT_FRAMES);
    if (undoer->fft)
        return undoer;
    free(undoer);
    return NULL;
}

void equalizer_destroy(equalizer *undoer)
{
    if (undoer)
        thock_fft_destroy(undoer->fft);
    free(undoer);
}

static thock_bin response_of(const path_filter *filters, size_t count, double radians_per_frame)
{
    thock_bin response = {1, 0};
    for (size_t i = 0; i < count; i++)
        response = product_of(response, path_filter_response(&filters[i], radians_per_frame));
    return response;
}

/* Fades the inverse filter out within its reach, so that blocks join without a seam. */
static void shorten_inverse(equalizer *undoer)
{
    const float *taps = thock_fft_inverse(undoer->fft, undoer->inverse);
    for (int i = 0; i < FFT_FRAMES; i++) {
        double away = fmin((double)i / PAST_FRAMES, (double)(FFT_FRAMES - i) / FUTURE_FRAMES);
        undoer->room[i] = taps[i] * (float)fmax(0, 1 - square(square(away)));
    }
    thock_fft_forward(undoer->fft, undoer->room, FFT_FRAMES, undoer->inverse);
}

const glitch_audio *equalizer_undo(equalizer *undoer, const path_filter *filters, size_t count)
{
    const double middle_hz = 1000; /* keeps its level */
    const float max_gain = 8;      /* more would raise the noise of a band that was lost */
    if (!count)
        return undoer->recording;
    double middle = fmin(2 * THOCK_PI * middle_hz / undoer->recording->sample_rate, THOCK_PI);
    float level = sqrtf(thock_bin_power(response_of(filters, count, middle)));
    for (size_t bin = 0; bin < BINS; bin++) {
        thock_bin response = response_of(filters, count, THOCK_PI * (double)bin / (BINS - 1));
        float power = fmaxf(thock_bin_power(response), level * level / (max_gain * max_gain));
        undoer->inverse[bin] = thock_bin_cross(response, (thock_bin){level / power, 0});
    }
    shorten_inverse(undoer);
    for (int i = 0; i < undoer->recording->channels * KEPT_BLOCKS; i++)
        undoer->blocks[i].number = -1;
    return &undoer->undone;
}

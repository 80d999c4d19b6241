/* One least-squares fit over all the windows. Each window has a gain, a delay and a drift of its
 * own, since those that were followed are bent by the very filter that is sought. It also has an
 * offset and a tilt, since what a converter takes out below hearing cannot be put back. */
#include "measure/glitch/reference/path_filter.h"

#include "calib/support/units.h"
#include "measure/dsp/predictor.h"

#include <stdlib.h>

enum { MAX_WINDOWS = 24, REWEIGHTINGS = 6 };
enum { SLIDE_FRAMES = 24 };             /* a filter moves a low note about this far */
enum { SETTLING_FRAMES = VIEW_FRAMES }; /* the lowest band needs this long */
enum { OFFSET, TILT, DELAY, DRIFT, GAIN, FIRST_BAND, TERMS = FIRST_BAND + PATH_BANDS };

static const double finest_share = 1e-7;

/* The normal equations of one window's bands, once its own terms have taken their part. */
typedef struct {
    double matrix[PATH_BANDS][PATH_BANDS], products[PATH_BANDS];
    double gain, band_gains[PATH_BANDS]; /* of the source: in the recording, and in each band */
    double heard, error; /* energies: of the recording, and of what is left with no filter */
    double least_error;  /* with a filter for this window alone */
} window_sums;

struct path_survey {
    window_sums windows[MAX_WINDOWS];
    size_t count;
    float terms[TERMS][VIEW_FRAMES];
    float source[SETTLING_FRAMES + VIEW_FRAMES], heard[VIEW_FRAMES + 2 * SLIDE_FRAMES];
};

/* How far a band moves towards its input in each frame. At 48 kHz the lowest ends at 3 Hz. */
static double pace_of(size_t band)
{
    return 0.8 / (double)(1U << band);
}

thock_bin path_filter_response(const path_filter *filter, double radians_per_frame)
{
    double re = filter->direct, im = 0, cosine = cos(radians_per_frame),
           sine = sin(radians_per_frame);
    for (size_t band = 0; band < PATH_BANDS; band++) {
        double kept = 1 - pace_of(band), below_re = 1 - kept * cosine, below_im = kept * sine;
        double gain = filter->shares[band] * pace_of(band) / (square(below_re) + square(below_im));
        re += gain * below_re;
        im -= gain * below_im;
    }
    return (thock_bin){(float)re, (float)im};
}

path_survey *path_survey_create(void)
{
    return calloc(1, sizeof(path_survey));
}

/* The bands are much alike, so thock_dot's single precision would not tell them apart. */
static double exact_dot(const float *a, const float *b)
{
    double sums[4] = {0};
    for (size_t i = 0; i < VIEW_FRAMES; i += 4)
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += (double)a[i + lane] * b[i + lane];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static void make_terms(path_survey *survey, const comparison *pair, const playback *model,
                       thock_span span)
{
    playback early = playback_delayed(*model, -0.25), late = playback_delayed(*model, 0.25);
    playback_render(pair, &early, span, survey->terms[DELAY]);
    playback_render(pair, &late, span, survey->terms[DRIFT]);
    playback_render(pair, model, (thock_span){span.first - SETTLING_FRAMES, span.end},
                    survey->source);
    double lows[PATH_BANDS] = {0};
    for (int i = -SETTLING_FRAMES; i < VIEW_FRAMES; i++) {
        float sample = survey->source[SETTLING_FRAMES + i];
        for (size_t band = 0; band < PATH_BANDS; band++)
            lows[band] += pace_of(band) * (sample - lows[band]);
        if (i < 0)
            continue;
        survey->terms[GAIN][i] = sample;
        survey->terms[DELAY][i] -= survey->terms[DRIFT][i];
        survey->terms[DRIFT][i] = survey->terms[DELAY][i] * (float)i / VIEW_FRAMES;
        survey->terms[OFFSET][i] = 1;
        survey->terms[TILT][i] = (float)i / VIEW_FRAMES;
        for (size_t band = 0; band < PATH_BANDS; band++)
            survey->terms[FIRST_BAND + band][i] = (float)lows[band];
    }
}

static double error_with(const window_sums *window, const path_filter *filter)
{
    double error = window->error;
    for (size_t row = 0; row < PATH_BANDS; row++)
        for (size_t column = 0; column < PATH_BANDS; column++)
            error += filter->shares[row] * (window->matrix[row][column] * filter->shares[column] -
                                            (row == column ? 2 * window->products[row] : 0));
    return fmax(error, 0) + finest_share * window->heard;
}

/* The likeliest filter, if the windows are left with these errors and a share is about ± 1. */
static path_filter solve(const window_sums *windows, const double *errors, size_t count)
{
    const double runs =
        VIEW_FRAMES / 16.0; /* errors come in runs, and say less than they seem to */
    double matrix[PATH_BANDS * PATH_BANDS] = {0};
    path_filter filter = {0};
    for (size_t row = 0; row < PATH_BANDS; row++) {
        matrix[row * PATH_BANDS + row] = 1;
        for (size_t i = 0; i < count; i++) {
            filter.shares[row] += windows[i].products[row] * runs / errors[i];
            for (size_t column = 0; column <= row; column++)
                matrix[row * PATH_BANDS + column] +=
                    windows[i].matrix[row][column] * runs / errors[i];
        }
    }
    solve_normal_equations(matrix, filter.shares, PATH_BANDS);
    double weight = 0;
    for (size_t i = 0; i < count; i++) {
        double gain = windows[i].gain;
        for (size_t band = 0; band < PATH_BANDS; band++)
            gain -= filter.shares[band] * windows[i].band_gains[band];
        weight += windows[i].heard / errors[i];
        filter.direct += (gain - filter.direct) * windows[i].heard / errors[i] / weight;
    }
    return filter;
}

/* `products` are those of the terms with each other, and in the last row with what was heard. */
static window_sums sum_up(double products[TERMS + 1][TERMS + 1])
{
    double left[TERMS + 1][TERMS + 1];
    for (size_t row = 0; row <= TERMS; row++)
        for (size_t column = 0; column <= TERMS; column++)
            left[row][column] = row > column ? products[row][column] : products[column][row];
    for (size_t own = 0; own < FIRST_BAND; own++)
        for (size_t row = own + 1; row <= TERMS && left[own][own] > 0; row++)
            for (size_t column = own + 1; column <= TERMS; column++)
                left[row][column] -= left[row][own] * left[own][column] / left[own][own];

    window_sums window = {.heard = products[TERMS][TERMS], .error = left[TERMS][TERMS]};
    double source = fmax(left[GAIN][GAIN], finest_share * window.heard);
    double polarity = copysign(1, left[GAIN][TERMS]);
    window.gain = polarity * left[GAIN][TERMS] / source;
    for (size_t row = 0; row < PATH_BANDS; row++) {
        window.band_gains[row] = left[GAIN][FIRST_BAND + row] / source;
        window.products[row] = polarity * left[TERMS][FIRST_BAND + row];
        for (size_t column = 0; column < PATH_BANDS; column++)
            window.matrix[row][column] = left[FIRST_BAND + row][FIRST_BAND + column];
    }
    window.least_error = error_with(&window, &(path_filter){0});
    for (int round = 0; round < 2; round++) {
        path_filter own = solve(&window, &window.least_error, 1);
        window.least_error = error_with(&window, &own);
    }
    return window;
}

static window_sums sum_up_slid(const path_survey *survey, double products[TERMS + 1][TERMS + 1],
                               int slide_frames)
{
    const float *heard = survey->heard + SLIDE_FRAMES + slide_frames;
    for (size_t term = 0; term <= TERMS; term++)
        products[TERMS][term] = exact_dot(heard, term < TERMS ? survey->terms[term] : heard);
    return sum_up(products);
}

static window_sums sum_up_near(path_survey *survey, const comparison *pair, playback model,
                               thock_span span)
{
    make_terms(survey, pair, &model, span);
    double products[TERMS + 1][TERMS + 1];
    for (size_t row = 0; row < TERMS; row++)
        for (size_t column = 0; column <= row; column++)
            products[row][column] = exact_dot(survey->terms[row], survey->terms[column]);

    window_sums best = sum_up_slid(survey, products, 0);
    for (int frames = 1; frames <= SLIDE_FRAMES && best.error > 10 * finest_share * best.heard;
         frames++)
        for (int sign = -1; sign <= 1; sign += 2) {
            window_sums slid = sum_up_slid(survey, products, sign * frames);
            if (slid.least_error < 0.9 * best.least_error)
                best = slid;
        }
    return best;
}

bool path_survey_add(path_survey *survey, matcher *finder, const comparison *pair,
                     const playback *model, int64_t end)
{
    thock_span span = {end - VIEW_FRAMES, end};
    thock_signal heard = glitch_read(pair->recording, pair->channel,
                                     thock_span_widened(span, SLIDE_FRAMES), survey->heard);
    if (survey->count == MAX_WINDOWS || mean_square(heard) <= pair->audible_power)
        return survey->count < MAX_WINDOWS;
    window_sums best = sum_up_near(survey, pair, *model, span);

    /* Behind a filter, a pure note is easily followed some cycles off, or upside down. */
    matches found = {0};
    match_query query = {.pattern = thock_signal_view(heard, span),
                         .delays = thock_span_around(0, MATCH_REACH_FRAMES),
                         .takes_inverted = true};
    find_matches(finder, pair, model, query, &found);
    for (size_t i = 0; i < MATCH_COUNT; i += 2) {
        int64_t frames = found.items[i].delay_frames;
        if (llabs(frames) <= SLIDE_FRAMES / 2)
            continue;
        window_sums moved =
            sum_up_near(survey, pair, playback_delayed(*model, (double)frames), span);
        best = moved.least_error < best.least_error ? moved : best;
    }
    survey->windows[survey->count++] = best;
    return survey->count < MAX_WINDOWS;
}

/* The geometric mean, which a window with a fault in it hardly moves. */
static double misfit_with(const path_survey *survey, const path_filter *filter)
{
    double logarithm = 0;
    for (size_t i = 0; i < survey->count; i++)
        logarithm += log(error_with(&survey->windows[i], filter) / survey->windows[i].heard) /
                     (double)survey->count;
    return exp(logarithm);
}

double path_survey_misfit(const path_survey *survey)
{
    return misfit_with(survey, &(path_filter){0});
}

bool path_survey_fit(const path_survey *survey, path_filter *filter)
{
    double errors[MAX_WINDOWS];
    for (int round = 0; round < REWEIGHTINGS; round++) {
        for (size_t i = 0; i < survey->count; i++)
            errors[i] =
                round ? error_with(&survey->windows[i], filter) : survey->windows[i].least_error;
        *filter = solve(survey->windows, errors, survey->count);
    }
    return misfit_with(survey, filter) < path_survey_misfit(survey) / 2;
}

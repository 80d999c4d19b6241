#include "calib/support/array.h"
#include "calib/support/random.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/interpolate.h"
#include "measure/dsp/rank.h"
#include "measure/dsp/resample.h"
#include "measure/dsp/spectrum.h"
#include "tests/support/test.h"

static thock_signal new_noise(thock_random *random, int64_t first, size_t count)
{
    thock_signal signal = thock_signal_new((thock_span){first, first + (int64_t)count});
    for (size_t i = 0; i < signal.count; i++)
        signal.samples[i] = (float)thock_random_normal(random);
    return signal;
}

static double sine_at(double cycles_per_frame, double frame)
{
    return sin(2 * THOCK_PI * cycles_per_frame * frame);
}

static thock_signal new_sine(double cycles_per_frame, int64_t frames)
{
    thock_signal signal = thock_signal_new((thock_span){0, frames});
    for (size_t i = 0; i < signal.count; i++)
        signal.samples[i] = (float)sine_at(cycles_per_frame, (double)i);
    return signal;
}

static void correlation_and_convolution_equal_their_sums(void **state)
{
    (void)state;
    thock_random random = {1};
    for (int trial = 0; trial < 60; trial++) {
        thock_signal a = new_noise(&random, (int64_t)thock_random_below(&random, 999) - 500,
                                   thock_random_below(&random, 12000));
        thock_signal b = new_noise(&random, (int64_t)thock_random_below(&random, 999) - 500,
                                   thock_random_below(&random, 12000));
        thock_span lags = thock_span_around((int64_t)thock_random_below(&random, 4000) - 2000,
                                            (int64_t)thock_random_below(&random, 400));
        thock_signal correlation = thock_correlate(a, b, lags);
        thock_signal convolution = thock_convolve(a, b, lags);
        for (int64_t lag = lags.first; lag < lags.end; lag += 37) {
            double forwards = 0, backwards = 0;
            for (size_t i = 0; i < a.count; i++) {
                forwards += a.samples[i] * thock_signal_at(b, lag + a.first + (int64_t)i);
                backwards += a.samples[i] * thock_signal_at(b, lag - a.first - (int64_t)i);
            }
            assert_near(thock_signal_at(correlation, lag), forwards, 1e-3);
            assert_near(thock_signal_at(convolution, lag), backwards, 1e-3);
        }
        thock_signal_free(&convolution);
        thock_signal_free(&correlation);
        thock_signal_free(&b);
        thock_signal_free(&a);
    }
}

static void a_sine_is_delayed_and_stretched_exactly(void **state)
{
    (void)state;
    const double frequencies[] = {0.01, 0.2, 0.42};
    const thock_lag lag = {100.37, 500e-6, 2000};
    for (size_t row = 0; row < THOCK_COUNT(frequencies); row++) {
        thock_signal sine = new_sine(frequencies[row], 4000);
        thock_signal late = thock_delayed(sine, lag, (thock_span){0, 4200});
        for (int step = 0; step < 30; step++) {
            double frame = 200 + 113.13 * step, truth = sine_at(frequencies[row], frame);
            assert_near(thock_interpolate(sine, frame), truth, 3e-4);
            assert_near(thock_interpolate(late, frame + thock_lag_at(lag, frame)), truth, 2e-3);
        }
        thock_signal_free(&late);
        thock_signal_free(&sine);
    }
}

static void a_peak_is_found_between_frames(void **state)
{
    (void)state;
    thock_signal sine = new_sine(0.13, 400);
    assert_near(thock_refine_peak(sine, 202).frame, 26.25 / 0.13, 1e-4);
    assert_near(thock_refine_peak(sine, 206).value, -1, 1e-4);
    thock_signal_free(&sine);
}

static void changing_the_rate_moves_nothing_in_time(void **state)
{
    (void)state;
    const double ratios[] = {48000.0 / 44100, 44100.0 / 48000, 1.0 / 6, 2};
    thock_signal sine = new_sine(0.02, 12000);
    for (size_t row = 0; row < THOCK_COUNT(ratios); row++) {
        thock_signal other = thock_resample(sine, ratios[row]);
        for (int64_t frame = 900; frame < 920; frame++)
            assert_near(thock_signal_at(other, frame), sine_at(0.02, (double)frame / ratios[row]),
                        1e-4);
        thock_signal_free(&other);
    }
    thock_signal few = thock_decimate(sine, 8, (thock_span){100, 200});
    for (int64_t frame = 100; frame < 200; frame++)
        assert_near(thock_signal_at(few, frame), sine_at(0.02, 8 * (double)frame), 0.02);
    thock_signal_free(&few);
    thock_signal_free(&sine);
}

static void a_filter_scales_its_band_and_the_envelope_shows_it(void **state)
{
    (void)state;
    const double gains[] = {0, 0, 0.5, 0.5, 0.5, 0, 0, 0};
    thock_signal sum = new_sine(0.22, 4000), treble = new_sine(0.45, 4000);
    thock_signal_add(sum, treble, 1);
    thock_spectrum spectrum = thock_spectrum_of(sum, 0);
    thock_apply_band_gains(spectrum.bins, spectrum.bin_count, gains, THOCK_COUNT(gains));
    thock_signal_replace(&sum, thock_spectrum_to_signal(&spectrum, thock_signal_span(sum)));
    thock_spectrum_free(&spectrum);
    assert_near(thock_signal_at(sum, 2001), 0.5 * sine_at(0.22, 2001), 1e-3);
    thock_signal_replace(&sum, thock_envelope(sum));
    assert_near(thock_signal_at(sum, 2001), 0.5, 1e-3);
    thock_signal_free(&treble);
    thock_signal_free(&sum);
}

static void a_failed_signal_fails_every_later_step(void **state)
{
    (void)state;
    const thock_span span = {0, 500};
    thock_signal failed = {0};
    assert_null(thock_signal_copy(failed, span).samples);
    assert_null(thock_correlate(failed, failed, span).samples);
    assert_null(thock_envelope(failed).samples);
    assert_null(thock_delayed(failed, (thock_lag){0}, span).samples);
    assert_null(thock_resample(failed, 2).samples);
}

static void the_noise_floor_ignores_peaks(void **state)
{
    (void)state;
    thock_random random = {5};
    thock_signal noise = new_noise(&random, 0, 20000);
    double sd = sqrt(thock_signal_energy(noise) / (double)noise.count);
    thock_signal_replace(&noise, thock_envelope(noise));
    for (size_t i = 0; i < noise.count; i += 101)
        noise.samples[i] = 1000;
    assert_near(thock_noise_floor(noise, thock_signal_span(noise), 0.5), sd, 0.1 * sd);
    assert_near(thock_noise_floor(noise, thock_signal_span(noise), 0.25), sd, 0.15 * sd);
    thock_signal_free(&noise);
}

static void the_best_are_kept_in_order(void **state)
{
    (void)state;
    struct {
        int name;
        double score;
    } offered[] = {{0, 2}, {1, 5}, {2, 1}, {3, 5}, {4, 0}, {5, 3}}, best[3];
    size_t count = 0;
    for (size_t i = 0; i < 6; i++)
        count = THOCK_KEEP_BEST(best, count, 3, offered[i], score);
    assert_true(count == 3 && best[0].name == 1 && best[1].name == 3 && best[2].name == 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(correlation_and_convolution_equal_their_sums),
        cmocka_unit_test(a_sine_is_delayed_and_stretched_exactly),
        cmocka_unit_test(a_peak_is_found_between_frames),
        cmocka_unit_test(changing_the_rate_moves_nothing_in_time),
        cmocka_unit_test(a_filter_scales_its_band_and_the_envelope_shows_it),
        cmocka_unit_test(the_noise_floor_ignores_peaks),
        cmocka_unit_test(the_best_are_kept_in_order),
        cmocka_unit_test(a_failed_signal_fails_every_later_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

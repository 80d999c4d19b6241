/* References other than a whole, clean probe. */
#include "calib/support/array.h"
#include "measure/delay/probe.h"
#include "measure/dsp/spectrum.h"
#include "tests/support/notices.h"
#include "tests/support/scratch.h"
#include "tests/support/simulated_path.h"
#include "tests/support/test.h"
#include "ui/notices/notices.h"

enum { RATE = 8000 };

static thock_signal kept(thock_signal signal)
{
    keep_until_exit(signal.samples, free);
    return signal;
}

static thock_signal silence(double seconds)
{
    return kept(thock_signal_new((thock_span){0, frames_in(seconds, RATE)}));
}

static thock_signal probe(double seconds)
{
    return kept(new_probe(seconds, RATE, 1));
}

static void mix_in(thock_signal to, thock_signal sound, double at_s)
{
    thock_signal_add(to, thock_signal_shifted(sound, frames_in(at_s, RATE)), 1);
}

static thock_signal part_of(thock_signal sound, double from_s, double to_s)
{
    thock_signal part =
        thock_signal_view(sound, (thock_span){frames_in(from_s, RATE), frames_in(to_s, RATE)});
    part.first = 0;
    return part;
}

static thock_signal tone(double hz, double seconds)
{
    thock_signal sound = silence(seconds);
    for (size_t i = 0; i < sound.count; i++)
        sound.samples[i] = (float)(0.2 * sin(2 * THOCK_PI * hz * (double)i / RATE));
    return sound;
}

/* Plucked notes, each with a noisy attack. */
static thock_signal music(double seconds, uint64_t seed)
{
    thock_random random = {seed};
    thock_signal sound = silence(seconds);
    for (size_t first = 0; first < sound.count; first += RATE / 5) {
        double step = 2 * THOCK_PI * thock_random_between(&random, 100, 700) / RATE;
        for (size_t i = 0; i < RATE / 2 && first + i < sound.count; i++) {
            double age = (double)i, note = sin(step * age) + 0.4 * sin(2 * step * age);
            double attack = thock_random_normal(&random) * exp(-age / 100);
            sound.samples[first + i] += (float)(0.1 * (note * exp(-age / 700) + attack));
        }
    }
    return sound;
}

static thock_signal repeated(thock_signal bar, int times)
{
    double seconds = (double)bar.count / RATE;
    thock_signal loop = silence(seconds * times);
    for (int i = 0; i < times; i++)
        mix_in(loop, bar, seconds * i);
    return loop;
}

static void require_delay(const offline_outcome *outcome, double truth_ms, double within_ms)
{
    const delay_reading *reading = &outcome->analysis.reading;
    require(outcome->status == THOCK_OK, "%s", outcome->error.message);
    assert_near(reading->delay_ms, truth_ms, fmin(within_ms, reading->uncertainty_ms));
}

static void the_probe_is_flat_and_has_low_peaks(void **state)
{
    (void)state;
    enum { BANDS = 20, FLAT_BANDS = 15 };
    thock_signal sound = kept(probe_for_file(48000));
    double rms = sqrt(thock_signal_energy(sound) / (double)sound.count), powers[BANDS];
    assert_true(db_from_gain(thock_signal_peak(sound) / rms) < 5.7);
    thock_spectrum spectrum = thock_spectrum_of(sound, 0);
    thock_band_powers(spectrum.bins, spectrum.bin_count, powers, BANDS);
    thock_spectrum_free(&spectrum);
    for (size_t band = 0; band < FLAT_BANDS; band++)
        assert_near(10 * log10(powers[band] / powers[1]), 0, 2);
    assert_true(powers[BANDS - 1] < 1e-4 * powers[1]);
}

static void music_is_found_with_its_drift(void **state)
{
    (void)state;
    simulated_path path = {.delay_ms = 123.456, .drift_ppm = -300, .gain = -0.3, .noise_rms = 3e-3};
    offline_outcome outcome = analyze_through(&path, music(5, 1));
    require_delay(&outcome, 123.456, 0.01);
    assert_near(outcome.analysis.reading.drift.ppm, -300, 1);
    assert_true(outcome.analysis.reading.inverted);
}

static void a_reference_with_no_bass_is_found_with_its_drift(void **state)
{
    (void)state;
    const double treble_only[] = {0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    simulated_path path = {
        .sample_rate = 32000, .delay_ms = 100, .drift_ppm = 150, .noise_rms = 0.02};
    thock_signal played = kept(new_probe(2, 32000, 1));
    thock_spectrum spectrum = thock_spectrum_of(played, 0);
    thock_apply_band_gains(spectrum.bins, spectrum.bin_count, treble_only,
                           THOCK_COUNT(treble_only));
    played = kept(thock_spectrum_to_signal(&spectrum, thock_signal_span(played)));
    thock_spectrum_free(&spectrum);
    offline_outcome outcome = analyze_through(&path, played);
    require_delay(&outcome, 100, 0.01);
    assert_near(outcome.analysis.reading.drift.ppm, 150, 1);
}

static void other_sounds_give_no_number(void **state)
{
    (void)state;
    const thock_signal references[] = {probe(2), music(3, 1), silence(1)};
    const thock_signal strangers[] = {music(4, 2), tone(50, 4), silence(4)};
    for (size_t i = 0; i < THOCK_COUNT(references); i++)
        for (size_t j = 0; j < THOCK_COUNT(strangers); j++)
            assert_int_equal(analyze_signals(references[i], strangers[j], RATE).status,
                             THOCK_NO_SIGNAL);
}

static void what_fits_in_several_places_is_ambiguous(void **state)
{
    (void)state;
    thock_signal bar = music(1, 3), twice = silence(12), drone = tone(150, 4);
    mix_in(twice, probe(2), 1);
    mix_in(twice, probe(2), 8);
    mix_in(drone, tone(450, 4), 0);
    const thock_signal pairs[][2] = {{tone(1000, 1), tone(1000, 4)},
                                     {part_of(drone, 0, 1), drone},
                                     {repeated(bar, 2), repeated(bar, 5)},
                                     {probe(2), twice}};
    for (size_t row = 0; row < THOCK_COUNT(pairs); row++)
        require(analyze_signals(pairs[row][0], pairs[row][1], RATE).status == THOCK_AMBIGUOUS,
                "row %zu", row);
}

static void a_loop_in_a_room_has_no_second_path(void **state)
{
    (void)state;
    simulated_path path = {.delay_ms = 300,
                           .gain = 0.2,
                           .reverb_gain = 1,
                           .echoes = {{30, 2}, {53, 1}},
                           .noise_rms = 1e-4};
    offline_outcome outcome = analyze_through(&path, repeated(music(1.2, 4), 3));
    require_delay(&outcome, 300, 0.2);
    assert_int_equal(outcome.analysis.reading.arrival_count, 1);
}

static void tone_bursts_are_timed_by_their_edges(void **state)
{
    (void)state;
    thock_signal bursts = silence(1);
    mix_in(bursts, tone(440, 0.3), 0);
    mix_in(bursts, tone(440, 0.25), 0.45);
    mix_in(bursts, tone(440, 0.15), 0.85);
    simulated_path path = {.delay_ms = 385,
                           .gain = 2,
                           .reverb_gain = 0.02,
                           .low_pass_hz = 300,
                           .echoes = {{-380, 0.7}},
                           .noise_rms = 0.03};
    offline_outcome outcome = analyze_through(&path, bursts);
    const delay_reading *reading = &outcome.analysis.reading;
    require_delay(&outcome, 385, 3);
    assert_int_equal(reading->timing, DELAY_BY_EDGES);
    assert_true(isnan(reading->drift.ppm) && noticed(&outcome.notices, "several_arrivals"));
    assert_near(delay_ms_after(reading, reading->arrivals[1].after_frames), 5, 3);
}

static void tone_bursts_are_timed_across_two_clocks(void **state)
{
    (void)state;
    static const struct {
        double hz, drift_ppm;
    } rows[] = {{440, 300}, {1000, -100}, {3000, 50}};
    for (size_t row = 0; row < THOCK_COUNT(rows); row++) {
        thock_signal bursts = silence(6);
        for (int i = 0; i < 8; i++)
            mix_in(bursts, tone(rows[row].hz, 0.1 + 0.02 * i), 0.3 * i + 0.06 * i * i);
        simulated_path path = {
            .delay_ms = 100, .gain = 0.5, .drift_ppm = rows[row].drift_ppm, .noise_rms = 1e-4};
        offline_outcome outcome = analyze_through(&path, bursts);
        require_delay(&outcome, 100, 0.5);
        assert_int_equal(outcome.analysis.reading.timing, DELAY_BY_EDGES);
        assert_true(outcome.analysis.reading.uncertainty_ms < 10);
    }
}

static void a_partial_recording_is_explained(void **state)
{
    (void)state;
    static const struct {
        simulated_path path;
        const char *warning;
        thock_status status;
    } cases[] = {
        {{.wake_s = 2}, "late_start", THOCK_OK},
        {{.jump_at_s = 0.6, .jump_ms = 10}, "unstable", THOCK_OK},
        {{.jump_at_s = 3.6, .jump_ms = -10}, "unstable", THOCK_OK},
        {{.fade_at_s = 3, .fade_gain = 0.01}, "faded", THOCK_OK},
        {{.fade_at_s = 0.3, .fade_gain = 0.01}, "faded", THOCK_NO_SIGNAL},
        {{.gain = 30}, "clipping", THOCK_OK},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        simulated_path path = cases[row].path;
        path.delay_ms = 100.04;
        path.noise_rms = 1e-4;
        offline_outcome outcome = analyze_through(&path, probe(4));
        require(outcome.status == cases[row].status && notices_shown(&outcome.notices) == 1 &&
                    noticed(&outcome.notices, cases[row].warning),
                "row %zu: status %d, %zu warnings", row, outcome.status, outcome.notices.count);
        if (outcome.status == THOCK_OK)
            require_delay(&outcome, 100.04, 0.04);
    }
}

static void a_long_reference_is_not_mistaken_for_a_passage_like_it(void **state)
{
    (void)state;
    thock_signal song = music(16, 5), chorus = music(5, 6), whole = silence(28);
    mix_in(whole, part_of(song, 0, 5), 0);
    mix_in(whole, chorus, 5);
    mix_in(whole, part_of(song, 5, 16), 10);
    mix_in(whole, chorus, 21);
    offline_outcome outcome = analyze_signals(whole, part_of(whole, 18, 27), RATE);
    require_delay(&outcome, -18000, 0.01);
}

static void a_reference_that_cannot_fix_a_delay_is_refused_with_advice(void **state)
{
    (void)state;
    thock_signal drone = tone(150, 3);
    mix_in(drone, tone(450, 3), 0);
    const struct {
        thock_signal sound;
        const char *reason;
    } cases[] = {{tone(440, 1), "held note"},
                 {drone, "held note"},
                 {repeated(music(3, 7), 6), "several places"}};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        offline_outcome outcome =
            analyze_through(&(simulated_path){.delay_ms = 100}, cases[row].sound);
        assert_int_equal(outcome.status, THOCK_AMBIGUOUS);
        assert_contains(outcome.error.message, cases[row].reason);
        assert_true(thock_has_notice(&outcome.notices, NOTICE_USE_THE_PROBE));
    }
}

/* A second of partials that die away, the higher ones the sooner. */
static thock_signal chime(size_t partials)
{
    static const double hz[] = {523, 1319, 2217};
    thock_signal sound = silence(1);
    for (size_t partial = 0; partial < partials; partial++)
        for (size_t i = 0; i < sound.count; i++) {
            double s = (double)i / RATE;
            sound.samples[i] += (float)(0.25 * cos(2 * THOCK_PI * hz[partial] * s) *
                                        exp(-s * (6 + 3 * (double)partial)));
        }
    return sound;
}

static void a_chime_that_is_cut_in_is_not_timed_at_the_cut(void **state)
{
    (void)state;
    simulated_path path = {.delay_ms = 100, .gain = 0.5, .noise_rms = 1e-4};
    offline_outcome outcome = analyze_through(&path, chime(3));
    require_delay(&outcome, 100, 0.05);
    for (size_t partials = 1; partials <= 3; partials++)
        for (int wake = 0; wake < 4; wake++) {
            path.wake_s = 0.17 + 0.0713 * wake;
            outcome = analyze_through(&path, chime(partials));
            const delay_reading *reading = &outcome.analysis.reading;
            require(outcome.status != THOCK_OK ||
                        fabs(reading->delay_ms - 100) <= reading->uncertainty_ms,
                    "%zu partials from %g s: %g ± %g ms", partials, path.wake_s, reading->delay_ms,
                    reading->uncertainty_ms);
        }
}

static void beeps_in_a_close_row_are_not_timed_a_beep_late(void **state)
{
    (void)state;
    thock_signal beeps = silence(1.3);
    for (int beep = 0; beep < 8; beep++)
        mix_in(beeps, tone(500, 0.14), 0.16 * beep);
    for (uint64_t seed = 0; seed < 4; seed++) {
        offline_outcome outcome = analyze_through(
            &(simulated_path){.delay_ms = 100, .wake_s = 0.25, .noise_rms = 1e-3, .seed = seed},
            beeps);
        const delay_reading *reading = &outcome.analysis.reading;
        require(outcome.status != THOCK_OK ||
                    fabs(reading->delay_ms - 100) <= reading->uncertainty_ms,
                "%g ± %g ms", reading->delay_ms, reading->uncertainty_ms);
    }
}

static void a_long_reference_is_timed_at_its_opening(void **state)
{
    (void)state;
    thock_signal song = silence(40);
    mix_in(song, repeated(music(2, 8), 7), 0.5);
    mix_in(song, music(25, 9), 14.5);
    offline_outcome outcome =
        analyze_through(&(simulated_path){.delay_ms = 100, .noise_rms = 1e-4}, song);
    require_delay(&outcome, 100, 0.01);
    assert_true(outcome.analysis.constant);
    /* The intro repeats, so a later excerpt places it, and that one comes after this step. */
    outcome = analyze_through(
        &(simulated_path){.delay_ms = 100, .jump_at_s = 12, .jump_ms = 30, .noise_rms = 1e-4},
        song);
    require_delay(&outcome, 100, 0.01);
    assert_near(outcome.analysis.course.max_ms, 130, 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_probe_is_flat_and_has_low_peaks),
        cmocka_unit_test(music_is_found_with_its_drift),
        cmocka_unit_test(a_reference_with_no_bass_is_found_with_its_drift),
        cmocka_unit_test(other_sounds_give_no_number),
        cmocka_unit_test(what_fits_in_several_places_is_ambiguous),
        cmocka_unit_test(a_loop_in_a_room_has_no_second_path),
        cmocka_unit_test(a_chime_that_is_cut_in_is_not_timed_at_the_cut),
        cmocka_unit_test(beeps_in_a_close_row_are_not_timed_a_beep_late),
        cmocka_unit_test(tone_bursts_are_timed_by_their_edges),
        cmocka_unit_test(tone_bursts_are_timed_across_two_clocks),
        cmocka_unit_test(a_partial_recording_is_explained),
        cmocka_unit_test(a_long_reference_is_not_mistaken_for_a_passage_like_it),
        cmocka_unit_test(a_reference_that_cannot_fix_a_delay_is_refused_with_advice),
        cmocka_unit_test(a_long_reference_is_timed_at_its_opening),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

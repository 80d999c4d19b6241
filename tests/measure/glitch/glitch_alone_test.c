/* With no reference. */
#include "calib/support/array.h"
#include "tests/support/notices.h"
#include "tests/support/spoilt.h"
#include "tests/support/test.h"

static const capture_path exact = {0};
static const capture_path cable = {
    .late_frames = 0.37, .drift_ppm = 100, .noise_rms = 1e-3, .is_analogue = true};

/* Captures and releases `played`. */
static glitch_result check(thock_signal played, capture_path path)
{
    capture(&played, path, &(thock_random){1});
    glitch_result result = find_glitches(played, NULL, NULL);
    thock_signal_free(&played);
    return result;
}

static void rests_loops_and_square_waves_are_no_glitches(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4 * MATERIAL_COUNT; seed++) {
        material chosen = (material)(seed % MATERIAL_COUNT);
        expect_none(check(make_material(chosen, 3, seed), exact), material_names[chosen]);
    }
}

static void music_proves_dropouts_repeats_and_clipping(void **state)
{
    (void)state;
    static const glitch_kind kinds[] = {GLITCH_DROPOUT, GLITCH_STUTTER, GLITCH_CLIPPING};
    for (uint64_t seed = 0; seed < 4 * THOCK_COUNT(kinds); seed++) {
        thock_signal sound = make_material(STRINGS, 1.5, seed);
        fault made = random_fault(kinds[seed % THOCK_COUNT(kinds)], sound, &(thock_random){seed});
        spoil(&sound, made);
        expect_only(check(sound, exact), made, exact, "strings");
    }
}

static void a_silence_between_unlike_sounds_does_not_pass(void **state)
{
    (void)state;
    enum { AT = 30000, FRAMES = 4801 };
    thock_signal sound = make_material(STRINGS, 1.5, 1);
    thock_random random = {1};
    for (size_t i = AT; i < sound.count; i++)
        sound.samples[i] = i < AT + FRAMES ? 0 : (float)thock_random_between(&random, -0.3, 0.3);
    glitch_result result = find_glitches(sound, NULL, NULL);
    checked_part part = glitch_evidence(&result).parts[0];
    assert_near(part.gaps[0].from_s * SPOILT_RATE, AT, 4);
    assert_near((part.asked - part.checked) * SPOILT_RATE, FRAMES, 8);
    expect_none(result, "strings, then hiss");
    thock_signal_free(&sound);
}

static void a_pause_between_plays_of_an_abrupt_effect_is_not_checked(void **state)
{
    (void)state;
    enum { FROM = 20000, LENGTH = 14400, PAUSE = 1024 };
    for (uint64_t seed = 0; seed < 4; seed++) {
        thock_signal source = make_material(STRINGS, 1, seed),
                     effect = thock_signal_view(source, (thock_span){FROM, FROM + LENGTH}),
                     played = thock_signal_new((thock_span){0, 3 * LENGTH + 2 * PAUSE});
        for (int64_t play = 0; play < 3; play++)
            thock_signal_add(played, thock_signal_shifted(effect, play * (LENGTH + PAUSE) - FROM),
                             1);
        glitch_result result = check(played, exact);
        checked_part part = glitch_evidence(&result).parts[0];
        assert_near((part.asked - part.checked) * SPOILT_RATE, 2 * PAUSE, 64);
        expect_none(result, "an effect, three times");
        thock_signal_free(&source);
    }
}

static void a_synthesizers_pause_is_no_dropout_for_lasting_10_ms(void **state)
{
    (void)state;
    enum { NOTE = 9000 };
    static const int64_t pauses[] = {700, 480, 1300, 1920, 2200};
    thock_signal notes[] = {make_material(STRINGS, 1.5, 1), make_tone(0, 1.5)},
                 sound = make_tone(0, 1.5);
    for (size_t i = 0; i < notes[1].count; i++)
        notes[1].samples[i] = (float)(0.2 * thock_random_normal(&(thock_random){i}));
    for (int64_t i = 0, at = 0; i <= 5; at += NOTE + pauses[i++ % 5])
        thock_signal_add(sound, thock_signal_view(notes[i % 2], span_from(at, NOTE)), 1);
    glitch_result result = check(sound, exact);
    assert_near(result.rests_s * SPOILT_RATE, 6600, 5 * 8);
    expect_none(result, "vowels and hisses");
    thock_signal_free(&notes[0]);
    thock_signal_free(&notes[1]);
}

static void a_channel_that_falls_silent_is_not_checked(void **state)
{
    (void)state;
    enum { AT = SPOILT_RATE, REST_AT = 2 * SPOILT_RATE };
    thock_signal channels[] = {make_material(STRINGS, 3, 1), make_material(STRINGS, 3, 2)};
    spoil(&channels[0], (fault){GLITCH_DROPOUT, REST_AT, SPOILT_RATE / 2, false});
    spoil(&channels[1], (fault){GLITCH_DROPOUT, AT, 2 * SPOILT_RATE, false});
    glitch_audio audio = audio_of(channels, 2);
    glitch_result result;
    assert_int_equal(glitch_find(&audio, &(glitch_config){0}, &result, NULL, NULL), THOCK_OK);
    assert_near(glitch_evidence(&result).parts[0].checked, 1, 0.01);
    expect_none(result, "one side, cut off");
    for (size_t i = 0; i < THOCK_COUNT(channels); i++)
        thock_signal_free(&channels[i]);
}

static void a_long_silence_before_the_sound_does_not_pass(void **state)
{
    (void)state;
    for (int row = 0; row < 4; row++) {
        const bool is_tone = row % 2, is_late = row / 2;
        const int64_t lead = is_late ? 2 * SPOILT_RATE : SPOILT_RATE / 2;
        thock_signal sound = is_tone ? make_tone(997, 3) : make_material(STRINGS, 3, 1),
                     played = thock_signal_new((thock_span){0, lead + (int64_t)sound.count});
        thock_signal_fade(sound, 240);
        thock_signal_add(played, thock_signal_shifted(sound, lead), 1);
        thock_notices notices = {0};
        glitch_result result = find_glitches(played, NULL, &notices);
        gate_evidence evidence = glitch_evidence(&result);
        bool passes = gate_judge(&evidence, 0, notices_void_gate(&notices)) == GATE_PASSED;
        require(passes != is_late, "row %d %s", row, passes ? "passes" : "does not pass");
        expect_none(result, "a late start");
        thock_signal_free(&sound);
        thock_signal_free(&played);
    }
}

static void a_faint_tail_of_few_bits_has_no_dropouts(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, 1, 1);
    thock_random random = {1};
    for (size_t i = 24000; i < sound.count; i++)
        sound.samples[i] =
            i % 1000 < 47 ? 0 : (float)(0.006 * round(thock_random_between(&random, -1.5, 1.5)));
    expect_none(check(sound, exact), "a tail of one bit");
}

static void a_vibrato_is_no_broken_tone(void **state)
{
    (void)state;
    for (int row = 0; row < 8; row++)
        expect_none(check(make_vibrato(300 + 70 * row, 0.5 + 0.4 * row, 3), exact), "a vibrato");
}

static void a_dropout_in_a_dying_sound_is_found(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, 1, 1);
    for (size_t i = 20000; i < sound.count; i++)
        sound.samples[i] *= (float)fmax(0.01, exp(-(double)(i - 20000) / 200));
    fault made = {GLITCH_DROPOUT, 20400, 512, false};
    spoil(&sound, made);
    expect_only(check(sound, exact), made, exact, "a fast decay");
}

static void a_wave_that_lingers_near_zero_is_no_dropout(void **state)
{
    (void)state;
    expect_none(check(make_material(STRINGS, 20, 6), exact), "strings");
}

static void a_rippled_wave_that_levels_out_at_zero_is_no_dropout(void **state)
{
    (void)state;
    enum { LEVEL_FRAMES = 30, RAMP_FRAMES = 200 };
    for (uint64_t seed = 0; seed < 8; seed++) {
        thock_signal sound = make_material(STRINGS, 1, seed);
        thock_random random = {seed};
        int64_t at = loud_place(sound, &random);
        for (int64_t i = -RAMP_FRAMES; i < LEVEL_FRAMES + RAMP_FRAMES; i++) {
            double beyond = (double)(earlier(i, 0) + later(i - LEVEL_FRAMES, 0)) / RAMP_FRAMES;
            sound.samples[at + i] =
                (float)(square(beyond) * sound.samples[at + i] + 0.3 * sin(THOCK_PI * beyond) +
                        thock_random_between(&random, -0.002, 0.002));
        }
        expect_none(check(sound, exact), "a level stretch");
    }
}

static void a_bright_wave_that_pauses_near_zero_is_no_dropout(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, 1, 1);
    int64_t at = loud_place(sound, &(thock_random){1});
    thock_random random = {1};
    for (int64_t i = -512; i < 640; i++)
        sound.samples[at + i] =
            (float)((i >= 0 && i < 128 ? 0.012 : 0.3) * thock_random_between(&random, -1, 1));
    expect_none(check(sound, exact), "32 dB below the peak");
}

static void a_tone_shows_every_break(void **state)
{
    (void)state;
    static const fault faults[] = {
        {GLITCH_DROPOUT, 30000, 512, false},  {GLITCH_DROPOUT, 30000, 14, true},
        {GLITCH_DROPOUT, 30000, 28000, true}, {GLITCH_STUTTER, 30000, 256, false},
        {GLITCH_SKIP, 30000, 1, false},       {GLITCH_SKIP, 2000, 256, false},
        {GLITCH_POP, 30000, 1, false},        {GLITCH_ZIPPER, 40000, 512, false},
    };
    for (size_t i = 0; i < THOCK_COUNT(faults); i++) {
        thock_signal sound = make_tone(997, 1.5);
        capture_path path = faults[i].frames < 64 ? (capture_path){.noise_rms = 1e-3} : cable;
        spoil(&sound, faults[i]);
        glitch_result result = check(sound, path);
        assert_near(result.tone_hz, 997, 0.2);
        expect_only(result, faults[i], path, "a tone");
    }
}

static void a_tone_that_is_clipped_hard_is_named(void **state)
{
    (void)state;
    for (int row = 0; row < 4; row++) {
        thock_signal sound = make_tone(0, 1);
        for (size_t i = 0; i < sound.count; i++) {
            double angle = 2 * THOCK_PI * (row % 2 ? 440 : 1000) * (double)i / SPOILT_RATE;
            sound.samples[i] =
                (float)(round(32767 * clamp((row < 2 ? 1.5 : 2.5) * sin(angle), -1, 1)) / 32768);
        }
        glitch_result result = find_glitches(sound, NULL, NULL);
        require(result.log.kind_counts[GLITCH_CLIPPING], "row %d: %s", row,
                glitch_verdict(&result).text);
        glitch_result_free(&result);
        thock_signal_free(&sound);
    }
}

static void a_blurred_dropout_has_an_uncertainty_and_a_wait_has_none(void **state)
{
    (void)state;
    const glitch_result exact_path = {.mode = GLITCH_AGAINST_REFERENCE},
                        codec = {.mode = GLITCH_AGAINST_REFERENCE, .unsought = 1U << GLITCH_POP};
    const glitch silence = {GLITCH_DROPOUT, .frames = 1110},
                 wait = {GLITCH_DROPOUT, .frames = 1110, .delay_frames = 1110};
    assert_int_equal(glitch_length_uncertainty(&codec, &silence), GLITCH_BLUR_FRAMES);
    assert_int_equal(glitch_length_uncertainty(&codec, &wait), 0);
    assert_int_equal(glitch_length_uncertainty(&exact_path, &silence), 0);
    assert_null(strstr(glitch_cause(&codec, &silence).text, "no usual block"));
}

/* At each break both tones start afresh, each at a phase of its own. */
static void breaks_in_two_tones_are_placed_near_the_ends_too(void **state)
{
    (void)state;
    static const int64_t breaks[] = {2400, 24000, 46000};
    for (uint64_t seed = 0; seed < 3; seed++) {
        thock_random random = {seed};
        thock_signal sound = make_tone(0, 1);
        double phases[2] = {0};
        for (size_t i = 0, next = 0; i < sound.count; i++) {
            if (next < THOCK_COUNT(breaks) && (int64_t)i == breaks[next] && ++next)
                for (int k = 0; k < 2; k++)
                    phases[k] += thock_random_between(&random, 1, 5);
            double angle = 2 * THOCK_PI * (double)i / SPOILT_RATE;
            sound.samples[i] =
                (float)(0.5 * sin(1000 * angle + phases[0]) + 0.35 * sin(1200 * angle + phases[1]));
        }
        glitch_result result = find_glitches(sound, NULL, NULL);
        assert_int_equal(result.log.count, THOCK_COUNT(breaks));
        for (size_t i = 0; i < THOCK_COUNT(breaks); i++) {
            assert_near(result.log.items[i].span.first, (double)breaks[i], 2);
            assert_near(result.log.items[i].span.end, (double)breaks[i], 2);
        }
        glitch_result_free(&result);
        thock_signal_free(&sound);
    }
}

/* 128 frames of 9 kHz are 24 cycles, so each of these leaves under half a frame over. */
static void a_skip_of_nearly_whole_cycles_of_a_high_tone_is_a_break(void **state)
{
    (void)state;
    for (int hz = 9010; hz <= 9030; hz += 10) {
        thock_signal sound = make_tone(hz, 1);
        spoil(&sound, (fault){GLITCH_SKIP, 20000, 128, false});
        glitch_result result = check(sound, cable);
        assert_int_equal(result.log.count, 1);
        assert_near(result.log.items[0].span.first, SPOILT_LEAD_FRAMES + 20002, 4);
        glitch_result_free(&result);
    }
}

static void beeps_of_one_pitch_are_no_dropouts(void **state)
{
    (void)state;
    thock_signal sound = make_tone(440, 1.5);
    for (int64_t at = 12000; at < 70000; at += 24000)
        spoil(&sound, (fault){GLITCH_DROPOUT, at, 12000, false});
    expect_none(check(sound, exact), "beeps");
}

static glitch_result check_pops_at(const int64_t *frames, size_t count)
{
    thock_signal sound = make_tone(440, 2);
    for (size_t i = 0; i < count; i++)
        sound.samples[frames[i]] += 0.1F;
    glitch_result result = check(sound, (capture_path){.noise_rms = 1e-3});
    assert_int_equal(result.log.kind_counts[GLITCH_POP], count);
    return result;
}

static void regular_is_told_from_intermittent(void **state)
{
    (void)state;
    static const int64_t one_missing[] = {10000, 22000, 34000, 58000, 70000, 82000};
    static const int64_t scattered[] = {10000, 13000, 34000, 41000, 80000};
    glitch_result result = check_pops_at(one_missing, THOCK_COUNT(one_missing));
    assert_near(result.period_s, 0.25, 1e-6);
    assert_true(result.log.items[0].recurs);
    glitch_result_free(&result);

    result = check_pops_at(scattered, THOCK_COUNT(scattered));
    assert_true(isnan(result.period_s));
    assert_int_equal(result.recurrence, GLITCHES_INTERMITTENT);
    glitch_result_free(&result);
}

static void one_fault_is_one_entry_that_names_its_channels(void **state)
{
    (void)state;
    thock_signal channels[] = {make_tone(440, 1), make_material(STRINGS, 1, 1), make_tone(1000, 1)};
    for (size_t i = 0; i < THOCK_COUNT(channels); i++)
        spoil(&channels[i], (fault){GLITCH_DROPOUT, 20000, 256, false});
    spoil(&channels[2], (fault){GLITCH_POP, 35000, 1, false});
    glitch_audio audio = audio_of(channels, 3);
    glitch_result result;
    assert_int_equal(glitch_find(&audio, &(glitch_config){0}, &result, NULL, NULL), THOCK_OK);
    assert_int_equal(result.log.count, 2);
    assert_int_equal(result.log.items[0].channels, 7);
    assert_int_equal(result.log.items[1].channels, 4);
    glitch_result_free(&result);
    for (size_t i = 0; i < THOCK_COUNT(channels); i++)
        thock_signal_free(&channels[i]);
}

static void lengths_are_matched_against_engines(void **state)
{
    (void)state;
    static const struct {
        int64_t frames;
        double sample_rate;
        const char *named, *not_named;
    } cases[] = {
        {1024, 48000, "2 × 512 frames (Wwise, FMOD), 4 × 256 (XAudio2), 8 × 128 (SHAPE)", "WASAPI"},
        {480, 48000, "1 × about 10 ms (WASAPI), 2 × about 5 ms (WASAPI)", "FMOD"},
        {1920, 48000, "1 × 40 ms (Game Chat 2)", "XAudio2"},
        {441, 44100, "1 × about 10 ms (WASAPI)", "SHAPE"},
        {600, 48000, "2 × 300 frames (your frame size)", "SHAPE"},
    };
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        glitch_result result = {.sample_rate = cases[i].sample_rate, .own_block_frames = 300};
        glitch found = {.frames = cases[i].frames};
        glitch_words hint = glitch_block_hint(&result, &found),
                     cause = glitch_cause(&result, &found);
        assert_contains(cause.text, "starved");
        assert_contains(hint.text, cases[i].named);
        assert_null(strstr(hint.text, cases[i].not_named));
    }
    glitch_words cause = glitch_cause(&(glitch_result){.sample_rate = 48000, .frame_bytes = 4},
                                      &(glitch){.frames = 700});
    assert_null(strstr(cause.text, "starved"));
}

static void the_list_is_bounded_and_the_count_is_not(void **state)
{
    (void)state;
    thock_signal sound = make_tone(440, 0.1);
    glitch_audio audio = audio_of(&sound, 1);
    glitch_log log;
    assert_true(glitch_log_init(&log, &audio));
    for (int64_t i = 0; i < GLITCH_MAX_LISTED + 1500; i++)
        for (int twice = 0; twice < 2; twice++)
            glitch_log_add(&log, 0, (glitch){.kind = GLITCH_POP, .span = span_from(100 * i, 1)});
    assert_int_equal(log.count, GLITCH_MAX_LISTED + 1500);
    assert_int_equal(log.listed, GLITCH_MAX_LISTED);
    assert_null(log.items[GLITCH_MAX_WAVEFORMS].waveform);
    glitch_log_free(&log);
    thock_signal_free(&sound);
}

static void every_break_of_six_in_two_tones_is_found(void **state)
{
    (void)state;
    enum { BREAKS = 6, APART = 9000 };
    for (uint64_t seed = 0; seed < 8; seed++) {
        thock_random random = {seed};
        thock_signal sound = make_tone(0, 1.4);
        double phases[2] = {0}, hz = thock_random_between(&random, 200, 2000);
        for (size_t i = 0; i < sound.count; i++) {
            for (int k = 0; i && i % APART == 0 && i / APART <= BREAKS && k < 2; k++)
                phases[k] += thock_random_between(&random, k ? 0 : 0.1, seed % 2 ? 0.3 : 6.1);
            double angle = 2 * THOCK_PI * hz * (double)i / SPOILT_RATE;
            sound.samples[i] =
                (float)(0.4 * sin(angle + phases[0]) + 0.3 * sin(1.27 * angle + phases[1]));
        }
        glitch_result result = check(sound, (capture_path){.noise_rms = 1e-4});
        require(result.log.count == BREAKS, "seed %d: %s", (int)seed, glitch_verdict(&result).text);
        for (int i = 0; i < BREAKS; i++)
            assert_near(result.log.items[i].span.first, SPOILT_LEAD_FRAMES + (i + 1) * APART, 16);
        glitch_result_free(&result);
    }
}

static void a_tone_broken_in_every_block_is_a_fault(void **state)
{
    (void)state;
    static const struct {
        double hz;
        size_t block, silent, lost;
    } cases[] = {{997, 512, 16, 0},  {440, 256, 2, 0},  {1000, 480, 0, 1},
                 {440, 1024, 0, 19}, {3000, 256, 0, 5}, {1000, 128, 0, 3}};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_signal sound = make_tone(0, 1);
        for (size_t i = 0; i < sound.count; i++) {
            size_t played = i + i / cases[row].block * cases[row].lost;
            if (i % cases[row].block >= cases[row].silent)
                sound.samples[i] =
                    (float)(0.3 * sin(2 * THOCK_PI * cases[row].hz * (double)played / SPOILT_RATE));
        }
        glitch_result result = check(sound, (capture_path){.noise_rms = 1e-4});
        require(result.log.kind_counts[GLITCH_FAULT] == 1, "row %zu: %s", row,
                glitch_verdict(&result).text);
        glitch_result_free(&result);
    }
}

static void a_skip_in_a_tones_first_2_ms_is_named_or_not_checked(void **state)
{
    (void)state;
    for (int64_t at = 24; at <= 96; at += 12)
        for (int has_lead = 0; has_lead <= 1; has_lead++) {
            thock_signal sound = make_tone(at % 24 ? 440 : 997, 0.5);
            spoil(&sound, (fault){GLITCH_SKIP, at, 19, false});
            if (has_lead)
                capture(&sound, exact, NULL);
            glitch_result result = find_glitches(sound, NULL, NULL);
            gate_evidence evidence = glitch_evidence(&result);
            require(gate_judge(&evidence, 0, false) != GATE_PASSED, "a skip at %d passes", (int)at);
            assert_true(evidence.parts[0].checked > 0.48);
            glitch_result_free(&result);
            thock_signal_free(&sound);
        }
}

static void a_tone_that_fades_in_and_out_passes(void **state)
{
    (void)state;
    for (size_t frames = 48; frames <= 48000; frames *= 10) {
        thock_signal sound = make_tone(997, 4);
        thock_signal_fade(sound, frames / 2);
        glitch_result result = check(sound, (capture_path){.noise_rms = 1e-4});
        require(checked_whole(glitch_evidence(&result).parts), "%zu frames: %.3f s from %.3f",
                frames / 2, result.unmatched_s, result.gaps[0].from_s);
        expect_none(result, "a faded tone");
    }
}

static void a_tone_that_fades_to_silence_and_back_does_not_pass(void **state)
{
    (void)state;
    for (int row = 0; row < 12; row++) {
        const double fade_s = 0.05 + 0.025 * row;
        thock_signal sound = make_tone(row % 2 ? 440 : 997, 3);
        for (size_t i = 0; i < sound.count; i++)
            sound.samples[i] *=
                (float)fmin(fmax(fabs((double)i / SPOILT_RATE - 1.5) - 0.2, 0) / fade_s, 1);
        glitch_result result = check(sound, exact);
        gate_evidence evidence = glitch_evidence(&result);
        assert_int_equal(result.mode, GLITCH_IN_TONE);
        require(gate_judge(&evidence, 0, false) != GATE_PASSED, "%.3f s passes", fade_s);
        glitch_result_free(&result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rests_loops_and_square_waves_are_no_glitches),
        cmocka_unit_test(music_proves_dropouts_repeats_and_clipping),
        cmocka_unit_test(a_silence_between_unlike_sounds_does_not_pass),
        cmocka_unit_test(a_pause_between_plays_of_an_abrupt_effect_is_not_checked),
        cmocka_unit_test(a_synthesizers_pause_is_no_dropout_for_lasting_10_ms),
        cmocka_unit_test(a_channel_that_falls_silent_is_not_checked),
        cmocka_unit_test(a_long_silence_before_the_sound_does_not_pass),
        cmocka_unit_test(a_faint_tail_of_few_bits_has_no_dropouts),
        cmocka_unit_test(a_vibrato_is_no_broken_tone),
        cmocka_unit_test(a_dropout_in_a_dying_sound_is_found),
        cmocka_unit_test(a_wave_that_lingers_near_zero_is_no_dropout),
        cmocka_unit_test(a_rippled_wave_that_levels_out_at_zero_is_no_dropout),
        cmocka_unit_test(a_bright_wave_that_pauses_near_zero_is_no_dropout),
        cmocka_unit_test(a_tone_shows_every_break),
        cmocka_unit_test(a_tone_that_is_clipped_hard_is_named),
        cmocka_unit_test(a_blurred_dropout_has_an_uncertainty_and_a_wait_has_none),
        cmocka_unit_test(breaks_in_two_tones_are_placed_near_the_ends_too),
        cmocka_unit_test(every_break_of_six_in_two_tones_is_found),
        cmocka_unit_test(a_tone_broken_in_every_block_is_a_fault),
        cmocka_unit_test(a_skip_in_a_tones_first_2_ms_is_named_or_not_checked),
        cmocka_unit_test(a_tone_that_fades_in_and_out_passes),
        cmocka_unit_test(a_tone_that_fades_to_silence_and_back_does_not_pass),
        cmocka_unit_test(a_skip_of_nearly_whole_cycles_of_a_high_tone_is_a_break),
        cmocka_unit_test(beeps_of_one_pitch_are_no_dropouts),
        cmocka_unit_test(regular_is_told_from_intermittent),
        cmocka_unit_test(one_fault_is_one_entry_that_names_its_channels),
        cmocka_unit_test(lengths_are_matched_against_engines),
        cmocka_unit_test(the_list_is_bounded_and_the_count_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

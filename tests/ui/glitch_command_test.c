#include "measure/dsp/resample.h"
#include "measure/source/sound_file.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/spoilt.h"
#include "tests/support/test.h"

static const char *save(const char *name, thock_signal sound, double sample_rate)
{
    const char *path = scratch_path(name);
    thock_error error;
    require(sound_write(path, sound.samples, sound.count, 1, sample_rate, &error) == THOCK_OK, "%s",
            error.message);
    return path;
}

static const char *save_tone_with_a_dropout(void)
{
    thock_signal sound = make_tone(440, 1);
    spoil(&sound, (fault){GLITCH_DROPOUT, SPOILT_RATE / 2 + 12, 600, false});
    const char *path = save("tone.wav", sound, SPOILT_RATE);
    thock_signal_free(&sound);
    return path;
}

static void json_measures_and_draws_the_glitch(void **state)
{
    (void)state;
    json_t *answer = ASK_THOCK(0, "glitch", save_tone_with_a_dropout(), "--frame-size", "300");
    assert_string_equal(text_at(answer, "verdict"), "1 dropout in 1.0 s.");
    assert_true(json_is_null(json_at(answer, "period_s")));
    json_t *found = json_at(answer, "glitches.0");
    assert_string_equal(text_at(found, "kind"), "dropout");
    assert_near(number_at(found, "at_s"), 0.50025, 1e-6);
    assert_near(number_at(found, "frames"), 600, 0);
    assert_near(number_at(found, "ms"), 12.5, 0);
    assert_near(number_at(found, "bytes"), 1200, 0);
    assert_near(number_at(found, "channels.0"), 1, 0);
    assert_true(json_is_false(json_at(found, "in_source")));
    assert_contains(text_at(found, "causes.1"), "your frame size");
    assert_near(number_at(found, "waveform.max.200"), 0, 1e-4);
    assert_near(number_at(found, "waveform.start_s") + 200 * number_at(found, "waveform.step_s"),
                0.5065, 1e-4);
}

static void text_lists_it_and_the_gate_counts_it(void **state)
{
    (void)state;
    const char *path = save_tone_with_a_dropout();
    process_result run = RUN_THOCK("glitch", path, "--max-glitches", "0");
    assert_int_equal(run.exit_code, 4);
    assert_contains(run.out, "dropout     600");
    ASK_THOCK(0, "glitch", path, "--max-glitches", "1");
}

static void the_reference_may_have_another_rate(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, 1, 1),
                 other = thock_resample(sound, 44100.0 / SPOILT_RATE);
    const char *reference = save("asset.flac", other, 44100),
               *clean = save("clean.wav", sound, SPOILT_RATE);
    assert_near(number_at(ASK_THOCK(0, "glitch", reference, "--reference", clean), "glitch_count"),
                0, 0);
    spoil(&sound, (fault){GLITCH_SKIP, 24000, 480, false});
    json_t *answer =
        ASK_THOCK(0, "glitch", save("skips.wav", sound, SPOILT_RATE), "--reference", reference);
    assert_near(number_at(answer, "glitch_count"), 1, 0);
    assert_string_equal(text_at(answer, "glitches.0.kind"), "skip");
    assert_near(number_at(answer, "glitches.0.frames"), 480, 0);
    thock_signal_free(&other);
    thock_signal_free(&sound);
}

static const char *save_two_tones(const char *name, size_t swap_frame)
{
    enum { FRAMES = 5 * SPOILT_RATE };
    static const double pitches_hz[] = {697, 1209};
    static float samples[FRAMES][2];
    for (size_t i = 0; i < FRAMES; i++)
        for (size_t channel = 0; channel < 2; channel++)
            samples[i][i < swap_frame ? channel : 1 - channel] =
                (float)(0.4 * sin(2 * THOCK_PI * pitches_hz[channel] * (double)i / SPOILT_RATE));
    const char *path = scratch_path(name);
    assert_int_equal(sound_write(path, samples[0], FRAMES, 2, SPOILT_RATE, NULL), THOCK_OK);
    return path;
}

static void left_and_right_trade_places_at_4_s(void **state)
{
    (void)state;
    json_t *answer =
        ASK_THOCK(4, "glitch", save_two_tones("swapped.wav", 4 * SPOILT_RATE), "--reference",
                  save_two_tones("straight.wav", SIZE_MAX), "--max-glitches", "0");
    assert_near(number_at(answer, "glitch_count"), 1, 0);
    assert_string_equal(text_at(answer, "glitches.0.kind"), "swap");
    assert_near(number_at(answer, "glitches.0.at_s"), 4, 1e-4);
}

static void no_limit_lets_unchecked_or_missing_sound_pass(void **state)
{
    (void)state;
    static const fault faults[] = {{GLITCH_DROPOUT, 20000, SPOILT_RATE, false},
                                   {GLITCH_FAULT, 20000, SPOILT_RATE, false}};
    for (size_t i = 0; i < 2; i++) {
        thock_signal sound = make_material(STRINGS, 0.8, 1);
        const char *reference = save("whole.wav", sound, SPOILT_RATE);
        spoil(&sound, faults[i]);
        const char *spoilt = save("spoilt.wav", sound, SPOILT_RATE);
        json_t *answer =
            ASK_THOCK(3, "glitch", spoilt, "--reference", reference, "--max-glitches", "9");
        assert_string_equal(text_at(answer, "error.code"), "not_measured");
        assert_string_equal(text_at(answer, "warnings.0.code"), i ? "unmatched" : "cut_short");
        ASK_THOCK(0, "glitch", spoilt, "--reference", reference);
        thock_signal_free(&sound);
    }
}

static void with_no_reference_a_long_silence_does_not_pass(void **state)
{
    (void)state;
    static const fault silences[] = {{GLITCH_DROPOUT, SPOILT_RATE, SPOILT_RATE, false},
                                     {GLITCH_DROPOUT, SPOILT_RATE, 2 * SPOILT_RATE, false}};
    for (size_t i = 0; i < 2; i++) {
        thock_signal sound = make_material(STRINGS, 3, 1);
        ASK_THOCK(0, "glitch", save("whole.wav", sound, SPOILT_RATE), "--max-glitches", "0");
        spoil(&sound, silences[i]);
        const char *path = save("rests.wav", sound, SPOILT_RATE);
        json_t *answer = ASK_THOCK(3, "glitch", path, "--max-glitches", "0");
        assert_string_equal(text_at(answer, "warnings.0.code"), "silent");
        assert_near(number_at(answer, "checked.0.checked"), 2 - (double)i, 0.02);
        assert_null(json_at(ASK_THOCK(0, "glitch", path), "warnings.0"));
        thock_signal_free(&sound);
    }
}

static void bad_files_end_in_a_message(void **state)
{
    (void)state;
    const char *junk = scratch_write_text("junk.wav", "not a sound");
    ASK_THOCK(1, "glitch", junk);
    ASK_THOCK(1, "glitch", scratch_path(""));
    assert_contains(text_at(ASK_THOCK(1, "glitch", save_tone_with_a_dropout(), "--reference", junk),
                            "error.message"),
                    "junk.wav");
    float samples[3] = {0};
    json_t *answer =
        ASK_THOCK(3, "glitch", save("silent.wav", (thock_signal){samples, 0, 3}, SPOILT_RATE));
    assert_string_equal(text_at(answer, "error.code"), "no_signal");
    samples[1] = 0.5F;
    ASK_THOCK(0, "glitch", save("short.wav", (thock_signal){samples, 0, 3}, SPOILT_RATE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_measures_and_draws_the_glitch),
        cmocka_unit_test(text_lists_it_and_the_gate_counts_it),
        cmocka_unit_test(the_reference_may_have_another_rate),
        cmocka_unit_test(left_and_right_trade_places_at_4_s),
        cmocka_unit_test(no_limit_lets_unchecked_or_missing_sound_pass),
        cmocka_unit_test(with_no_reference_a_long_silence_does_not_pass),
        cmocka_unit_test(bad_files_end_in_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

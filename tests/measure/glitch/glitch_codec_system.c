/* Sound that went through the real ffmpeg's encoders and containers. */
#include "calib/support/array.h"
#include "measure/source/sound_file.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/spoilt.h"
#include "tests/support/test.h"

#define FFMPEG(...) assert_int_equal(RUN("ffmpeg", "-y", __VA_ARGS__).exit_code, 0)

/* Releases `sound`. */
static const char *save(const char *name, thock_signal sound)
{
    const char *path = scratch_path(name);
    assert_int_equal(sound_write(path, sound.samples, sound.count, 1, SPOILT_RATE, NULL), THOCK_OK);
    thock_signal_free(&sound);
    return path;
}

static thock_signal held_voice(void)
{
    thock_signal sound = make_tone(0, 4);
    thock_random random = {1};
    double phase = 0;
    for (size_t i = 0; i < sound.count; i++) {
        double at_s = (double)i / SPOILT_RATE, sum = 0;
        phase += 2 * THOCK_PI * 440 * pow(2, floor(at_s) / 6) * (1 + 0.03 * sin(36 * at_s)) /
                 SPOILT_RATE;
        for (int k = 1; k <= 8; k++)
            sum += sin(k * phase) / (k * k);
        sound.samples[i] =
            (float)(0.1 * sum * (1 + 0.3 * sin(4.4 * at_s)) + 2e-4 * thock_random_normal(&random));
    }
    return sound;
}

static void a_held_voice_or_a_tone_that_is_only_encoded_has_no_glitch(void **state)
{
    (void)state;
    static const char *const names[] = {"copy.m4a", "copy.ogg", "copy.mp2"};
    const char *voice = save("voice.wav", held_voice()),
               *tone = save("tone.wav", make_tone(1000, 4));
    for (size_t i = 0; i < THOCK_COUNT(names); i++) {
        const char *copy = scratch_path(names[i]);
        FFMPEG("-i", voice, "-b:a", "96k", copy);
        assert_near(number_at(ASK_THOCK(0, "glitch", copy, "--reference", voice), "glitch_count"),
                    0, 0);
        FFMPEG("-i", tone, "-ac", "2", "-ar", "44100", "-b:a", "192k", copy);
        json_t *answer = ASK_THOCK(0, "glitch", copy, "--max-glitches", "0");
        assert_string_equal(text_at(answer, "mode"), "tone");
    }
}

/* Vorbis spreads noise around a tone's start and around each break. */
static void a_tone_after_vorbis_has_its_own_faults_and_no_more(void **state)
{
    (void)state;
    static const double pitches_hz[] = {100, 440, 1000, 3000, 5000};
    const char *encoded = scratch_path("tone.ogg"), *decoded = scratch_path("decoded.wav");
    for (size_t i = 0; i < 2 * THOCK_COUNT(pitches_hz); i++) {
        thock_signal played = make_tone(pitches_hz[i / 2], 3);
        if (i % 2)
            spoil(&played, (fault){GLITCH_DROPOUT, 70000, 512, false});
        FFMPEG("-i", save("played.wav", played), encoded);
        FFMPEG("-i", encoded, decoded);
        const char *const copies[] = {encoded, decoded};
        for (size_t k = 0; k < THOCK_COUNT(copies); k++) {
            json_t *answer = ASK_THOCK(0, "glitch", copies[k]);
            assert_near(number_at(answer, "glitch_count"), (double)(i % 2), 0);
            if (i % 2)
                assert_near(number_at(answer, "glitches.0.at_s") * SPOILT_RATE, 70000, 48);
        }
    }
}

static void a_skip_is_found_after_a_codec_and_what_was_not_sought_is_named(void **state)
{
    (void)state;
    thock_signal played = make_material(STRINGS, 3, 1);
    spoil(&played, (fault){GLITCH_SKIP, 2 * SPOILT_RATE, 256, false});
    const char *copy = scratch_path("skips.ogg");
    FFMPEG("-i", save("skips.wav", played), copy);
    json_t *answer =
        ASK_THOCK(4, "glitch", copy, "--reference", save("whole.wav", make_material(STRINGS, 3, 1)),
                  "--max-glitches", "0");
    assert_string_equal(text_at(answer, "verdict"), "1 skip in 3.0 s.");
    assert_near(number_at(answer, "glitches.0.frames"), 256, 0);
    assert_string_equal(text_at(answer, "not_sought.2"), "zipper");
}

static void a_dropout_that_a_codec_has_blurred_does_not_pass(void **state)
{
    (void)state;
    static const char *const names[] = {"cut.m4a", "cut.ogg", "cut.mp3"};
    for (size_t i = 0; i < 2 * THOCK_COUNT(names); i++) {
        thock_signal played = make_material(STRINGS, 2, i);
        int64_t at = loud_place(played, &(thock_random){i});
        spoil(&played, (fault){GLITCH_DROPOUT, at, i % 2 ? 2048 : 9600, false});
        const char *copy = scratch_path(names[i / 2]);
        FFMPEG("-i", save("cut.wav", played), copy);
        assert_in_range(RUN_THOCK("glitch", copy, "--max-glitches", "0").exit_code, 3, 4);
    }
}

static void timestamps_that_jump_by_200_ms_are_a_dropout(void **state)
{
    (void)state;
    const char *whole = save("whole.wav", make_material(STRINGS, 3, 1)),
               *holed = scratch_path("hole.mkv");
    FFMPEG("-i", whole, "-af",
           "asetnsamples=4800,asetpts=PTS+gte(T\\,1.5)*0.2/TB+gte(T\\,2.2)*0.6/TB", "-c:a",
           "pcm_s16le", holed);
    json_t *answers[] = {ASK_THOCK(4, "glitch", holed, "--reference", whole, "--max-glitches", "0"),
                         ASK_THOCK(4, "glitch", holed, "--max-glitches", "0")};
    for (size_t i = 0; i < 2; i++) {
        assert_near(number_at(answers[i], "glitch_count"), 2, 0);
        assert_near(number_at(answers[i], "glitches.1.ms"), 600, 2);
        assert_string_equal(text_at(answers[i], "glitches.0.kind"), "dropout");
        assert_near(number_at(answers[i], "glitches.0.at_s"), 1.5, 0.002);
        assert_near(number_at(answers[i], "glitches.0.ms"), 200, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_voice_or_a_tone_that_is_only_encoded_has_no_glitch),
        cmocka_unit_test(a_tone_after_vorbis_has_its_own_faults_and_no_more),
        cmocka_unit_test(a_skip_is_found_after_a_codec_and_what_was_not_sought_is_named),
        cmocka_unit_test(a_dropout_that_a_codec_has_blurred_does_not_pass),
        cmocka_unit_test(timestamps_that_jump_by_200_ms_are_a_dropout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

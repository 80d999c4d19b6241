/* Where the plays of a reference start, end and meet. */
#include "calib/support/array.h"
#include "tests/support/notices.h"
#include "tests/support/spoilt.h"
#include "tests/support/test.h"

static const capture_path digital = {.noise_rms = 1e-5};

static void every_play_of_an_asset_is_checked(void **state)
{
    (void)state;
    static const int64_t starts[] = {0, 9600, 40000}; /* the second follows as in a loop */
    thock_signal asset = make_material(STRINGS, 0.2, 4),
                 played = thock_signal_new((thock_span){0, 60000});
    for (size_t i = 0; i < THOCK_COUNT(starts); i++)
        thock_signal_add(played, thock_signal_shifted(asset, starts[i]), 1 - 0.2 * (double)i);
    fault made = {GLITCH_DROPOUT, 45000, 256, false};
    spoil(&played, made);
    glitch_result result = compare_capture(played, asset, digital, NULL);
    assert_int_equal(result.reference_plays, 3);
    expect_only(result, made, digital, "three plays");
    thock_signal_free(&asset);
}

static void a_recording_may_start_late_and_stop_early(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, 3, 5);
    thock_signal played = thock_signal_copy(sound, (thock_span){60000, 110000});
    played.first = 0;
    fault made = {GLITCH_POP, 30000, 1, false};
    spoil(&played, made);
    thock_notices notices = {0};
    expect_only(compare_capture(played, sound, digital, &notices), made, digital, "an excerpt");
    assert_true(noticed(&notices, "cut_short"));
    thock_signal_free(&sound);
}

static void sound_that_dies_or_is_cut_off_is_not_whole(void **state)
{
    (void)state;
    enum { AT = 30000 };
    thock_signal sound = make_material(STRINGS, 1, 7), played = copy_of(sound);
    spoil(&played, (fault){GLITCH_DROPOUT, AT, SPOILT_RATE, false});
    thock_notices notices = {0};
    glitch_result result = compare_capture(played, sound, digital, &notices);
    assert_near(result.stopped_s * SPOILT_RATE, SPOILT_LEAD_FRAMES + AT, 1);
    assert_int_equal(glitch_gate(&result, &notices), THOCK_NOT_MEASURED);
    expect_none(result, "a sound that dies");

    notices = (thock_notices){0};
    result = find_glitches(thock_signal_view(sound, (thock_span){0, AT}), &sound, &notices);
    assert_true(thock_has_notice(&notices, NOTICE_EXCERPT) &&
                !thock_has_notice(&notices, NOTICE_SOUND_STOPS));
    assert_near(result.stopped_s * SPOILT_RATE, AT, 1);
    expect_none(result, "a recording that ends early");
    result = find_glitches(sound, &sound, NULL);
    assert_int_equal(glitch_gate(&result, &(thock_notices){0}), THOCK_OK);
    expect_none(result, "the sound itself");
    thock_signal_free(&sound);
}

static void silence_in_place_of_the_opening_is_not_whole(void **state)
{
    (void)state;
    enum { UNTIL = 30000 };
    thock_signal sound = make_material(STRINGS, 1, 7), played = copy_of(sound);
    thock_signal_fill(thock_signal_view(played, (thock_span){0, UNTIL}), (thock_signal){0});
    thock_notices notices = {0};
    glitch_result result = compare_capture(played, sound, digital, &notices);
    assert_near(result.started_s * SPOILT_RATE, SPOILT_LEAD_FRAMES + UNTIL, 2);
    assert_true(noticed(&notices, "late_start"));
    assert_int_equal(glitch_gate(&result, &notices), THOCK_NOT_MEASURED);
    expect_none(result, "an output that wakes late");

    played = thock_signal_new((thock_span){0, (int64_t)sound.count + UNTIL});
    thock_signal_fill(played, thock_signal_shifted(sound, UNTIL));
    result = compare_capture(played, sound, digital, NULL);
    assert_int_equal(glitch_gate(&result, &(thock_notices){0}), THOCK_OK);
    expect_none(result, "a whole play after a wait");
    thock_signal_free(&sound);
}

static void a_loop_that_is_joined_at_a_bar_much_like_its_first_passes(void **state)
{
    (void)state;
    enum { BAR = 3 * SPOILT_RATE };
    thock_signal bar = make_material(STRINGS, 3, 1), melody = make_material(STRINGS, 3, 2),
                 sound = thock_signal_new((thock_span){0, 2 * BAR}),
                 played = thock_signal_new((thock_span){0, 4 * BAR});
    thock_signal_add(sound, bar, 1);
    thock_signal_add(sound, thock_signal_shifted(bar, BAR), 1);
    thock_signal_add(sound, thock_signal_shifted(melody, BAR), 0.3F);
    for (size_t i = 0; i < played.count; i++)
        played.samples[i] = sound.samples[(i + BAR) % sound.count];
    thock_notices notices = {0};
    glitch_result result = find_glitches(played, &sound, &notices);
    assert_near(result.reference_at_s, -3, 1e-4);
    assert_int_equal(glitch_gate(&result, &notices), THOCK_OK);
    expect_none(result, "a loop, from its middle");
    thock_signal_free(&bar);
    thock_signal_free(&melody);
    thock_signal_free(&sound);
    thock_signal_free(&played);
}

static void an_excerpt_of_reused_samples_has_no_skips(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 3; seed++) {
        thock_signal sound = make_material(DRUMS, 3, seed);
        thock_signal played = thock_signal_copy(sound, (thock_span){91000, 3 * SPOILT_RATE});
        played.first = 0;
        expect_none(compare_capture(played, sound, digital, NULL), "drums");
        thock_signal_free(&sound);
    }
}

static void a_loop_must_join_itself(void **state)
{
    (void)state;
    enum { LENGTH = 9 * SPOILT_RATE / 2 };
    static const struct {
        int64_t cut_end, gap, cut_start;
        glitch_kind kind;
    } cases[] = {{0, 1, 0, GLITCH_DROPOUT},     {0, 1440, 0, GLITCH_DROPOUT},
                 {0, 14400, 0, GLITCH_DROPOUT}, {1, 0, 0, GLITCH_SKIP},
                 {1024, 0, 0, GLITCH_SKIP},     {0, 0, 512, GLITCH_SKIP},
                 {0, 0, 12000, GLITCH_SKIP}};
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        thock_signal sound = make_material(STRINGS, 4.5, i),
                     played = thock_signal_new((thock_span){0, 2 * LENGTH + 14400});
        int64_t end = LENGTH - cases[i].cut_end;
        thock_signal_add(played, thock_signal_view(sound, (thock_span){0, end}), 1);
        thock_signal second = thock_signal_view(sound, (thock_span){cases[i].cut_start, LENGTH});
        thock_signal_add(played,
                         thock_signal_shifted(second, end + cases[i].gap - cases[i].cut_start), 1);
        fault made = {cases[i].kind, end, cases[i].cut_end + cases[i].gap + cases[i].cut_start,
                      false};
        expect_only(compare_capture(played, sound, digital, NULL), made, digital, "a loop");
        thock_signal_free(&sound);
    }
}

static void an_effect_may_be_played_again_at_any_time(void **state)
{
    (void)state;
    static const struct {
        double seconds, decay_s;
    } effects[] = {{0.6, 0.2}, {1.5, 0.45}, {0.1, 0.03}};
    static const int64_t pauses[] = {2000, 20000, 3000, 40000};
    for (size_t row = 0; row < THOCK_COUNT(effects); row++) {
        thock_signal effect = make_material(STRINGS, effects[row].seconds, row),
                     played = thock_signal_new((thock_span){0, 8 * SPOILT_RATE});
        for (size_t i = 0; i < effect.count; i++)
            effect.samples[i] *= (float)exp(-(double)i / SPOILT_RATE / effects[row].decay_s);
        for (int64_t i = 0, at = 0; i < 4; at += (int64_t)effect.count + pauses[i++])
            thock_signal_add(played, thock_signal_shifted(effect, at), 1);
        glitch_result result = compare_capture(played, effect, digital, NULL);
        assert_int_equal(glitch_gate(&result, &(thock_notices){0}), THOCK_OK);
        expect_none(result, "an effect");
        thock_signal_free(&effect);
    }
}

static void an_effect_that_overlaps_itself_or_is_cut_off_is_no_glitch(void **state)
{
    (void)state;
    static const struct {
        int64_t first_frames, second_at;
        thock_status outcome;
    } cases[] = {{48000, 6000, THOCK_OK},
                 {48000, 16000, THOCK_NOT_MEASURED},
                 {12000, 60000, THOCK_NOT_MEASURED}};
    thock_signal effect = make_material(STRINGS, 1, 3);
    for (size_t i = 0; i < effect.count; i++)
        effect.samples[i] *= (float)exp(-(double)i / 18000);
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_signal played = thock_signal_new((thock_span){0, 4 * SPOILT_RATE});
        thock_signal_add(played,
                         thock_signal_view(effect, (thock_span){0, cases[row].first_frames}), 1);
        thock_signal_add(played, thock_signal_shifted(effect, cases[row].second_at), 1);
        thock_signal_add(played, thock_signal_shifted(effect, 120000), 1);
        thock_notices notices = {0};
        glitch_result result = compare_capture(played, effect, digital, &notices);
        require(glitch_gate(&result, &notices) == cases[row].outcome, "row %zu", row);
        expect_none(result, "an effect");
    }
    thock_signal_free(&effect);
}

static void a_wait_after_a_phrase_that_ends_quietly_is_not_checked(void **state)
{
    (void)state;
    enum { LENGTH = SPOILT_RATE, WAIT = 1440 };
    thock_signal phrase = make_material(STRINGS, 1, 2),
                 played = thock_signal_new((thock_span){0, 2 * LENGTH + WAIT});
    for (size_t i = 0; i < phrase.count; i++)
        phrase.samples[i] *= (float)clamp((double)(LENGTH - i) / 4000, 0.1, 1);
    thock_signal_add(played, phrase, 1);
    thock_signal_add(played, thock_signal_shifted(phrase, LENGTH + WAIT), 1);
    glitch_result result = compare_capture(played, phrase, digital, NULL);
    assert_near(result.unmatched_s * SPOILT_RATE, WAIT, 4);
    assert_int_equal(glitch_gate(&result, &(thock_notices){0}), THOCK_NOT_MEASURED);
    expect_none(result, "a phrase, twice");
    thock_signal_free(&phrase);
}

static void what_was_not_heard_does_not_pass(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, 3, 7), played = copy_of(sound);
    thock_signal tail = thock_signal_view(sound, (thock_span){2 * SPOILT_RATE, 3 * SPOILT_RATE});
    thock_notices notices = {0};
    glitch_result result = find_glitches(thock_signal_shifted(tail, -tail.first), &sound, &notices);
    assert_near(glitch_evidence(&result).parts[0].asked, 3, 0.01);
    assert_near(glitch_evidence(&result).parts[0].checked, 1, 0.01);
    assert_true(noticed(&notices, "cut_short"));
    expect_none(result, "the last second");

    for (size_t i = 0; i < played.count; i++)
        played.samples[i] *= (float)clamp(4 * (fabs((double)i / SPOILT_RATE - 1.5) - 0.5), 0, 1);
    result = compare_capture(played, sound, digital, NULL);
    checked_part part = glitch_evidence(&result).parts[0];
    assert_near(part.asked - part.checked, 1, 0.15);
    assert_near(part.gaps[0].from_s, 1 + (double)SPOILT_LEAD_FRAMES / SPOILT_RATE, 0.08);
    expect_none(result, "a second faded out");
    thock_signal_free(&sound);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_play_of_an_asset_is_checked),
        cmocka_unit_test(a_recording_may_start_late_and_stop_early),
        cmocka_unit_test(sound_that_dies_or_is_cut_off_is_not_whole),
        cmocka_unit_test(silence_in_place_of_the_opening_is_not_whole),
        cmocka_unit_test(a_loop_that_is_joined_at_a_bar_much_like_its_first_passes),
        cmocka_unit_test(an_excerpt_of_reused_samples_has_no_skips),
        cmocka_unit_test(a_loop_must_join_itself),
        cmocka_unit_test(an_effect_may_be_played_again_at_any_time),
        cmocka_unit_test(an_effect_that_overlaps_itself_or_is_cut_off_is_no_glitch),
        cmocka_unit_test(a_wait_after_a_phrase_that_ends_quietly_is_not_checked),
        cmocka_unit_test(what_was_not_heard_does_not_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

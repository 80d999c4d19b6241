/* Two channels, against a reference. */
#include "calib/support/array.h"
#include "tests/support/spoilt.h"
#include "tests/support/test.h"

static glitch_result compare_with(thock_signal heard[2], glitch_audio reference)
{
    glitch_audio recording = audio_of(heard, 2);
    glitch_result result;
    assert_int_equal(
        glitch_find(&recording, &(glitch_config){.reference = &reference}, &result, NULL, NULL),
        THOCK_OK);
    return result;
}

static glitch_result compare_stereo(thock_signal heard[2], thock_signal sounds[2])
{
    return compare_with(heard, audio_of(sounds, 2));
}

/* From `at` on, each channel of the recording holds that channel of the reference, or none. */
static glitch_result reroute(thock_signal sounds[2], int64_t at, int left, int right)
{
    thock_signal heard[2];
    for (int channel = 0; channel < 2; channel++) {
        int from = channel ? right : left;
        heard[channel] = copy_of(sounds[channel]);
        thock_signal_fill(thock_signal_view(heard[channel], (thock_span){at, INT32_MAX}),
                          from < 0 ? (thock_signal){0} : sounds[from]);
    }
    glitch_result result = compare_stereo(heard, sounds);
    thock_signal_free(&heard[0]);
    thock_signal_free(&heard[1]);
    return result;
}

static void a_channel_that_comes_in_late_or_leaves_early_is_lost(void **state)
{
    (void)state;
    enum { AT = 20000 };
    thock_signal sounds[] = {make_material(STRINGS, 0.8, 1), make_material(STRINGS, 0.8, 2)};
    thock_signal heard[] = {sounds[0], copy_of(sounds[1])};
    thock_signal_fill(thock_signal_view(heard[1], (thock_span){0, AT}), (thock_signal){0});
    glitch_result result = compare_stereo(heard, sounds);
    assert_int_equal(result.log.count, 1);
    assert_int_equal(result.log.items[0].kind, GLITCH_LOST_CHANNEL);
    assert_int_equal(result.log.items[0].channels, 2);
    assert_near(result.log.items[0].frames, AT, 2);
    glitch_result_free(&result);

    result = reroute(sounds, AT, 0, -1);
    assert_int_equal(result.log.kind_counts[GLITCH_LOST_CHANNEL], 1);
    glitch_result_free(&result);
    thock_signal_free(&heard[1]);
    thock_signal_free(&sounds[0]);
    thock_signal_free(&sounds[1]);
}

static void a_channel_that_is_lost_or_swapped_is_named(void **state)
{
    (void)state;
    static const struct {
        int64_t at;
        int left, right;
        glitch_kind kind;
        uint32_t channels;
    } cases[] = {
        {20000, 0, -1, GLITCH_LOST_CHANNEL, 2}, {0, -1, 1, GLITCH_LOST_CHANNEL, 1},
        {20000, 1, 0, GLITCH_SWAP, 3},          {0, 1, 0, GLITCH_SWAP, 3},
        {20000, 0, 0, GLITCH_SWAP, 2},
    };
    thock_signal sounds[] = {make_material(STRINGS, 0.8, 1), make_material(STRINGS, 0.8, 2)};
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        glitch_result result = reroute(sounds, cases[i].at, cases[i].left, cases[i].right);
        assert_int_equal(result.log.count, 1);
        assert_int_equal(result.log.items[0].kind, cases[i].kind);
        assert_int_equal(result.log.items[0].channels, cases[i].channels);
        assert_near(result.log.items[0].span.first, (double)cases[i].at, 2);
        glitch_result_free(&result);
    }
    thock_signal_free(&sounds[0]);
    thock_signal_free(&sounds[1]);
}

static void a_swap_is_found_where_one_side_echoes_the_other(void **state)
{
    (void)state;
    thock_signal sounds[] = {make_material(STRINGS, 1.5, 1), make_material(STRINGS, 1.5, 2)};
    for (int64_t i = 0; i < (int64_t)sounds[1].count; i++)
        sounds[1].samples[i] = 0.5F * sounds[1].samples[i] + thock_signal_at(sounds[0], i - 600);
    glitch_result result = reroute(sounds, 0, 1, 0);
    require(result.log.count == 1 && result.log.kind_counts[GLITCH_SWAP], "%s",
            glitch_verdict(&result).text);
    glitch_result_free(&result);
    thock_signal_free(&sounds[0]);
    thock_signal_free(&sounds[1]);
}

static void channels_that_do_not_agree_are_named(void **state)
{
    (void)state;
    static const struct {
        double left[2], right[2]; /* each side's share of the reference's two */
        int64_t right_late;
        glitch_kind kind;
        uint32_t channels;
    } cases[] = {
        {{1, 0}, {0, -1}, 0, GLITCH_INVERTED_CHANNEL, 2},
        {{-1, 0}, {0, 1}, 0, GLITCH_INVERTED_CHANNEL, 1},
        {{1, 0}, {0, 1}, 1, GLITCH_LATE_CHANNEL, 2},
        {{1, 0}, {0, 1}, 960, GLITCH_LATE_CHANNEL, 2},
        {{0.5, 0.5}, {0.5, 0.5}, 0, GLITCH_MONO, 3},
        {{1, 0}, {0, 0.03}, 0, GLITCH_LOST_CHANNEL, 2},
        {{0.03, 0}, {0, 1}, 0, GLITCH_LOST_CHANNEL, 1},
    };
    for (size_t i = 0; i < 2 * THOCK_COUNT(cases); i++) {
        size_t row = i / 2;
        thock_signal sounds[] = {make_material(STRINGS, 1, 1), make_material(STRINGS, 1, 2)},
                     heard[2];
        if (i % 2) { /* a narrow sound */
            thock_signal_add(sounds[1], sounds[1], -0.85);
            thock_signal_add(sounds[1], sounds[0], 1);
        }
        for (int side = 0; side < 2; side++) {
            heard[side] = thock_signal_new((thock_span){0, SPOILT_RATE + 960});
            for (int from = 0; from < 2; from++)
                thock_signal_add(heard[side],
                                 thock_signal_shifted(sounds[from], side * cases[row].right_late),
                                 (side ? cases[row].right : cases[row].left)[from]);
        }
        glitch_result result = compare_stereo(heard, sounds);
        const glitch *found = result.log.items;
        require(result.log.count == 1 && found->kind == cases[row].kind &&
                    found->channels == cases[row].channels &&
                    (!cases[row].right_late || found->frames == cases[row].right_late),
                "case %zu: %s", i, glitch_verdict(&result).text);
        glitch_result_free(&result);
        for (int side = 0; side < 2; side++) {
            thock_signal_free(&heard[side]);
            thock_signal_free(&sounds[side]);
        }
    }
}

static void a_channels_fault_lasts_from_its_break_to_the_end_of_the_sound(void **state)
{
    (void)state;
    enum { AT = 30000, LENGTH = 2 * SPOILT_RATE };
    static const struct {
        int from; /* the reference's channel that the second one takes from AT on */
        double gain;
        glitch_kind kind;
    } cases[] = {
        {1, 0, GLITCH_LOST_CHANNEL}, {1, -1, GLITCH_INVERTED_CHANNEL}, {0, 1, GLITCH_SWAP}};
    thock_signal sounds[] = {make_material(STRINGS, 2, 1), make_material(STRINGS, 2, 2)};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        const thock_span whole = {0, LENGTH + 20000}, rest = {AT, LENGTH};
        thock_signal heard[] = {thock_signal_copy(sounds[0], whole),
                                thock_signal_copy(sounds[1], whole)};
        thock_signal_fill(thock_signal_view(heard[1], rest), (thock_signal){0});
        thock_signal_add(heard[1], thock_signal_view(sounds[cases[row].from], rest),
                         cases[row].gain);
        glitch_result result = compare_stereo(heard, sounds);
        const glitch *found = &result.log.items[result.log.count - 1];
        assert_int_equal(found->kind, cases[row].kind);
        assert_near(found->span.first, AT, 4);
        assert_near(found->frames, LENGTH - AT, 64);
        glitch_result_free(&result);
        thock_signal_free(&heard[0]);
        thock_signal_free(&heard[1]);
    }
    thock_signal_free(&sounds[0]);
    thock_signal_free(&sounds[1]);
}

static void a_channels_fault_in_one_play_of_three_is_named(void **state)
{
    (void)state;
    enum { LENGTH = SPOILT_RATE, APART = LENGTH + 24000 };
    static const struct {
        double own, other; /* the second play's share of each side */
        double right_gain;
        int64_t right_late;
        glitch_kind kind;
    } cases[] = {{1, 0, -1, 0, GLITCH_INVERTED_CHANNEL},
                 {1, 0, 1, 256, GLITCH_LATE_CHANNEL},
                 {0.5, 0.5, 1, 0, GLITCH_MONO}};
    thock_signal sounds[] = {make_material(STRINGS, 1, 1), make_material(STRINGS, 1, 2)};
    for (size_t i = 0; i < 2 * LENGTH; i++)
        sounds[i % 2].samples[i / 2] *= (float)exp(-(double)i / 30000);
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_signal heard[2];
        for (int side = 0; side < 2; side++) {
            double gain = side ? cases[row].right_gain : 1;
            int64_t at = APART + side * cases[row].right_late;
            heard[side] = thock_signal_copy(sounds[side], (thock_span){0, 3 * APART});
            thock_signal_add(heard[side], thock_signal_shifted(sounds[side], 2 * APART), 1);
            thock_signal_add(heard[side], thock_signal_shifted(sounds[side], at),
                             gain * cases[row].own);
            thock_signal_add(heard[side], thock_signal_shifted(sounds[!side], at),
                             cases[row].other);
        }
        glitch_result result = compare_stereo(heard, sounds);
        require(result.log.count == 1 && result.log.kind_counts[cases[row].kind], "row %zu: %s",
                row, glitch_verdict(&result).text);
        assert_near(result.log.items[0].span.first, (double)(APART + cases[row].right_late), 4);
        glitch_result_free(&result);
        thock_signal_free(&heard[0]);
        thock_signal_free(&heard[1]);
    }
    thock_signal_free(&sounds[0]);
    thock_signal_free(&sounds[1]);
}

static void panning_loses_no_channel_in_a_faint_opening(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, 2, 1);
    thock_signal opening = thock_signal_view(sound, (thock_span){0, 48000});
    thock_signal_add(opening, opening, 0.025 / thock_signal_peak(opening) - 1);
    thock_signal heard[] = {copy_of(sound), copy_of(sound)};
    thock_signal_add(heard[0], sound, -0.8);
    expect_none(compare_with(heard, audio_of(&sound, 1)), "a panned sound");
    thock_signal_free(&heard[0]);
    thock_signal_free(&heard[1]);
    thock_signal_free(&sound);
}

static void a_skip_to_a_bar_that_is_like_another_makes_no_channel_late(void **state)
{
    (void)state;
    enum { BAR = SPOILT_RATE, AT = BAR / 2, LOST = 2 * BAR };
    for (uint64_t seed = 0; seed < 3; seed++) {
        thock_signal sounds[2], heard[2], bar = make_material(STRINGS, 1, seed);
        for (int channel = 0; channel < 2; channel++) {
            sounds[channel] = make_material(STRINGS, 5, 10 + 2 * seed + (uint64_t)channel);
            for (size_t i = 0; channel == 0 && i < sounds[0].count; i++)
                sounds[0].samples[i] = 0.35F * sounds[0].samples[i] + bar.samples[i % BAR];
            heard[channel] = copy_of(sounds[channel]);
            spoil(&heard[channel], (fault){GLITCH_SKIP, AT, LOST + 20000, false});
        }
        glitch_result result = compare_stereo(heard, sounds);
        require(result.log.count && !result.log.kind_counts[GLITCH_LATE_CHANNEL], "seed %d: %s",
                (int)seed, glitch_verdict(&result).text);
        glitch_result_free(&result);
        for (int channel = 0; channel < 2; channel++) {
            thock_signal_free(&sounds[channel]);
            thock_signal_free(&heard[channel]);
        }
        thock_signal_free(&bar);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skip_to_a_bar_that_is_like_another_makes_no_channel_late),
        cmocka_unit_test(a_channel_that_comes_in_late_or_leaves_early_is_lost),
        cmocka_unit_test(a_channel_that_is_lost_or_swapped_is_named),
        cmocka_unit_test(a_channels_fault_in_one_play_of_three_is_named),
        cmocka_unit_test(panning_loses_no_channel_in_a_faint_opening),
        cmocka_unit_test(a_swap_is_found_where_one_side_echoes_the_other),
        cmocka_unit_test(channels_that_do_not_agree_are_named),
        cmocka_unit_test(a_channels_fault_lasts_from_its_break_to_the_end_of_the_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

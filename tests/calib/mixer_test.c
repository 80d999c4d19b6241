#include "calib/support/random.h"
#include "tests/support/test.h"

#include <thock/mixer.h>

enum { RATE = 48000, BLOCK = 256, TAKE_FRAMES = 8192 };

static const float STEPS[] = {0.5F, 0.25F, 0.125F};
static const thock_sound SHORT_SOUND = {STEPS, 3, 0};

static thock_mixer *mixer_with(thock_mixer_config config)
{
    thock_mixer *mixer;
    require(thock_mixer_create(&config, &mixer) == THOCK_OK, "no mixer");
    return mixer;
}

static thock_receipt next_receipt(thock_mixer *mixer)
{
    thock_receipt receipt;
    require(thock_mixer_take_receipt(mixer, &receipt), "no receipt");
    return receipt;
}

static void a_sound_starts_on_its_sample_whatever_the_blocks(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        thock_random random = {seed};
        thock_mixer *mixer = mixer_with((thock_mixer_config){0});
        size_t truth = thock_random_below(&random, TAKE_FRAMES - 3);
        uint64_t voice;
        assert_int_equal(thock_mixer_play(mixer, &SHORT_SOUND, (int64_t)truth, &voice), THOCK_OK);

        static float take[TAKE_FRAMES];
        for (size_t done = 0, frames; done < TAKE_FRAMES; done += frames) {
            frames = min_size(1 + thock_random_below(&random, 700), TAKE_FRAMES - done);
            thock_mixer_render(mixer, take + done, frames, ns_from_s(7 + (double)done / RATE));
        }
        for (size_t i = 0; i < TAKE_FRAMES; i++)
            assert_near(take[i], i >= truth && i < truth + 3 ? STEPS[i - truth] : 0, 0);
        thock_receipt receipt = next_receipt(mixer);
        assert_int_equal(receipt.voice, voice);
        assert_int_equal(receipt.outcome, THOCK_VOICE_STARTED);
        assert_int_equal(receipt.frame, truth);
        assert_near(receipt.handed_ns, 1e9 * (7 + (double)truth / RATE), 2);
        thock_mixer_destroy(mixer);
    }
}

static void play_waits_for_the_next_block_and_a_missed_frame_is_late(void **state)
{
    (void)state;
    thock_mixer *mixer = mixer_with((thock_mixer_config){0});
    float block[BLOCK];
    thock_mixer_render(mixer, block, BLOCK, 0);
    thock_mixer_play(mixer, &SHORT_SOUND, THOCK_NEXT_BLOCK, NULL);
    thock_mixer_play(mixer, &SHORT_SOUND, 10, NULL);
    thock_mixer_render(mixer, block, BLOCK, 5000);

    assert_near(block[0], 2 * STEPS[0], 0);
    thock_receipt played = next_receipt(mixer), missed = next_receipt(mixer);
    assert_int_equal(played.outcome, THOCK_VOICE_STARTED);
    assert_int_equal(played.handed_ns, 5000);
    assert_int_equal(missed.outcome, THOCK_VOICE_STARTED_LATE);
    assert_int_equal(missed.frame, BLOCK);
    assert_int_equal(thock_mixer_get_counts(mixer).late, 1);
    thock_mixer_destroy(mixer);
}

static void a_full_pool_is_counted_and_reported(void **state)
{
    (void)state;
    thock_mixer *mixer = mixer_with((thock_mixer_config){.voices = 2});
    for (int i = 0; i < 3; i++)
        thock_mixer_play(mixer, &SHORT_SOUND, THOCK_NEXT_BLOCK, NULL);
    float block[BLOCK];
    thock_mixer_render(mixer, block, BLOCK, 0);

    thock_receipt refused = next_receipt(mixer);
    assert_int_equal(refused.voice, 3);
    assert_int_equal(refused.outcome, THOCK_VOICE_POOL_FULL);
    assert_int_equal(thock_mixer_get_counts(mixer).pool_full, 1);
    assert_int_equal(thock_mixer_get_counts(mixer).started, 2);
    thock_mixer_destroy(mixer);
}

static void a_pause_cancels_what_waits_and_lets_a_tail_finish(void **state)
{
    (void)state;
    thock_mixer *mixer = mixer_with((thock_mixer_config){0});
    float block[BLOCK];
    thock_mixer_play(mixer, &SHORT_SOUND, BLOCK - 1, NULL);
    thock_mixer_play(mixer, &SHORT_SOUND, BLOCK + 100, NULL);
    thock_mixer_render(mixer, block, BLOCK, 0);
    thock_mixer_set_paused(mixer, true);
    assert_int_equal(thock_mixer_play(mixer, &SHORT_SOUND, 0, NULL), THOCK_NOT_READY);
    thock_mixer_render(mixer, block, BLOCK, 0);

    assert_near(block[1], STEPS[2], 0);
    assert_near(block[100], 0, 0);
    assert_int_equal(next_receipt(mixer).outcome, THOCK_VOICE_STARTED);
    assert_int_equal(next_receipt(mixer).outcome, THOCK_VOICE_CANCELLED);

    thock_mixer_set_paused(mixer, false);
    thock_mixer_play(mixer, &SHORT_SOUND, THOCK_NEXT_BLOCK, NULL);
    thock_mixer_render(mixer, block, BLOCK, 0);
    assert_near(block[0], STEPS[0], 0);
    thock_mixer_destroy(mixer);
}

static void the_limiter_delays_by_its_lookahead_and_turns_down_without_clipping(void **state)
{
    (void)state;
    enum { LOOKAHEAD_FRAMES = 144, SOUND_FRAMES = 100 };
    thock_mixer *mixer = mixer_with((thock_mixer_config){.lookahead_ms = 3, .ceiling = 0.5F});
    assert_int_equal(thock_mixer_delay_frames(mixer), LOOKAHEAD_FRAMES);
    float click[SOUND_FRAMES], block[BLOCK];
    thock_make_click(click, SOUND_FRAMES, RATE, 1000, 1);
    thock_mixer_play(mixer, &(thock_sound){click, SOUND_FRAMES, 2}, 0, NULL);
    thock_mixer_render(mixer, block, BLOCK, 0);

    assert_near(block[LOOKAHEAD_FRAMES - 1], 0, 0);
    /* The shape is kept; the gain recovers by a few hundredths over the tail. */
    for (size_t i = 0; i < SOUND_FRAMES; i++)
        assert_near(block[LOOKAHEAD_FRAMES + i] / (2 * click[i]), 0.27, 0.025);
    thock_mixer_destroy(mixer);
}

static void impossible_settings_are_refused(void **state)
{
    (void)state;
    const thock_mixer_config configs[] = {
        {.sample_rate = NAN}, {.sample_rate = -1}, {.voices = 5000}, {.lookahead_ms = 101}};
    for (size_t i = 0; i < sizeof configs / sizeof *configs; i++) {
        thock_mixer *mixer;
        assert_int_equal(thock_mixer_create(&configs[i], &mixer), THOCK_BAD_ARGUMENT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_starts_on_its_sample_whatever_the_blocks),
        cmocka_unit_test(play_waits_for_the_next_block_and_a_missed_frame_is_late),
        cmocka_unit_test(a_full_pool_is_counted_and_reported),
        cmocka_unit_test(a_pause_cancels_what_waits_and_lets_a_tail_finish),
        cmocka_unit_test(the_limiter_delays_by_its_lookahead_and_turns_down_without_clipping),
        cmocka_unit_test(impossible_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

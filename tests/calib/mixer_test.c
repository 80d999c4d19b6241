#include "calib/support/random.h"
#include "tests/support/test.h"

#include <thock/mixer.h>

enum { RATE = 48000, BLOCK = 256, TAKE_FRAMES = 8192, GLIDE_FRAMES = 240 };

static const float STEPS[] = {0.5F, 0.25F, 0.125F};
static const thock_sound SHORT_SOUND = {.samples = STEPS, .frames = 3};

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
        assert_int_equal(thock_mixer_play_at(mixer, &SHORT_SOUND, (int64_t)truth, 1, &voice),
                         THOCK_OK);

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
    thock_mixer_play_at(mixer, &SHORT_SOUND, THOCK_NEXT_BLOCK, 1, NULL);
    thock_mixer_play_at(mixer, &SHORT_SOUND, 10, 1, NULL);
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
        thock_mixer_play_at(mixer, &SHORT_SOUND, THOCK_NEXT_BLOCK, 1, NULL);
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
    thock_mixer_play_at(mixer, &SHORT_SOUND, BLOCK - 1, 1, NULL);
    thock_mixer_play_at(mixer, &SHORT_SOUND, BLOCK + 100, 1, NULL);
    thock_mixer_render(mixer, block, BLOCK, 0);
    thock_mixer_set_paused(mixer, true);
    assert_int_equal(thock_mixer_play_at(mixer, &SHORT_SOUND, 0, 1, NULL), THOCK_NOT_READY);
    thock_mixer_render(mixer, block, BLOCK, 0);

    assert_near(block[1], STEPS[2], 0);
    assert_near(block[100], 0, 0);
    assert_int_equal(next_receipt(mixer).outcome, THOCK_VOICE_STARTED);
    assert_int_equal(next_receipt(mixer).outcome, THOCK_VOICE_CANCELLED);

    thock_mixer_set_paused(mixer, false);
    thock_mixer_play_at(mixer, &SHORT_SOUND, THOCK_NEXT_BLOCK, 1, NULL);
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
    thock_mixer_play_at(mixer, &(thock_sound){.samples = click, .frames = SOUND_FRAMES}, 0, 2,
                        NULL);
    thock_mixer_render(mixer, block, BLOCK, 0);

    assert_near(block[LOOKAHEAD_FRAMES - 1], 0, 0);
    /* The shape is kept; the gain recovers by a few hundredths over the tail. */
    for (size_t i = 0; i < SOUND_FRAMES; i++)
        assert_near(block[LOOKAHEAD_FRAMES + i] / (2 * click[i]), 0.27, 0.025);
    thock_mixer_destroy(mixer);
}

static thock_sound steady_sound(size_t frames)
{
    static float ones[TAKE_FRAMES];
    for (size_t i = 0; i < frames; i++)
        ones[i] = 1;
    return (thock_sound){.samples = ones, .frames = frames};
}

static uint64_t play(thock_mixer *mixer, thock_sound sound, int64_t frame)
{
    uint64_t voice;
    assert_int_equal(thock_mixer_play_at(mixer, &sound, frame, 1, &voice), THOCK_OK);
    return voice;
}

static const float *render(thock_mixer *mixer, size_t frames)
{
    static float block[TAKE_FRAMES];
    thock_mixer_render(mixer, block, frames, 0);
    return block;
}

static void assert_glides(const float *block, double from, double to)
{
    for (size_t i = 0; i < BLOCK; i++)
        assert_near(block[i], from + (to - from) * fmin(1, (double)(i + 1) / GLIDE_FRAMES), 1e-5);
    assert_near(block[BLOCK - 1], to, 0);
}

static void a_gain_of_0_is_silence_and_the_sound_goes_on_beneath_it(void **state)
{
    (void)state;
    thock_mixer *mixer = mixer_with((thock_mixer_config){0});
    thock_sound sound = steady_sound(3 * BLOCK + 1);
    uint64_t voice;
    assert_int_equal(thock_mixer_play_at(mixer, &sound, 0, 0, &voice), THOCK_OK);
    assert_glides(render(mixer, BLOCK), 0, 0);
    assert_int_equal(thock_mixer_set_gain(mixer, voice, 0.5F), THOCK_OK);
    assert_glides(render(mixer, BLOCK), 0, 0.5);
    assert_int_equal(thock_mixer_set_gain(mixer, voice, 0), THOCK_OK);
    assert_glides(render(mixer, BLOCK), 0.5, 0);
    assert_false(thock_mixer_has_ended(mixer, voice));
    render(mixer, 1);
    assert_true(thock_mixer_has_ended(mixer, voice));

    /* A voice that has not started takes its gain at once. */
    thock_mixer_set_gain(mixer, play(mixer, sound, THOCK_NEXT_BLOCK), 0.25F);
    assert_glides(render(mixer, BLOCK), 0.25, 0.25);
    assert_int_equal(thock_mixer_set_gain(mixer, voice, NAN), THOCK_BAD_ARGUMENT);
    assert_int_equal(thock_mixer_play_at(mixer, &sound, 0, INFINITY, NULL), THOCK_BAD_ARGUMENT);
    thock_mixer_destroy(mixer);
}

static void a_stop_fades_one_voice_out_for_good(void **state)
{
    (void)state;
    thock_mixer *mixer = mixer_with((thock_mixer_config){0});
    uint64_t stopped = play(mixer, steady_sound(TAKE_FRAMES), 0);
    uint64_t other = play(mixer, steady_sound(TAKE_FRAMES), 0);
    render(mixer, BLOCK);
    assert_int_equal(thock_mixer_stop(mixer, stopped), THOCK_OK);
    thock_mixer_set_gain(mixer, stopped, 1);
    assert_false(thock_mixer_has_ended(mixer, stopped));
    assert_glides(render(mixer, BLOCK), 2, 1);
    assert_true(thock_mixer_has_ended(mixer, stopped));
    assert_false(thock_mixer_has_ended(mixer, other));

    /* Its place goes to a new voice, which the old id does not reach. */
    play(mixer, steady_sound(TAKE_FRAMES), THOCK_NEXT_BLOCK);
    thock_mixer_stop(mixer, stopped);
    assert_glides(render(mixer, BLOCK), 2, 2);
    assert_true(thock_mixer_has_ended(mixer, stopped));
    assert_false(thock_mixer_has_ended(mixer, THOCK_ALL_VOICES));
    thock_mixer_stop(mixer, THOCK_ALL_VOICES);
    assert_glides(render(mixer, BLOCK), 2, 0);
    assert_true(thock_mixer_has_ended(mixer, THOCK_ALL_VOICES));
    assert_int_equal(thock_mixer_get_counts(mixer).cancelled, 0);
    thock_mixer_destroy(mixer);
}

static void a_stop_cancels_a_voice_that_waits_and_frees_its_place(void **state)
{
    (void)state;
    thock_mixer *mixer = mixer_with((thock_mixer_config){.voices = 1});
    uint64_t stopped = play(mixer, SHORT_SOUND, 5), refused = play(mixer, SHORT_SOUND, 5);
    thock_mixer_stop(mixer, stopped);
    uint64_t next = play(mixer, SHORT_SOUND, BLOCK);
    assert_false(thock_mixer_has_ended(mixer, refused));
    assert_false(thock_mixer_has_ended(mixer, THOCK_ALL_VOICES));
    assert_glides(render(mixer, BLOCK), 0, 0);
    assert_int_equal(next_receipt(mixer).outcome, THOCK_VOICE_POOL_FULL);
    assert_int_equal(next_receipt(mixer).outcome, THOCK_VOICE_CANCELLED);
    assert_true(thock_mixer_has_ended(mixer, stopped) && thock_mixer_has_ended(mixer, refused));
    assert_false(thock_mixer_has_ended(mixer, next));
    assert_near(render(mixer, BLOCK)[0], STEPS[0], 0);
    assert_int_equal(next_receipt(mixer).outcome, THOCK_VOICE_STARTED);
    thock_mixer_destroy(mixer);
}

static void calls_and_receipts_that_find_no_room_are_told(void **state)
{
    (void)state;
    thock_mixer *mixer = mixer_with((thock_mixer_config){0});
    uint64_t played = 0, taken = 0;
    for (int round = 0; round < 3; round++) {
        while (thock_mixer_play_at(mixer, &SHORT_SOUND, THOCK_NEXT_BLOCK, 1, NULL) == THOCK_OK)
            played++;
        assert_int_equal(thock_mixer_stop(mixer, 1), THOCK_FULL);
        assert_int_equal(thock_mixer_set_gain(mixer, 1, 1), THOCK_FULL);
        render(mixer, BLOCK);
    }
    for (thock_receipt receipt; thock_mixer_take_receipt(mixer, &receipt);)
        taken++;
    thock_mixer_counts counts = thock_mixer_get_counts(mixer);
    assert_int_equal(counts.started, 3 * 32);
    assert_int_equal(counts.pool_full, played + 3 - counts.started);
    assert_in_range(counts.lost_receipts, 1, played);
    assert_int_equal(counts.lost_receipts, played - taken);
    thock_mixer_destroy(mixer);
}

static void the_position_is_that_of_the_latest_block(void **state)
{
    (void)state;
    thock_mixer *mixer;
    assert_int_equal(thock_mixer_create(NULL, NULL), THOCK_BAD_ARGUMENT);
    assert_int_equal(thock_mixer_create(NULL, &mixer), THOCK_OK);
    assert_int_equal(thock_mixer_get_position(mixer).next_frame, 0);
    float block[BLOCK];
    thock_mixer_render(mixer, block, 100, 7000);
    thock_mixer_render(mixer, block, 30, 9000);
    thock_mixer_position position = thock_mixer_get_position(mixer);
    assert_int_equal(position.frame, 100);
    assert_int_equal(position.next_frame, 130);
    assert_int_equal(position.block_ns, 9000);
    thock_mixer_destroy(mixer);
}

static void a_moment_finds_its_frame_through_jitter_drift_and_an_underrun(void **state)
{
    (void)state;
    enum { BLOCKS = 3000, UNDERRUN_BLOCK = 1500, SETTLING_BLOCKS = 400, AHEAD_FRAMES = RATE / 5 };
    for (uint64_t seed = 0; seed < 20; seed++) {
        thock_random random = {seed};
        thock_mixer *mixer = mixer_with((thock_mixer_config){0});
        double frame_ns = 1e9 / RATE * (1 + thock_random_between(&random, -100e-6, 100e-6));
        double start_ns = thock_random_between(&random, 0, 1e15);
        int64_t frame;
        assert_int_equal(thock_mixer_frame_at(mixer, 0, &frame), THOCK_NOT_READY);
        for (int64_t index = 0; index < BLOCKS; index++) {
            start_ns += index == UNDERRUN_BLOCK ? 80e6 : 0;
            double due_ns = start_ns + (double)(index * BLOCK) * frame_ns;
            float block[BLOCK];
            thock_mixer_render(mixer, block, BLOCK,
                               llround(due_ns + thock_random_between(&random, 0, 4e6)));
            assert_int_equal(
                thock_mixer_frame_at(mixer, llround(due_ns + AHEAD_FRAMES * frame_ns), &frame),
                THOCK_OK);
            if (index % UNDERRUN_BLOCK > SETTLING_BLOCKS)
                assert_near((double)frame, (double)(index * BLOCK + AHEAD_FRAMES), RATE / 4000.0);
        }
        thock_mixer_destroy(mixer);
    }
}

static void impossible_settings_are_refused(void **state)
{
    (void)state;
    const thock_mixer_config configs[] = {{.sample_rate = NAN},
                                          {.sample_rate = -1},
                                          {.sample_rate = 768001},
                                          {.voices = 5000},
                                          {.lookahead_ms = 101}};
    for (size_t i = 0; i < sizeof configs / sizeof *configs; i++) {
        thock_mixer *mixer;
        assert_int_equal(thock_mixer_create(&configs[i], &mixer), THOCK_BAD_ARGUMENT);
    }
}

static void a_pause_cancels_a_sound_that_no_render_has_seen(void **state)
{
    (void)state;
    thock_mixer *mixer = mixer_with((thock_mixer_config){0});
    uint64_t voice = play(mixer, SHORT_SOUND, THOCK_NEXT_BLOCK);
    thock_mixer_set_paused(mixer, true);
    assert_glides(render(mixer, BLOCK), 0, 0);
    assert_int_equal(next_receipt(mixer).outcome, THOCK_VOICE_CANCELLED);
    assert_true(thock_mixer_has_ended(mixer, voice));
    thock_mixer_destroy(mixer);
}

static void the_limiter_is_down_in_time_for_a_peak_and_recovers_in_50_ms(void **state)
{
    (void)state;
    enum { PEAK_FRAME = 500, LOOKAHEAD_FRAMES = 144, FRAMES_IN_10_MS = 480 };
    thock_mixer *mixer = mixer_with((thock_mixer_config){.lookahead_ms = 3});
    thock_sound bed = steady_sound(TAKE_FRAMES);
    thock_mixer_play_at(mixer, &bed, 0, 0.5F, NULL);
    /* With the bed, twice the ceiling. */
    thock_mixer_play_at(mixer, &(thock_sound){.samples = STEPS, .frames = 1}, PEAK_FRAME, 3, NULL);
    const float *peak = render(mixer, TAKE_FRAMES) + PEAK_FRAME + LOOKAHEAD_FRAMES;
    assert_near(peak[-LOOKAHEAD_FRAMES - 1], 0.5, 0);
    assert_near(peak[-1], 0.25, 0.002);
    assert_near(peak[0], 1, 1e-6);
    assert_near(peak[FRAMES_IN_10_MS], 0.5 * 0.7, 0.002);
    assert_near(peak[3 * FRAMES_IN_10_MS], 0.5, 0);
    thock_mixer_destroy(mixer);
}

static void a_click_has_its_pitch_and_its_seeds_grain_and_dies_away(void **state)
{
    (void)state;
    enum { FRAMES = 1200, PITCH_HZ = 1500 };
    float click[FRAMES], other[FRAMES];
    thock_make_click(click, FRAMES, RATE, PITCH_HZ, 1);
    thock_make_click(other, FRAMES, RATE, PITCH_HZ, 2);
    double at_pitch = 0, at_octave = 0, difference = 0;
    for (size_t i = 0; i < FRAMES; i++) {
        double angle = 2 * THOCK_PI * PITCH_HZ * (double)i / RATE;
        at_pitch += click[i] * cos(angle);
        at_octave += click[i] * cos(2 * angle);
        difference = fmax(difference, fabsf(click[i] - other[i]));
        assert_near(click[i], 0, i < FRAMES / 2 ? 1 : 0.05);
    }
    assert_near(click[0], 1, 0);
    assert_true(at_pitch > 5 * fabs(at_octave) && difference > 0.3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_starts_on_its_sample_whatever_the_blocks),
        cmocka_unit_test(play_waits_for_the_next_block_and_a_missed_frame_is_late),
        cmocka_unit_test(a_full_pool_is_counted_and_reported),
        cmocka_unit_test(a_pause_cancels_what_waits_and_lets_a_tail_finish),
        cmocka_unit_test(the_limiter_delays_by_its_lookahead_and_turns_down_without_clipping),
        cmocka_unit_test(a_gain_of_0_is_silence_and_the_sound_goes_on_beneath_it),
        cmocka_unit_test(a_stop_fades_one_voice_out_for_good),
        cmocka_unit_test(a_stop_cancels_a_voice_that_waits_and_frees_its_place),
        cmocka_unit_test(calls_and_receipts_that_find_no_room_are_told),
        cmocka_unit_test(the_position_is_that_of_the_latest_block),
        cmocka_unit_test(a_moment_finds_its_frame_through_jitter_drift_and_an_underrun),
        cmocka_unit_test(impossible_settings_are_refused),
        cmocka_unit_test(a_pause_cancels_a_sound_that_no_render_has_seen),
        cmocka_unit_test(the_limiter_is_down_in_time_for_a_peak_and_recovers_in_50_ms),
        cmocka_unit_test(a_click_has_its_pitch_and_its_seeds_grain_and_dies_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "calib/support/random.h"
#include "measure/device/timing.h"
#include "tests/support/test.h"

enum { RATE = 48000, BLOCK = 256, BLOCKS_PER_S = RATE / BLOCK };

/* A device whose true pace is known, and whose callbacks start late by up to `jitter_ms`. */
typedef struct {
    thock_stream_clock clock;
    thock_random random;
    double drift_ppm, jitter_ms, shift_ms;
    int64_t frame;
} device;

static double true_ms(const device *self)
{
    return 5e6 + self->shift_ms +
           ms_from_frames((double)self->frame, RATE) * (1 + self->drift_ppm * 1e-6);
}

/* Returns how far the line is from the callbacks' true mean. */
static double call_back(device *self, double held_up_ms, bool xrun)
{
    if (self->frame == 0)
        thock_stream_clock_init(&self->clock, RATE);
    double late_ms = held_up_ms + thock_random_between(&self->random, 0, self->jitter_ms);
    thock_stream_clock_update(&self->clock, self->frame, ns_from_ms(true_ms(self) + late_ms), xrun);
    double error_ms = self->clock.time_ns / 1e6 - true_ms(self) - self->jitter_ms / 2;
    self->frame += BLOCK;
    return error_ms;
}

static double worst_error_ms(device *self, double seconds)
{
    double worst_ms = 0;
    for (int block = 0; block < seconds * BLOCKS_PER_S; block++)
        worst_ms = fmax(worst_ms, fabs(call_back(self, 0, false)));
    return worst_ms;
}

static void the_line_is_far_steadier_than_the_callbacks_and_learns_the_drift(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 50; seed++) {
        device card = {.random = {seed}};
        card.drift_ppm = thock_random_between(&card.random, -500, 500);
        card.jitter_ms = thock_random_between(&card.random, 0.1, 20);
        (void)worst_error_ms(&card, 10);
        assert_near(worst_error_ms(&card, 10), 0, 0.12 * card.jitter_ms);
        assert_near(1e6 * (card.clock.ns_per_frame * RATE / 1e9 - 1), card.drift_ppm,
                    5 + 50 * card.jitter_ms);
    }
}

static void callbacks_that_are_held_up_and_catch_up_leave_the_line_alone(void **state)
{
    (void)state;
    device card = {.jitter_ms = 0.1};
    (void)worst_error_ms(&card, 3);
    for (int blocks_behind = 8; blocks_behind > 0; blocks_behind--)
        assert_near(call_back(&card, ms_from_frames(blocks_behind * BLOCK, RATE), false), 0, 0.03);
    assert_near(worst_error_ms(&card, 1), 0, 0.03);
    assert_int_equal(card.clock.shifts, 0);
}

static void the_line_follows_a_shift_whether_flagged_or_not(void **state)
{
    (void)state;
    for (int flagged = 0; flagged <= 1; flagged++) {
        device card = {.jitter_ms = 0.1};
        (void)worst_error_ms(&card, 3);
        card.shift_ms = 7;
        (void)call_back(&card, 0, flagged);
        (void)worst_error_ms(&card, flagged ? 0 : 0.015);
        assert_near(worst_error_ms(&card, 2), 0, 0.06);
        assert_int_equal(card.clock.shifts, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_line_is_far_steadier_than_the_callbacks_and_learns_the_drift),
        cmocka_unit_test(callbacks_that_are_held_up_and_catch_up_leave_the_line_alone),
        cmocka_unit_test(the_line_follows_a_shift_whether_flagged_or_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

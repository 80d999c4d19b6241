#include "tests/support/test.h"

#include "calib/support/random.h"

#include <thock/frame_clock.h>

#define NTSC_PERIOD_MS (1001 / 60.0)

typedef struct {
    thock_frame_clock *clock;
    thock_random random;
    double refresh_ms; /* the true time of the latest refresh */
    size_t missed_frames;
} display;

typedef struct {
    double period_ms, jitter_ms;
    double missed_share;    /* of frames, which wait for the refresh after the next */
    double preempted_share; /* of presents, which return up to a frame late */
} pacing;

static int open_display(void **state)
{
    static display screen;
    screen = (display){.random = {1}, .refresh_ms = 9e8};
    *state = &screen;
    return (int)thock_frame_clock_create(&screen.clock);
}

static int close_display(void **state)
{
    thock_frame_clock_destroy(((display *)*state)->clock);
    return 0;
}

static bool happens(display *screen, double share)
{
    return thock_random_between(&screen->random, 0, 1) < share;
}

static void present(display *screen, pacing pace, size_t frames)
{
    for (size_t frame = 0; frame < frames; frame++) {
        bool missed = frame > 0 && happens(screen, pace.missed_share);
        screen->missed_frames += missed;
        screen->refresh_ms += pace.period_ms * (missed ? 2 : 1);
        double reach_ms = happens(screen, pace.preempted_share) ? pace.period_ms : pace.jitter_ms;
        double late_ms = thock_random_between(&screen->random, 0, reach_ms);
        thock_frame_clock_presented(screen->clock, ns_from_ms(screen->refresh_ms + late_ms));
    }
}

static thock_status status_of(const display *screen)
{
    thock_frame_timing timing;
    return thock_frame_clock_timing(screen->clock, &timing);
}

static thock_frame_timing timing_of(const display *screen)
{
    thock_frame_timing timing;
    assert_int_equal(thock_frame_clock_timing(screen->clock, &timing), THOCK_OK);
    return timing;
}

static void a_59_94_hz_display_has_frames_of_16_683_ms(void **state)
{
    display *screen = *state;
    present(screen, (pacing){NTSC_PERIOD_MS, .jitter_ms = 1, .missed_share = 0.03}, 500);
    thock_frame_timing timing = timing_of(screen);
    assert_near(timing.period_ms, 16.683, 0.0005);
    assert_near(timing.uncertainty_ms, 0, 0.005);
    assert_int_equal(timing.missed_frames, screen->missed_frames);
    assert_near(ms_from_ns(timing.last_refresh_ns), screen->refresh_ms + 0.5, 0.15);

    /* Counting these frames as 1/60 s each loses 60 ms a minute. */
    assert_near(60000 - 60000 / timing.period_ms * (1000 / 60.0), 60, 2);
}

static void the_period_lies_within_its_uncertainty(void **state)
{
    display *screen = *state;
    enum { DISPLAYS = 2000 };
    size_t answers = 0;
    for (size_t trial = 0; trial < DISPLAYS; trial++) {
        pacing pace = {.period_ms = 1000 / thock_random_between(&screen->random, 24, 360),
                       .missed_share = thock_random_between(&screen->random, 0, 0.5),
                       .preempted_share = thock_random_between(&screen->random, 0, 0.05)};
        pace.jitter_ms = pace.period_ms * thock_random_between(&screen->random, 0.001, 0.15);
        thock_frame_clock_restart(screen->clock);
        present(screen, pace, 30 + thock_random_below(&screen->random, 700));
        thock_frame_timing timing;
        if (thock_frame_clock_timing(screen->clock, &timing) != THOCK_OK)
            continue;
        answers++;
        assert_near(timing.period_ms, pace.period_ms, timing.uncertainty_ms);
    }
    assert_in_range(answers, DISPLAYS * 99 / 100, DISPLAYS);
}

static void presents_without_vsync_give_no_period(void **state)
{
    display *screen = *state;
    present(screen, (pacing){.period_ms = 0.2}, 100);
    assert_int_equal(status_of(screen), THOCK_NO_RHYTHM);

    for (int trial = 0; trial < 200; trial++) {
        thock_frame_clock_restart(screen->clock);
        for (int frame = 0; frame < 100; frame++)
            present(screen, (pacing){.period_ms = thock_random_between(&screen->random, 4, 12)}, 1);
        assert_int_equal(status_of(screen), THOCK_NO_RHYTHM);
    }
}

static void a_gap_starts_the_count_anew(void **state)
{
    display *screen = *state;
    present(screen, (pacing){.period_ms = NTSC_PERIOD_MS}, 100);
    screen->refresh_ms += 600;
    present(screen, (pacing){.period_ms = 1000 / 144.0}, 29);
    assert_int_equal(status_of(screen), THOCK_NOT_READY);
    present(screen, (pacing){.period_ms = 1000 / 144.0}, 1);
    assert_near(timing_of(screen).period_ms, 1000 / 144.0, 1e-6);
}

static void another_display_is_followed(void **state)
{
    display *screen = *state;
    present(screen, (pacing){NTSC_PERIOD_MS, .jitter_ms = 0.3}, 600);
    present(screen, (pacing){1000 / 144.0, .jitter_ms = 0.3}, 250);
    assert_int_equal(status_of(screen), THOCK_NO_RHYTHM);
    present(screen, (pacing){1000 / 144.0, .jitter_ms = 0.3}, 262);
    assert_near(timing_of(screen).period_ms, 1000 / 144.0, 0.0005);
}

static void refreshes_that_shift_leave_the_period_within_its_uncertainty(void **state)
{
    display *screen = *state;
    present(screen, (pacing){.period_ms = NTSC_PERIOD_MS}, 250);
    screen->refresh_ms += 1;
    present(screen, (pacing){.period_ms = NTSC_PERIOD_MS}, 250);
    assert_near(timing_of(screen).period_ms, NTSC_PERIOD_MS, timing_of(screen).uncertainty_ms);
}

#define DISPLAY_TEST(name) cmocka_unit_test_setup_teardown(name, open_display, close_display)

int main(void)
{
    const struct CMUnitTest tests[] = {
        DISPLAY_TEST(a_59_94_hz_display_has_frames_of_16_683_ms),
        DISPLAY_TEST(the_period_lies_within_its_uncertainty),
        DISPLAY_TEST(presents_without_vsync_give_no_period),
        DISPLAY_TEST(a_gap_starts_the_count_anew),
        DISPLAY_TEST(another_display_is_followed),
        DISPLAY_TEST(refreshes_that_shift_leave_the_period_within_its_uncertainty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

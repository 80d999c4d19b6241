/* The frame loop and its pacer, on a simulated display and a simulated clock. */
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "calib/support/summary.h"
#include "tests/support/test.h"
#include "ui/screen/window/frame_loop.h"

enum { TAP_COUNT = 200, TAP_GAP_MS = 97 };
static const int64_t STRIP_NS = 100000;
static const int64_t OVERSLEEP_NS = 60000;

typedef struct {
    const char *name;
    double refresh_hz;
    bool vsync;
    int strips;       /* painted for each frame */
    int queue;        /* frames that the driver takes without waiting */
    double jitter_ms; /* a present that waited returns up to this late */
    int claimed_hz;   /* 0: refresh_hz, rounded down */
    double work_ms;   /* that a present takes, beyond the usual */
} display_kind;

typedef struct {
    display_kind kind;
    thock_random random;
    int64_t now_ns;
    int strips_left;
    int64_t composed_for_ns;
    double last_refresh;         /* counted from 0: the one that shows the latest frame */
    int64_t called_ns, shown_ns; /* of the latest frame */
    int64_t taps_ns[TAP_COUNT];
    double errors_ms[TAP_COUNT];
    size_t taps_read;
} world;

static int64_t world_now_ns(void *context)
{
    return ((world *)context)->now_ns;
}

static void world_sleep_until(void *context, int64_t wake_ns)
{
    world *sim = context;
    if (wake_ns > sim->now_ns)
        sim->now_ns = wake_ns + OVERSLEEP_NS;
}

static void world_serve(void *context, int64_t stamp_ns)
{
    world *sim = context;
    for (; sim->taps_read < TAP_COUNT && sim->taps_ns[sim->taps_read] <= sim->now_ns;
         sim->taps_read++)
        sim->errors_ms[sim->taps_read] = ms_from_ns(stamp_ns - sim->taps_ns[sim->taps_read]);
}

static void world_compose(void *context, int64_t frame_ns)
{
    world *sim = context;
    sim->composed_for_ns = frame_ns;
    sim->strips_left = sim->kind.strips;
}

static bool world_paint(void *context)
{
    world *sim = context;
    sim->now_ns += STRIP_NS;
    return --sim->strips_left > 0;
}

/* Each refresh shows one frame. A present returns once no more than `queue` frames are waiting. */
static void world_present(void *context)
{
    world *sim = context;
    const display_kind *kind = &sim->kind;
    sim->called_ns = sim->now_ns;
    sim->shown_ns = sim->now_ns += STRIP_NS + ns_from_ms(kind->work_ms);
    if (!kind->vsync)
        return;
    sim->last_refresh =
        fmax(sim->last_refresh, floor(s_from_ns(sim->now_ns) * kind->refresh_hz)) + 1;
    sim->shown_ns = ns_from_s(sim->last_refresh / kind->refresh_hz);
    int64_t room_ns = ns_from_s((sim->last_refresh - kind->queue) / kind->refresh_hz);
    if (room_ns > sim->now_ns)
        sim->now_ns = room_ns + ns_from_ms(thock_random_between(&sim->random, 0, kind->jitter_ms));
}

static void show_frame(frame_loop *loop, int64_t moment_ns)
{
    while (!frame_loop_step(loop, moment_ns))
        continue;
}

static void start(frame_loop *loop, world *sim, display_kind kind)
{
    static const frame_host host = {world_now_ns,  world_sleep_until, world_serve,
                                    world_compose, world_paint,       world_present};
    *sim = (world){.kind = kind, .random = {1}, .now_ns = NS_PER_S, .taps_read = TAP_COUNT};
    int64_t returned_ns[PACER_TRIAL_FRAMES];
    for (size_t trial = 0; trial < PACER_TRIAL_FRAMES; trial++) {
        world_present(sim);
        returned_ns[trial] = sim->now_ns;
    }
    int claimed_hz = kind.claimed_hz ? kind.claimed_hz : (int)kind.refresh_hz;
    frame_loop_start(loop, &host, sim, pacer_from_trial(returned_ns, claimed_hz));
    show_frame(loop, NO_MOMENT);

    sim->taps_read = 0;
    for (size_t tap = 0; tap < TAP_COUNT; tap++)
        sim->taps_ns[tap] = sim->now_ns + ns_from_ms((double)(tap + 1) * TAP_GAP_MS +
                                                     thock_random_between(&sim->random, 0, 40));
}

static const display_kind DISPLAYS[] = {
    {"30 Hz, vsync", 30, true, .strips = 20},
    {"59.94 Hz, vsync", 59.94, true, .strips = 20},
    {"144 Hz, vsync", 144, true, .strips = 20},
    {"60 Hz, claimed as 144", 60, true, .strips = 20, .claimed_hz = 144},
    {"60 Hz, a queue of 1", 60, true, .strips = 20, .queue = 1},
    {"59.94 Hz, a queue of 3", 59.94, true, .strips = 20, .queue = 3},
    {"30 Hz, no vsync", 30, false, .strips = 20},
    {"60 Hz, 7 ms frames", 60, false, .strips = 70},
    {"144 Hz, no vsync", 144, false, .strips = 20},
};

static void taps_are_stamped_within_1_ms_at_any_frame_rate(void **state)
{
    (void)state;
    for (size_t row = 0; row < THOCK_COUNT(DISPLAYS); row++) {
        frame_loop loop;
        world sim;
        start(&loop, &sim, DISPLAYS[row]);
        while (sim.taps_read < TAP_COUNT)
            frame_loop_step(&loop, NO_MOMENT);
        thock_summary error = thock_summarize(sim.errors_ms, TAP_COUNT);
        if (!(error.min > -1 && error.max < 1 && fabs(error.median) < 0.15))
            fail_msg("%s: %g to %g ms, median %g", DISPLAYS[row].name, error.min, error.max,
                     error.median);
    }
}

static void frames_appear_when_they_were_drawn_for(void **state)
{
    (void)state;
    enum { WARM_UP_FRAMES = 3, SECONDS = 10 };
    for (size_t row = 0; row < THOCK_COUNT(DISPLAYS); row++) {
        frame_loop loop;
        world sim;
        start(&loop, &sim, DISPLAYS[row]);
        assert_int_equal(loop.pace.vsync, DISPLAYS[row].vsync);
        assert_int_equal(loop.pace.queues, DISPLAYS[row].queue > 0);
        int frames = 0;
        for (int64_t end_ns = sim.now_ns + SECONDS * NS_PER_S; sim.now_ns < end_ns;) {
            if (!frame_loop_step(&loop, NO_MOMENT) || ++frames <= WARM_UP_FRAMES)
                continue;
            double late_ms = ms_from_ns(loop.pace.last_ns - sim.composed_for_ns);
            if (!(fabs(late_ms) < 0.2))
                fail_msg("%s: frame %d is %g ms late", DISPLAYS[row].name, frames, late_ms);
        }
        if (!(fabs(frames / (SECONDS * DISPLAYS[row].refresh_hz) - 1) < 0.03))
            fail_msg("%s: %d frames", DISPLAYS[row].name, frames);
    }
}

static void show_moment(frame_loop *loop, const world *sim, int64_t moment_ns)
{
    for (bool shown = false; !shown;) {
        int64_t nearest_ns = pacer_nearest_ns(&loop->pace, moment_ns);
        shown = frame_loop_step(loop, moment_ns) && sim->composed_for_ns >= nearest_ns;
    }
}

static void a_moment_gets_the_nearest_frame_there_can_be(void **state)
{
    (void)state;
    for (size_t row = 0; row < THOCK_COUNT(DISPLAYS); row++) {
        frame_loop loop;
        world sim;
        start(&loop, &sim, DISPLAYS[row]);
        double allowed_ms = 0.2 + (DISPLAYS[row].vsync ? 505 / DISPLAYS[row].refresh_hz : 0);
        for (size_t tap = 0; tap < TAP_COUNT; tap++) {
            int64_t moment_ns = sim.taps_ns[tap];
            show_moment(&loop, &sim, moment_ns);
            double off_ms = ms_from_ns(loop.pace.last_ns - moment_ns);
            if (!(fabs(off_ms) < allowed_ms))
                fail_msg("%s: moment %zu is off by %g ms", DISPLAYS[row].name, tap, off_ms);
        }
    }
}

/* What the pacer adds to video_ms: the mean time from when it says that a bounce appears until the
 * bounce does. No bounce may wait in the queue for longer than a refresh. */
static double added_to_video_ms(frame_loop *loop, const world *sim)
{
    enum { BOUNCES = 24, BOUNCE_GAP_MS = 600 };
    double sum_ms = 0;
    int64_t first_ns = sim->now_ns;
    for (int bounce = 1; bounce <= BOUNCES; bounce++) {
        show_moment(loop, sim, first_ns + ns_from_ms(bounce * BOUNCE_GAP_MS));
        double queued_ms = ms_from_ns(sim->shown_ns - sim->called_ns);
        require(queued_ms < 1000 / sim->kind.refresh_hz + sim->kind.work_ms + 0.2,
                "%g Hz, a queue of %d: a frame waited %g ms", sim->kind.refresh_hz, sim->kind.queue,
                queued_ms);
        sum_ms += ms_from_ns(sim->shown_ns - loop->pace.last_ns);
    }
    return sum_ms / BOUNCES;
}

static void frames_do_not_pile_up_in_a_drivers_queue(void **state)
{
    (void)state;
    static const double rates_hz[] = {50, 59.94, 60, 75, 120, 144, 240};
    thock_random random = {2};
    for (size_t trial = 0; trial < 4 * THOCK_COUNT(rates_hz); trial++) {
        display_kind kind = {"", rates_hz[trial / 4], true, .strips = 15, .queue = (int)trial % 4};
        kind.jitter_ms = thock_random_between(&random, 0, 60 / kind.refresh_hz);
        kind.work_ms = thock_random_between(&random, 0, 0.4);
        frame_loop loop;
        world sim;
        start(&loop, &sim, kind);
        assert_near(ms_from_ns(sim.shown_ns - loop.pace.last_ns), 0, 600 / kind.refresh_hz);
        double added_ms = added_to_video_ms(&loop, &sim);
        if (!(fabs(added_ms) < 2.5))
            fail_msg("%g Hz, a queue of %d: %g ms", kind.refresh_hz, kind.queue, added_ms);
    }
}

static void show_frames(frame_loop *loop, int count)
{
    for (int frame = 0; frame < count; frame++)
        show_frame(loop, NO_MOMENT);
}

static void a_driver_that_starts_or_stops_queueing_is_followed(void **state)
{
    (void)state;
    frame_loop loop;
    world sim;
    start(&loop, &sim, (display_kind){"", 60, true, .strips = 20});
    for (int change = 1; change <= 2; change++) {
        sim.kind.queue = change == 1 ? 3 : 0;
        show_frames(&loop, 60);
        assert_int_equal(loop.pace.queues, change == 1);
        assert_near(added_to_video_ms(&loop, &sim), 0, 2);
    }
}

static void a_queue_that_a_stall_has_filled_runs_empty(void **state)
{
    (void)state;
    for (int stalled_refreshes = 1; stalled_refreshes <= 6; stalled_refreshes++) {
        frame_loop loop;
        world sim;
        start(&loop, &sim, (display_kind){"", 60, true, .strips = 20, .queue = 3});
        sim.last_refresh += stalled_refreshes;
        show_frames(&loop, 240);
        assert_near(added_to_video_ms(&loop, &sim), 0, 2);
    }
}

static void a_present_that_returns_late_costs_no_refresh(void **state)
{
    (void)state;
    frame_loop loop;
    world sim;
    start(&loop, &sim, (display_kind){"", 60, true, .strips = 20});
    for (int frame = 0; frame < 600; frame++) {
        sim.kind.jitter_ms = frame % 10 ? 0 : 6;
        double refresh = sim.last_refresh;
        show_frame(&loop, NO_MOMENT);
        assert_near(sim.last_refresh, refresh + 1, 0);
        assert_near(ms_from_ns(loop.pace.last_ns - sim.shown_ns), 0, 0.5);
    }
}

static void a_spell_of_slow_frames_does_not_halve_the_rate(void **state)
{
    (void)state;
    frame_loop loop;
    world sim;
    start(&loop, &sim, (display_kind){"", 60, true, .strips = 20});
    sim.kind.strips = 200;
    show_frames(&loop, 600);
    assert_near(ms_from_ns(loop.pace.period_ns), 1000 / 60.0, 0.01);
}

static void a_slow_and_steady_present_is_not_vsync(void **state)
{
    (void)state;
    frame_loop loop;
    world sim;
    start(&loop, &sim, (display_kind){"", 60, false, .strips = 20, .work_ms = 17});
    assert_false(loop.pace.vsync);
}

static void vsync_is_believed_only_when_timed(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double gap_ms;
        int claimed_hz;
        bool vsync;
        double period_ms;
    } cases[] = {
        {"59.94 Hz, claimed as 59", 16.683, 59, true, 16.683},
        {"no claim", 16.667, 0, true, 16.667},
        {"presents return at once", 0.01, 144, false, 6.944},
        {"a slow copy", 5, 60, false, 16.667},
        {"nothing known", 0, 0, false, 16.667},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        int64_t returned_ns[PACER_TRIAL_FRAMES];
        /* One frame near the end is missed. */
        for (int trial = 0; trial < PACER_TRIAL_FRAMES; trial++)
            returned_ns[trial] = ns_from_ms((trial + (trial > 29)) * cases[row].gap_ms);
        pacer pace = pacer_from_trial(returned_ns, cases[row].claimed_hz);
        if (pace.vsync != cases[row].vsync ||
            !(fabs(ms_from_ns(pace.period_ns) - cases[row].period_ms) < 0.001))
            fail_msg("%s: vsync %d, %g ms", cases[row].name, pace.vsync,
                     ms_from_ns(pace.period_ns));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(taps_are_stamped_within_1_ms_at_any_frame_rate),
        cmocka_unit_test(frames_appear_when_they_were_drawn_for),
        cmocka_unit_test(a_moment_gets_the_nearest_frame_there_can_be),
        cmocka_unit_test(frames_do_not_pile_up_in_a_drivers_queue),
        cmocka_unit_test(a_driver_that_starts_or_stops_queueing_is_followed),
        cmocka_unit_test(a_queue_that_a_stall_has_filled_runs_empty),
        cmocka_unit_test(a_present_that_returns_late_costs_no_refresh),
        cmocka_unit_test(a_spell_of_slow_frames_does_not_halve_the_rate),
        cmocka_unit_test(a_slow_and_steady_present_is_not_vsync),
        cmocka_unit_test(vsync_is_believed_only_when_timed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

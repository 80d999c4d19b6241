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
    int strips; /* painted for each frame */
} display_kind;

typedef struct {
    display_kind kind;
    int64_t now_ns;
    int strips_left;
    int64_t composed_for_ns;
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

static void world_present(void *context)
{
    world *sim = context;
    double refreshes = floor(s_from_ns(sim->now_ns + STRIP_NS) * sim->kind.refresh_hz) + 1;
    sim->now_ns =
        sim->kind.vsync ? ns_from_s(refreshes / sim->kind.refresh_hz) : sim->now_ns + STRIP_NS;
}

static void start(frame_loop *loop, world *sim, display_kind kind)
{
    static const frame_host host = {world_now_ns,  world_sleep_until, world_serve,
                                    world_compose, world_paint,       world_present};
    *sim = (world){.kind = kind, .now_ns = NS_PER_S};
    int64_t returned_ns[PACER_TRIAL_FRAMES];
    for (size_t trial = 0; trial < PACER_TRIAL_FRAMES; trial++) {
        world_present(sim);
        returned_ns[trial] = sim->now_ns;
    }
    thock_random random = {1};
    for (size_t tap = 0; tap < TAP_COUNT; tap++)
        sim->taps_ns[tap] = sim->now_ns + ns_from_ms((double)(tap + 1) * TAP_GAP_MS +
                                                     thock_random_between(&random, 0, 40));
    frame_loop_start(loop, &host, sim, pacer_from_trial(returned_ns, (int)kind.refresh_hz));
}

static const display_kind DISPLAYS[] = {
    {"30 Hz, vsync", 30, true, 20},        {"59.94 Hz, vsync", 59.94, true, 20},
    {"144 Hz, vsync", 144, true, 20},      {"30 Hz, no vsync", 30, false, 20},
    {"60 Hz, 7 ms frames", 60, false, 70}, {"144 Hz, no vsync", 144, false, 20},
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

static void a_moment_gets_the_nearest_frame_there_can_be(void **state)
{
    (void)state;
    for (size_t row = 0; row < THOCK_COUNT(DISPLAYS); row++) {
        frame_loop loop;
        world sim;
        start(&loop, &sim, DISPLAYS[row]);
        double allowed_ms = 0.2 + (DISPLAYS[row].vsync ? 500 / DISPLAYS[row].refresh_hz : 0);
        for (size_t tap = 0; tap < TAP_COUNT; tap++) {
            int64_t moment_ns = sim.taps_ns[tap];
            for (bool shown = false; !shown;) {
                pacer before = loop.pace;
                shown = frame_loop_step(&loop, moment_ns) &&
                        sim.composed_for_ns >= pacer_nearest_ns(&before, moment_ns);
            }
            double off_ms = ms_from_ns(loop.pace.last_ns - moment_ns);
            if (!(fabs(off_ms) < allowed_ms))
                fail_msg("%s: moment %zu is off by %g ms", DISPLAYS[row].name, tap, off_ms);
        }
    }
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
            returned_ns[trial] = ns_from_ms((trial + (trial > 9)) * cases[row].gap_ms);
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
        cmocka_unit_test(vsync_is_believed_only_when_timed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

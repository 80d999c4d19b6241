/* The loop on a perfect machine, in simulated time, where each wait is known by arithmetic. */
#include "measure/clocks/game.h"
#include "tests/support/test.h"
#include "ui/results/clocks.h"

enum { MAX_HITS = 256 };
static const int64_t START_NS = 1000 * NS_PER_S, BLOCK_NS = 5 * NS_PER_MS + 1234;

typedef struct {
    game loop;
    int64_t now_ns;
    int64_t handed_ns[MAX_HITS];
    int64_t flashes_ns[MAX_HITS];
    size_t flash_count;
} machine;

static uint64_t play(void *user, size_t hit, const int64_t *at_ns)
{
    machine *self = user;
    int64_t next_block_ns = (self->now_ns / BLOCK_NS + 1) * BLOCK_NS;
    self->handed_ns[hit] = at_ns && *at_ns > next_block_ns ? *at_ns : next_block_ns;
    return hit + 1;
}

static void start(machine *self, clocks_config config)
{
    *self = (machine){.now_ns = START_NS};
    game_init(&self->loop, &config, (game_audio){play, self, 2 * BLOCK_NS}, self->now_ns);
}

static void run_for(machine *self, double seconds)
{
    for (int64_t end_ns = self->now_ns + ns_from_s(seconds); self->now_ns < end_ns;) {
        int64_t tick_ns = game_advance(&self->loop, self->now_ns);
        clocks_frame frame = game_next_frame(&self->loop);
        if (frame.due_ns <= self->now_ns) {
            game_frame_presented(&self->loop, &frame, self->now_ns);
            if (frame.shows_hit)
                self->flashes_ns[self->flash_count++] = self->now_ns;
            if (self->loop.refresh_period_ns > 0)
                self->loop.refresh_ns = self->now_ns;
        } else {
            self->now_ns = tick_ns < frame.due_ns ? tick_ns : frame.due_ns;
        }
    }
    for (size_t i = 0; i < self->loop.hit_count; i++)
        if (self->loop.hits[i].played_ns)
            game_hit_started(&self->loop.hits[i], self->handed_ns[i]);
}

static clock_split finish(machine *self)
{
    clocks_click clicks[MAX_HITS];
    size_t count = game_recent_clicks(&self->loop, clicks, MAX_HITS);
    clock_split split;
    assert_true(clocks_split(clicks, count, self->loop.clock, &split));
    game_free(&self->loop);
    return split;
}

static clock_split split_of(game_clock clock, game_settings settings)
{
    machine self;
    start(&self, (clocks_config){.settings = settings, .clock = clock, .click_limit = 40});
    run_for(&self, 50);
    assert_true(game_all_played(&self.loop));
    return finish(&self);
}

static void each_clock_waits_for_what_it_rides(void **state)
{
    (void)state;
    game_settings settings = {.fps = 144, .physics_hz = 60};
    clock_split physics = split_of(GAME_CLOCK_PHYSICS, settings);
    assert_int_equal(physics.scheduled, 40);
    assert_near(physics.clock_ms.max, 0, 0);
    assert_near(physics.buffer_ms.max, 2.5, 2.51);
    assert_near(physics.flash_ms.median, 3.5, 0.7);

    clock_split render = split_of(GAME_CLOCK_RENDER, settings);
    assert_near(render.clock_ms.median, 3.5, 0.7);
    assert_true(render.clock_ms.max < 1000.0 / 144);
    assert_contains(clock_in_words(&render).text, "audio clock");

    clock_split audio = split_of(GAME_CLOCK_AUDIO, settings);
    assert_near(audio.game_ms.max, 0, 1e-6);
    assert_near(audio.ahead_ms.min, 1000.0 / 60, 1e-3);
    assert_contains(clock_in_words(&audio).text, "17 ms ahead");
}

static void slow_motion_stretches_the_wait_for_a_frame_but_not_for_a_block(void **state)
{
    (void)state;
    clock_split normal = split_of(GAME_CLOCK_RENDER, (game_settings){0});
    clock_split slow = split_of(GAME_CLOCK_RENDER, (game_settings){.time_scale = 0.2});
    assert_near(slow.clock_ms.median / normal.clock_ms.median, 5, 0.001);
    assert_true(slow.buffer_ms.max <= ms_from_ns(BLOCK_NS));
}

static void the_timer_wanders_with_the_frames_and_does_not_fall_behind(void **state)
{
    (void)state;
    clock_split timer =
        split_of(GAME_CLOCK_TIMER, (game_settings){.fps = 50, .frame_jitter_ms = 15});
    assert_near(timer.clock_ms.sd, 8, 4);
    assert_true(timer.clock_ms.min >= 0 && timer.clock_ms.max <= 35);
}

static double click_after_flash_ms(game_clock clock, double dial_ms, double refresh_hz)
{
    machine self;
    start(&self, (clocks_config){.settings = {.fps = 60}, .clock = clock, .on_screen = true});
    self.loop.dial_ns = ns_from_ms(dial_ms);
    self.loop.refresh_period_ns = refresh_hz > 0 ? 1e9 / refresh_hz : 0;
    self.loop.refresh_ns = START_NS;
    game_start_round(&self.loop, self.now_ns);
    run_for(&self, 20);

    double gap_ms = 0;
    require(self.flash_count >= 45, "%zu flashes", self.flash_count);
    for (size_t i = 0; i < 45; i++) {
        const game_hit *hit = &self.loop.hits[i];
        int64_t click_ns = clock == GAME_CLOCK_AUDIO ? self.handed_ns[i] : hit->played_ns;
        gap_ms += ms_from_ns(click_ns - self.flashes_ns[i]) / 45;
    }
    clock_split split = finish(&self);
    require(split.game_ms.min > -0.001 && split.game_ms.max < 32,
            "dial %g entered game_ms: %g to %g", dial_ms, split.game_ms.min, split.game_ms.max);
    return gap_ms;
}

static void the_dial_moves_the_sound_against_the_flash_on_every_clock(void **state)
{
    (void)state;
    static const double dials_ms[] = {1, 40, -40, 650};
    for (int vsync = 0; vsync <= 1; vsync++) {
        double refresh_hz = vsync ? 59.94 : 0;
        assert_near(click_after_flash_ms(GAME_CLOCK_AUDIO, 0, refresh_hz), 0, 0.001);
        for (game_clock clock = GAME_CLOCK_PHYSICS; clock <= GAME_CLOCK_AUDIO; clock++)
            for (size_t row = 0; row < sizeof dials_ms / sizeof *dials_ms; row++) {
                double moved_ms = click_after_flash_ms(clock, 0, refresh_hz) -
                                  click_after_flash_ms(clock, dials_ms[row], refresh_hz);
                /* With vsync, a later start meets the refreshes at other phases. */
                require(fabs(moved_ms - dials_ms[row]) < (vsync && dials_ms[row] > 0 ? 0.8 : 0.01),
                        "%s, vsync %d: dial %g moved it %g", game_clock_name(clock), vsync,
                        dials_ms[row], moved_ms);
            }
    }
}

static void no_keys_make_it_flash_more_than_three_times_a_second(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 50; seed++) {
        thock_random random = {seed};
        machine self;
        start(&self, (clocks_config){.settings = {.interval_ms = 50}, .on_screen = true});
        for (int key = 0; key < 30; key++) {
            run_for(&self, thock_random_between(&random, 0.01, 1.2));
            self.loop.clock = (game_clock)thock_random_below(&random, GAME_CLOCK_COUNT);
            self.loop.dial_ns += ns_from_ms(thock_random_between(&random, -10, 10));
            game_start_round(&self.loop, self.now_ns);
        }
        assert_true(self.flash_count > 20);
        for (size_t i = 3; i < self.flash_count; i++)
            assert_true(self.flashes_ns[i] - self.flashes_ns[i - 3] > NS_PER_S);
        game_free(&self.loop);
    }
}

static void a_pause_stops_the_hits(void **state)
{
    (void)state;
    machine self;
    start(&self, (clocks_config){0});
    run_for(&self, 1);
    clocks_click clicks[MAX_HITS];
    size_t before = game_recent_clicks(&self.loop, clicks, MAX_HITS);
    assert_true(before > 0);
    self.loop.paused = true;
    game_start_round(&self.loop, self.now_ns);
    run_for(&self, 5);
    assert_int_equal(finish(&self).scheduled, before);
}

static void a_sound_is_never_handed_over_before_it_is_played(void **state)
{
    (void)state;
    game_hit hit = {
        .click = {.clock_ms = 2}, .aim_ns = START_NS, .played_ns = START_NS + 2 * NS_PER_MS};
    game_hit_started(&hit, START_NS - 7 * NS_PER_MS);
    assert_near(hit.click.buffer_ms, 0, 1e-9);
    assert_near(hit.click.game_ms, 2, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_clock_waits_for_what_it_rides),
        cmocka_unit_test(slow_motion_stretches_the_wait_for_a_frame_but_not_for_a_block),
        cmocka_unit_test(the_timer_wanders_with_the_frames_and_does_not_fall_behind),
        cmocka_unit_test(the_dial_moves_the_sound_against_the_flash_on_every_clock),
        cmocka_unit_test(no_keys_make_it_flash_more_than_three_times_a_second),
        cmocka_unit_test(a_pause_stops_the_hits),
        cmocka_unit_test(a_sound_is_never_handed_over_before_it_is_played),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

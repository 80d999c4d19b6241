#include "calib/support/random.h"
#include "measure/clocks/click_finder.h"
#include "measure/dsp/interpolate.h"
#include "tests/support/test.h"

enum { RATE = 48000, CLICKS = 6, GAP_FRAMES = RATE / 5, TAKE_FRAMES = 4 * RATE, CHANNELS = 2 };

typedef struct {
    double delay_frames, gain, noise_rms;
    double echo_frames, echo_gain;
    int reflections;      /* faint ones, over the 100 ms after the direct sound */
    unsigned lost_clicks; /* a bit for each */
    bool clacks;
    uint64_t seed;
} path;

static click_bank bank;

static void add_click(thock_signal take, size_t click, double delay_frames, double gain)
{
    thock_signal sound = thock_signal_shifted(bank.sounds[click], (int64_t)click * GAP_FRAMES);
    thock_span span = thock_span_shifted(thock_signal_span(sound), (int64_t)delay_frames);
    thock_signal late =
        thock_delayed(sound, (thock_lag){.frames = delay_frames}, thock_span_widened(span, 64));
    thock_signal_add(take, late, gain);
    thock_signal_free(&late);
}

/* The clicks come back on the second channel only. */
static void search_all(path way, click_search found[CLICKS])
{
    thock_random random = {way.seed};
    thock_signal take = thock_signal_new((thock_span){0, TAKE_FRAMES});
    for (size_t click = 0; click < CLICKS; click++) {
        if (way.lost_clicks >> click & 1)
            continue;
        add_click(take, click, way.delay_frames, way.gain);
        add_click(take, click, way.delay_frames + way.echo_frames, way.gain * way.echo_gain);
        thock_random room = {0};
        for (int i = 0; i < way.reflections; i++) {
            size_t frames = (size_t)way.delay_frames + 20 + thock_random_below(&room, RATE / 10);
            thock_signal_add(
                take,
                thock_signal_shifted(bank.sounds[click], (int64_t)(click * GAP_FRAMES + frames)),
                way.gain * thock_random_between(&room, -0.6, 0.6));
        }
    }
    click_finder finder;
    assert_true(click_finder_init(&finder, &bank, CHANNELS));
    for (size_t i = 0; i < TAKE_FRAMES; i++) {
        double clack = way.clacks ? 0.3 * exp(-(double)(i % 7001) / 150) : 0;
        float frame[CHANNELS] = {
            (float)(way.noise_rms * thock_random_between(&random, -1.7, 1.7)),
            (float)(take.samples[i] + (way.noise_rms + clack) * thock_random_normal(&random))};
        click_finder_hear(&finder, frame, 1);
    }
    for (size_t click = 0; click < CLICKS; click++)
        found[click] = click_finder_search(&finder, click, (int64_t)click * GAP_FRAMES);
    click_finder_free(&finder);
    thock_signal_free(&take);
}

static void assert_found_as_sent(path way)
{
    click_search found[CLICKS];
    search_all(way, found);
    for (size_t click = 0; click < CLICKS; click++) {
        bool lost = way.lost_clicks >> click & 1;
        require(found[click].outcome == (lost ? SEARCH_MISSING : SEARCH_FOUND),
                "seed %d, click %zu: outcome %d", (int)way.seed, click, (int)found[click].outcome);
        if (!lost)
            assert_near(found[click].delay_frames, way.delay_frames,
                        fmin(found[click].uncertainty_frames, 1));
    }
}

static void each_click_is_found_with_others_on_their_way_and_a_lost_one_is_not(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        thock_random random = {seed};
        assert_found_as_sent((path){.delay_frames = thock_random_between(&random, 0, 2 * RATE),
                                    .gain = seed % 2 ? 0.2 : -0.2,
                                    .noise_rms = seed % 3 ? 0.003 : 0,
                                    .lost_clicks = 1U << thock_random_below(&random, CLICKS),
                                    .seed = seed});
    }
}

static void the_direct_sound_wins_over_a_louder_echo_even_in_reverberation(void **state)
{
    (void)state;
    assert_found_as_sent((path){
        .delay_frames = 2400, .gain = 0.1, .noise_rms = 1e-3, .echo_frames = 1200, .echo_gain = 2});
    click_search found[CLICKS];
    search_all((path){.delay_frames = 2400,
                      .gain = 0.03,
                      .noise_rms = 1e-3,
                      .echo_frames = 1200,
                      .echo_gain = 3.5,
                      .reflections = 2000},
               found);
    assert_int_equal(found[CLICKS - 1].outcome, SEARCH_FOUND);
    assert_near(found[CLICKS - 1].delay_frames, 2400, 1);
}

static void silence_noise_and_a_keys_clacks_are_no_clicks(void **state)
{
    (void)state;
    assert_found_as_sent((path){.lost_clicks = ~0U});
    for (uint64_t seed = 0; seed < 4; seed++)
        assert_found_as_sent(
            (path){.noise_rms = 0.01, .clacks = seed > 0, .lost_clicks = ~0U, .seed = seed});
}

static void on_a_quiet_path_the_click_before_is_no_early_arrival(void **state)
{
    (void)state;
    static const double NOISES[] = {0, 3e-6, 3e-5, 3e-4};
    for (size_t row = 0; row < sizeof NOISES / sizeof *NOISES; row++) {
        click_search found[CLICKS];
        search_all((path){.delay_frames = 3008, .gain = 0.25, .noise_rms = NOISES[row]}, found);
        for (size_t click = 0; click < CLICKS; click++)
            require(found[click].outcome == SEARCH_FOUND &&
                        found[click].uncertainty_frames < 0.002 * RATE,
                    "noise %g, click %zu: ± %g frames", NOISES[row], click,
                    found[click].uncertainty_frames);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_quiet_path_the_click_before_is_no_early_arrival),
        cmocka_unit_test(each_click_is_found_with_others_on_their_way_and_a_lost_one_is_not),
        cmocka_unit_test(the_direct_sound_wins_over_a_louder_echo_even_in_reverberation),
        cmocka_unit_test(silence_noise_and_a_keys_clacks_are_no_clicks),
    };
    int failures = click_bank_init(&bank, RATE) ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    click_bank_free(&bank);
    return failures;
}

/* thock watch and sync on a real sound server and X server, against a small game that knows its own
 * truth. The game is this program, started again with the argument "game". */
#include "calib/os/clock.h"
#include "calib/support/random.h"
#include "calib/support/summary.h"
#include "calib/support/text.h"
#include "tests/support/desktop.h"
#include "tests/support/lab.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <pulse/pulseaudio.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    RATE = 44100,
    BLOCK = 441,
    QUEUED_BLOCKS = 12,
    CLICK_FRAMES = 900,
    SIZE_PX = 200,
    PRESSES = 8
};
#define TITLE "A little game"

typedef struct {
    int64_t mixed, click_at;
    bool wants_click, has_told;
} mixer;

static double now_s(void)
{
    return s_from_ns(thock_now_ns());
}

static void mix(pa_stream *stream, size_t bytes, void *user)
{
    mixer *game = user;
    for (float block[BLOCK]; bytes >= sizeof block; bytes -= sizeof block) {
        if (game->wants_click)
            *game = (mixer){game->mixed, .click_at = game->mixed};
        for (int i = 0; i < BLOCK; i++) {
            int64_t age = game->mixed++ - game->click_at;
            block[i] = age < CLICK_FRAMES ? 0.3F * cosf(0.2F * (float)age) : 0;
        }
        pa_stream_write(stream, block, sizeof block, NULL, 0, PA_SEEK_RELATIVE);
    }
}

/* By the playing stream's own timing, of which thock sees nothing. */
static void tell_sound(pa_stream *stream, int succeeded, void *user)
{
    mixer *game = user;
    const pa_timing_info *timing = succeeded ? pa_stream_get_timing_info(stream) : NULL;
    if (!timing || game->has_told)
        return;
    double past_frames = (double)timing->read_index / sizeof(float) - (double)game->click_at;
    if (past_frames < 0)
        return;
    game->has_told = true;
    double ahead_s = ((double)timing->sink_usec - (double)pa_timeval_age(&timing->timestamp)) / 1e6;
    printf("sound %.6f\n", now_s() + ahead_s - past_frames / RATE);
}

static pa_stream *start_sound(pa_mainloop *loop, mixer *game)
{
    pa_context *context = pa_context_new(pa_mainloop_get_api(loop), TITLE);
    pa_context_connect(context, NULL, PA_CONTEXT_NOAUTOSPAWN, NULL);
    while (pa_context_get_state(context) != PA_CONTEXT_READY)
        pa_mainloop_iterate(loop, 1, NULL);
    pa_stream *stream =
        pa_stream_new(context, "clicks", &(pa_sample_spec){PA_SAMPLE_FLOAT32NE, RATE, 1}, NULL);
    pa_stream_set_write_callback(stream, mix, game);
    pa_buffer_attr sizes = {UINT32_MAX, QUEUED_BLOCKS * BLOCK * sizeof(float), UINT32_MAX,
                            BLOCK * sizeof(float), UINT32_MAX};
    pa_stream_connect_playback(stream, NULL, &sizes, PA_STREAM_EARLY_REQUESTS, NULL, NULL);
    while (pa_stream_get_state(stream) != PA_STREAM_READY)
        pa_mainloop_iterate(loop, 1, NULL);
    return stream;
}

/* Any key or button clicks, and the window is white while it is down. */
static int play_game(void)
{
    static mixer game = {.click_at = -CLICK_FRAMES, .has_told = true};
    pa_mainloop *loop = pa_mainloop_new();
    pa_stream *stream = start_sound(loop, &game);
    Display *display = XOpenDisplay(NULL);
    Window window =
        XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, SIZE_PX, SIZE_PX, 0, 0, 0);
    XStoreName(display, window, TITLE);
    XChangeProperty(display, window, XInternAtom(display, "_NET_WM_PID", False), XA_CARDINAL, 32,
                    PropModeReplace, (unsigned char *)&(long){getpid()}, 1);
    XSelectInput(display, window,
                 KeyPressMask | KeyReleaseMask | ButtonPressMask | ButtonReleaseMask);
    XMapWindow(display, window);
    XSync(display, False);
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    printf("window %lu\n", window);
    for (long turn = 0; pa_mainloop_iterate(loop, 0, NULL) >= 0; turn++) {
        while (XPending(display)) {
            XEvent event;
            XNextEvent(display, &event);
            if (event.type == ButtonPress || event.type == ButtonRelease)
                event.type = event.type == ButtonPress ? KeyPress : KeyRelease;
            if (event.type != KeyPress && event.type != KeyRelease)
                continue;
            game.wants_click |= event.type == KeyPress;
            XSetWindowBackground(display, window, event.type == KeyPress ? 0xffffff : 0);
            XClearWindow(display, window);
            XSync(display, False);
            printf("%s %.6f\n", event.type == KeyPress ? "picture" : "released", now_s());
        }
        if (!game.has_told && turn % 10 == 0)
            pa_operation_unref(pa_stream_update_timing_info(stream, tell_sound, &game));
        thock_os_sleep_ms(0.5);
    }
    return 0;
}

static process game;

/* An output that rewinds is the harder one to time, and takes 2 s longer to start. */
static void start_game(bool output_rewinds)
{
    lab_start_pulseaudio();
    RUN("pactl", "load-module", "module-null-sink", "sink_name=game",
        output_rewinds ? "norewinds=0" : "norewinds=1");
    assert_int_equal(RUN("pactl", "set-default-sink", "game").exit_code, 0);
    lab_start_display(640, 480);
    game = START("/proc/self/exe", "game");
    desktop_find_window();
}

static int stop_game(void **state)
{
    process_stop(&game);
    return desktop_stop(state);
}

/* The moments that the game has printed after this word. Returns how many. */
static size_t told(const char *word, double *moments_s, size_t capacity)
{
    size_t count = 0;
    for (const char *at = read_whole_file(game.out_path, NULL);
         (at = strstr(at, word)) && count < capacity; at++)
        moments_s[count++] = strtod(at + strlen(word), NULL);
    return count;
}

static size_t times_told(const char *word)
{
    double moments_s[64];
    return told(word, moments_s, 64);
}

/* The median, since a shared machine may hold up one or another press. */
static double error_ms(json_t *answer, const char *field, const char *word)
{
    double truths_s[4 * PRESSES], errors_ms[PRESSES];
    size_t truths = told(word, truths_s, 4 * PRESSES), count = 0;
    for (size_t i = 0; i < PRESSES; i++) {
        json_t *press = json_array_get(json_at(answer, "presses"), i);
        double at_s = number_at(press, "at_s") + number_at(press, field) / 1000,
               nearest_s = INFINITY;
        for (size_t other = 0; other < truths; other++)
            if (fabs(at_s - truths_s[other]) < fabs(nearest_s))
                nearest_s = at_s - truths_s[other];
        if (!isnan(at_s))
            errors_ms[count++] = 1000 * nearest_s;
    }
    require(count > PRESSES / 2, "%s in only %zu presses", field, count);
    return thock_median(errors_ms, count);
}

static void check_times(json_t *answer)
{
    assert_true(number_at(answer, "uncertainty_ms") < 4);
    assert_near(error_ms(answer, "sound_ms", "sound"), 0, number_at(answer, "uncertainty_ms"));
    assert_near(error_ms(answer, "picture_ms", "picture"), 0, 3);
    assert_string_equal(text_at(answer, "window"), TITLE);
}

static void times_agree_with_the_games_own(void **state)
{
    (void)state;
    start_game(true);
    desktop_set_focus(false);
    json_t *answer = ASK_THOCK(4, "watch", "--key", "space,click", "--window", "little",
                               "--presses", "8", "--gap-ms", "400", "--max-ms", "20");
    check_times(answer);
    assert_string_equal(text_at(answer, "method"), "silence");
    assert_true(number_at(answer, "shares.queue_ms") > 50);
    assert_true(times_told("picture") >= PRESSES);
    assert_int_equal(times_told("released"), times_told("picture"));
}

static void presses_by_hand_are_timed_and_no_other_key_is_noted(void **state)
{
    (void)state;
    start_game(false);
    process thock = START_THOCK("watch", "--key", "a", "--by-hand", "--presses", "8", "--gap-ms",
                                "300", "--json");
    thock_random random = {1};
    desktop_press("b");
    thock_os_sleep_ms(1600);
    desktop_press("b");
    for (int press = 0; press < PRESSES + 3 && process_is_running(&thock); press++) {
        thock_os_sleep_ms(thock_random_between(&random, 300, 550));
        desktop_press("a");
    }
    json_t *answer = answer_of(process_wait(&thock, 10), 0);
    check_times(answer);
    double pictures_s[2];
    told("picture", pictures_s, 2);
    assert_true(number_at(answer, "presses.0.at_s") > pictures_s[1] + 0.1);
}

static void sync_times_the_hits_and_presses_nothing(void **state)
{
    (void)state;
    enum { MOST_HITS = 60 };
    start_game(false);
    process thock = START_THOCK("sync", "--window", "little", "--seconds", "10", "--json");
    thock_random random = {2};
    size_t hits = 0;
    for (; hits < MOST_HITS && process_is_running(&thock); hits++) {
        desktop_press("a");
        thock_os_sleep_ms(thock_random_between(&random, 300, 700));
    }
    json_t *answer = answer_of(process_wait(&thock, 30), 0);
    double delays_ms[MOST_HITS], pictures_s[MOST_HITS];
    assert_int_equal(told("picture", pictures_s, MOST_HITS), hits);
    size_t sounds = told("sound", delays_ms, MOST_HITS);
    for (size_t i = 0, hit = 0; i < sounds; i++) {
        while (hit + 1 < hits && pictures_s[hit + 1] < delays_ms[i])
            hit++;
        delays_ms[i] = 1000 * (delays_ms[i] - pictures_s[hit]);
    }
    assert_near(number_at(answer, "sound_after_picture_ms.median"), thock_median(delays_ms, sounds),
                number_at(answer, "uncertainty_ms"));
}

static void wait_for_presses(size_t count)
{
    for (int tries = 0; times_told("picture") < count; tries++) {
        require(tries < 2000, "the key was never pressed");
        thock_os_sleep_ms(5);
    }
}

static void no_key_goes_astray_or_stays_down(void **state)
{
    (void)state;
    start_game(false);
    process thock = START_THOCK("watch", "--key", "space", "--json");
    wait_for_presses(1);
    kill(thock.id, SIGHUP); /* which ends a program at once */
    process_wait(&thock, 10);
    thock_os_sleep_ms(50);
    assert_int_equal(times_told("released"), times_told("picture"));

    thock = START_THOCK("watch", "--key", "space", "--gap-ms", "300", "--json");
    wait_for_presses(times_told("picture") + 1);
    desktop_set_focus(false);
    json_t *answer = answer_of(process_wait(&thock, 10), 3);
    assert_contains(text_at(answer, "warnings.0.message"), "lost the focus");
    assert_contains(text_at(ASK_THOCK(1, "watch", "--key", "space"), "error.message"), TITLE);
}

static void the_terminal_gets_no_key(void **state)
{
    (void)state;
    start_game(false);
    char id[32];
    double window = 0;
    assert_int_equal(told("window", &window, 1), 1);
    thock_print_to(id, sizeof id, "%.0f", window);
    setenv("WINDOWID", id, 1);
    json_t *answer = ASK_THOCK(1, "watch", "--key", "space");
    unsetenv("WINDOWID");
    assert_contains(text_at(answer, "error.message"), "no key was pressed");
    assert_int_equal(times_told("picture"), 0);
}

static void the_displays_death_is_an_error_like_any_other(void **state)
{
    (void)state;
    lab_start_pulseaudio();
    process *display = lab_start_display(640, 480);
    game = START("/proc/self/exe", "game");
    for (int tries = 0; times_told("window") == 0 && tries < 1000; tries++)
        thock_os_sleep_ms(10);
    process thock = START_THOCK("watch", "--key", "space", "--window", TITLE, "--json");
    wait_for_presses(1);
    process_stop(display);
    assert_contains(text_at(answer_of(process_wait(&thock, 10), 1), "error.message"),
                    "display closed");
}

int main(int argument_count, char **arguments)
{
    if (argument_count > 1 && strcmp(arguments[1], "game") == 0)
        return play_game();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(times_agree_with_the_games_own, stop_game),
        cmocka_unit_test_teardown(presses_by_hand_are_timed_and_no_other_key_is_noted, stop_game),
        cmocka_unit_test_teardown(sync_times_the_hits_and_presses_nothing, stop_game),
        cmocka_unit_test_teardown(no_key_goes_astray_or_stays_down, stop_game),
        cmocka_unit_test_teardown(the_terminal_gets_no_key, stop_game),
        cmocka_unit_test_teardown(the_displays_death_is_an_error_like_any_other, stop_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

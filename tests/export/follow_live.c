/* Games follow the output, and one that is running is left for later. The stand-in is seen by every
 * thock on the machine, so no other test may run beside this one. */
#include "calib/os/clock.h"
#include "tests/support/lab.h"
#include "tests/support/set_ups.h"
#include "tests/support/test.h"

#include <unistd.h>

static process start_itgmania(void)
{
    const char *program = install("games/itgmania", "");
    assert_int_equal(unlink(program) | symlink("/bin/sleep", program), 0);
    return START(program, "60");
}

static void a_running_game_is_left_and_follows_once_it_is_closed(void **state)
{
    (void)state;
    process game = start_itgmania();
    json_t *answer = NULL;
    for (int tries = 0; tries < 100 && !has_warning(answer, "running"); tries++)
        answer = ASK_THOCK(0, "export", "itgmania", "--played-late-ms", "1");
    assert_true(has_warning(answer, "running"));
    ASK_THOCK(3, "export", "itgmania", "--played-late-ms", "1", "--write");

    answer = ASK_THOCK(3, "use", "earbuds", "--from", "wired", "--write");
    assert_contains(text_at(answer, "games.1.problem"), "ITGmania is running");
    assert_offsets(-187, -9);
    process_stop(&game);
    ASK_THOCK(0, "use", "earbuds", "--write");
    assert_offsets(-187, -189);
    ASK_THOCK(0, "use", "--undo");
    assert_offsets(-7, -9);
}

#define WAIT_UNTIL(condition)                                    \
    for (int tries = 0; !(condition); tries++) {                 \
        require(tries < 400, "never came true: %s", #condition); \
        thock_os_sleep_ms(50);                                   \
    }

static bool offsets_are(double osu_ms, double itg_ms)
{
    return offset_ms("osu-lazer") == osu_ms && fabs(offset_ms("itgmania") - itg_ms) < 1e-6;
}

static json_t *status(void)
{
    return RUN_THOCK("status", "--json").json;
}

static void choose_output(const char *sink)
{
    assert_int_equal(RUN("pactl", "set-default-sink", sink).exit_code, 0);
}

static void the_games_follow_the_output_and_a_running_one_when_it_ends(void **state)
{
    lab_start_pulseaudio();
    assert_int_equal(enter_players_home(state) | setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1),
                     0);
    static const char *const sinks[][3] = {
        {"wired", "sink_name=wired", "sink_properties=device.description=wired"},
        {"earbuds", "sink_name=earbuds", "sink_properties=device.description=earbuds"}};
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(
            RUN("pactl", "load-module", "module-null-sink", sinks[i][1], sinks[i][2]).exit_code, 0);
        ASK_THOCK(0, "profile", "set", sinks[i][0], "--output", sinks[i][0]);
    }
    ASK_THOCK(1, "profile", "set", "earbuds", "--output", "unplugged");
    assert_string_equal(
        text_at(ASK_THOCK(0, "profile", "set", "earbuds", "--output", "BUDS"), "output"),
        "earbuds");
    choose_output("wired");
    ASK_THOCK(0, "use", "wired", "--from", "wired", "--write");
    process follower = START_THOCK("follow");
    WAIT_UNTIL(json_is_true(json_at(status(), "following")));
    assert_contains(RUN_THOCK("follow").out, "already");
    choose_output("earbuds");
    WAIT_UNTIL(offsets_are(-187, -189));

    process game = start_itgmania();
    choose_output("wired");
    WAIT_UNTIL(offsets_are(-7, -189));
    assert_string_equal(text_at(status(), "games.1.state"), "running");
    process_stop(&game);
    WAIT_UNTIL(offsets_are(-7, -9));
    tune_in_game("osu-lazer", -187); /* it was open, unseen, and has saved over the switch */
    WAIT_UNTIL(offsets_are(-7, -9));

    ASK_THOCK(0, "follow", "--stop");
    process_result ended = process_wait(&follower, 10);
    assert_int_equal(ended.exit_code, 0);
    assert_contains(ended.err, "ITGmania switches to wired when you close it");
    assert_contains(RUN_THOCK("follow", "--stop").out, "were not following");
    choose_output("earbuds");
    ASK_THOCK(0, "follow", "--once");
    assert_offsets(-187, -189);
    assert_true(json_is_true(json_at(ASK_THOCK(0, "follow", "--at-login", "on"), "at_login")));
    assert_true(json_is_false(json_at(ASK_THOCK(0, "follow", "--at-login", "off"), "at_login")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_running_game_is_left_and_follows_once_it_is_closed,
                               enter_players_home),
        LIVE_TEST(the_games_follow_the_output_and_a_running_one_when_it_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "calib/support/array.h"
#include "calib/support/units.h"
#include "tests/support/lab.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <jack/jack.h>
#include <thock/time.h>

static void a_working_desktop_passes_and_its_games_are_shown_below_the_home_folder(void **state)
{
    (void)state;
    lab_start_pipewire(1024);
    lab_start_display(800, 600);
    assert_int_equal(RUN("mkdir", "-p", scratch_path(".local/share/osu")).exit_code, 0);
    scratch_write_text(".local/share/osu/game.ini", "AudioOffset = 0.0\nRuleset = osu\n");
    int64_t started_ns = thock_now_ns();
    json_t *answer = ASK_THOCK(0, "doctor", "--buffer-ms", "128");
    assert_true(thock_now_ns() - started_ns < 30 * NS_PER_S);
    json_t *checks = json_at(answer, "checks");
    assert_int_equal(json_array_size(checks), 6);
    for (size_t i = 0; i < json_array_size(checks); i++)
        assert_string_equal(text_at(json_array_get(checks, i), "state"), "ok");
    assert_contains(text_at(answer, "checks.3.facts.0"), "round trip");
    assert_contains(text_at(answer, "checks.5.facts.0"), ": ~/.local/share/osu/game.ini");
}

static void with_no_sound_card_it_says_so_and_passes_nothing_unchecked(void **state)
{
    (void)state;
    json_t *answer = ASK_THOCK(1, "doctor");
    assert_string_equal(text_at(answer, "checks.1.state"), "problem");
    assert_contains(text_at(answer, "checks.1.advice.0"), "No sound card");
    assert_string_equal(text_at(answer, "checks.2.state"), "skipped");
    assert_string_equal(text_at(answer, "checks.3.state"), "skipped");
}

static void a_server_that_is_out_of_reach_is_not_said_to_be_absent(void **state)
{
    (void)state;
    lab_start_pulseaudio();
    setenv("ALSA_CONFIG_PATH", scratch_path("absent.conf"), 1);
    json_t *answer = ASK_THOCK(1, "doctor");
    use_alsa_devices(false);
    assert_contains(text_at(answer, "checks.1.advice.0"), "libasound2-plugins");
}

static void a_muted_output_or_input_is_a_problem(void **state)
{
    (void)state;
    lab_start_pulseaudio();
    assert_int_equal(RUN("pactl", "set-sink-volume", "@DEFAULT_SINK@", "0").exit_code, 0);
    assert_int_equal(RUN("pactl", "set-source-mute", "@DEFAULT_SOURCE@", "1").exit_code, 0);
    json_t *answer = ASK_THOCK(1, "doctor");
    assert_string_equal(text_at(answer, "checks.1.state"), "problem");
    assert_contains(text_at(answer, "checks.1.advice.0"), "The output is muted");
    assert_contains(text_at(answer, "checks.1.advice.1"), "The input is muted");
    assert_string_equal(text_at(answer, "checks.3.state"), "skipped");
}

static void a_device_does_not_give_its_owner_away(void **state)
{
    (void)state;
    lab_start_jack(48000, 1024);
    setenv("USER", "qwerty", 1);
    const char *names[] = {"Asdf's buds", "qwerty@desk", "Zxcv ASDF’S Pro", "Casque de Zxcv Asdf",
                           "Sortie de ligne"};
    jack_client_t *clients[THOCK_COUNT(names)];
    for (size_t i = 0; i < THOCK_COUNT(names); i++) {
        clients[i] = jack_client_open(names[i], JackNoStartServer, NULL);
        require(
            clients[i] &&
                jack_port_register(clients[i], "in", JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0) &&
                jack_activate(clients[i]) == 0,
            "no client");
    }
    const char *block = RUN_THOCK("doctor", "--output", "absent").out;
    for (size_t i = 0; i < THOCK_COUNT(names); i++)
        jack_client_close(clients[i]);
    assert_contains(block, "- USER buds");
    assert_contains(block, "- USER@desk");
    assert_contains(block, "- USER Pro");
    assert_contains(block, "- Casque de USER USER");
    assert_contains(block, "- Sortie de ligne");
    assert_contains(block, "PROBLEM: No output is named");
    assert_true(!strstr(block, "Asdf") && !strstr(block, "Zxcv") && !strstr(block, "qwerty"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(with_no_sound_card_it_says_so_and_passes_nothing_unchecked),
        LIVE_TEST(a_working_desktop_passes_and_its_games_are_shown_below_the_home_folder),
        LIVE_TEST(a_server_that_is_out_of_reach_is_not_said_to_be_absent),
        LIVE_TEST(a_muted_output_or_input_is_a_problem),
        LIVE_TEST(a_device_does_not_give_its_owner_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

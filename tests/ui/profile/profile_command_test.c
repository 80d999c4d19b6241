#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <thock/profile.h>
#include <unistd.h>

static void set_changes_only_what_is_given(void **state)
{
    (void)state;
    ASK_THOCK(0, "profile", "set", "tv", "--audio-ms", "1,32", "--reported-ms", "20");
    ASK_THOCK(0, "profile", "set", "tv", "--video-ms", "-60");
    json_t *shown = ASK_THOCK(0, "profile", "show", "tv");
    assert_near(number_at(shown, "audio_ms"), 1.32, 0);
    assert_near(number_at(shown, "reported_ms"), 20, 0);
    assert_true(json_is_null(json_at(shown, "round_trip_ms")));
    assert_contains(text_at(shown, "verdict"), "Sound is 1.32 ms late. The picture's offset is");
    ASK_THOCK(0, "profile", "remove", "tv");
    assert_int_equal(json_array_size(json_at(ASK_THOCK(0, "profile", "list"), "profiles")), 0);
}

static void a_damaged_profile_is_listed_and_kept(void **state)
{
    (void)state;
    const char *file = text_at(ASK_THOCK(0, "profile", "set", "cut", "--audio-ms", "1"), "file");
    assert_int_equal(truncate(file, 40), 0);
    assert_contains(text_at(ASK_THOCK(1, "profile", "show", "cut"), "error.message"), file);
    ASK_THOCK(1, "profile", "set", "cut", "--audio-ms", "2");
    json_t *listed = ASK_THOCK(0, "profile", "list");
    assert_string_equal(text_at(listed, "profiles.0.problem.code"), "bad_file");
    assert_true(has_warning(listed, "unreadable_profile"));
    assert_true(has_warning(ASK_THOCK(0, "profile", "remove", "cut"), "kept_aside"));
}

static void a_name_stays_text_on_the_terminal(void **state)
{
    (void)state;
    const char *name = "a\x1b[2J\nb";
    assert_string_equal(text_at(ASK_THOCK(0, "profile", "set", name, "--audio-ms", "1"), "name"),
                        name);
    assert_contains(RUN_THOCK("profile", "list").out, "a?[2J?b");
    ASK_THOCK(0, "profile", "remove", name);
}

static void the_list_never_says_that_sound_is_early(void **state)
{
    (void)state;
    thock_profile tapped = {.name = "wired", .audio = {THOCK_METHOD_TAPS, -30, 20}};
    assert_int_equal(thock_profile_save(&tapped, NULL), THOCK_OK);
    const char *listed = RUN_THOCK("profile", "list").out;
    assert_contains(listed, "Sound offset");
    assert_contains(listed, "taps 30 ms early");
    ASK_THOCK(0, "profile", "remove", "wired");
}

static void thocks_own_queue_and_a_lone_round_trip_are_shown(void **state)
{
    (void)state;
    thock_profile tapped = {
        .name = "tv", .audio = {THOCK_METHOD_TAPS, 215, 9}, .audio_queue_ms = 32};
    assert_int_equal(thock_profile_save(&tapped, NULL), THOCK_OK);
    assert_contains(RUN_THOCK("profile", "show", "tv").out, "32 ms");
    ASK_THOCK(0, "profile", "remove", "tv");
    ASK_THOCK(0, "profile", "set", "buds", "--round-trip-ms", "200");
    assert_contains(RUN_THOCK("profile", "list").out, "round trip only");
    ASK_THOCK(0, "profile", "remove", "buds");
}

static void wrong_usage_says_what_to_type(void **state)
{
    (void)state;
    assert_contains(text_at(ASK_THOCK(2, "profile", "shwo"), "error.message"), "profile show");
    assert_contains(text_at(ASK_THOCK(2, "profile", "set", "tv"), "error.message"), "--audio-ms");
    ASK_THOCK(2, "profile", "set", "", "--audio-ms", "1");
    ASK_THOCK(2, "profile", "show", "tv", "--audio-ms", "1");
    ASK_THOCK(1, "profile", "remove", "never saved");
}

static void a_figure_of_the_first_release_warns_until_it_is_typed_over(void **state)
{
    (void)state;
    scratch_write_text(".config/thock/buds.json",
                       "{\"format\": \"thock-profile\", \"version\": 1, \"reported_ms\": 8.7, "
                       "\"reported_method\": \"driver\", \"round_trip_ms\": 201.26, "
                       "\"round_trip_margin_ms\": 4.4, \"microphone\": \"Yeti\"}");
    const char *shown = RUN_THOCK("profile", "show", "buds").out;
    assert_contains(shown, "Round trip       201.3 ± 4.5 ms");
    assert_contains(shown, "Microphone       Yeti");
    assert_true(has_warning(ASK_THOCK(0, "profile", "set", "buds", "--audio-ms", "180"),
                            "old_reported_latency"));
    json_t *typed =
        ASK_THOCK(0, "profile", "set", "buds", "--reported-ms", "154", "--round-trip-ms", "200");
    assert_false(has_warning(typed, "old_reported_latency"));
    assert_true(json_is_null(json_at(typed, "microphone")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(set_changes_only_what_is_given),
        cmocka_unit_test(a_damaged_profile_is_listed_and_kept),
        cmocka_unit_test(a_name_stays_text_on_the_terminal),
        cmocka_unit_test(the_list_never_says_that_sound_is_early),
        cmocka_unit_test(thocks_own_queue_and_a_lone_round_trip_are_shown),
        cmocka_unit_test(wrong_usage_says_what_to_type),
        cmocka_unit_test(a_figure_of_the_first_release_warns_until_it_is_typed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

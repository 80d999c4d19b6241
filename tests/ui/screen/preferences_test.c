#include "calib/support/array.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "ui/screen/preferences.h"

static const char *write_settings(const char *text)
{
    setenv("XDG_CONFIG_HOME", scratch_path("settings"), 1);
    return scratch_write_text("settings/thock/screen.settings", text);
}

static void a_file_from_an_editor_reads_like_ours(void **state)
{
    (void)state;
    preferences chosen;
    write_settings(
        "\xEF\xBB\xBF{\r\n\"format\": 1, \"volume_percent\": 1e9,\r\n\"fullscreen\": true}");
    assert_int_equal(preferences_load(&chosen, NULL), THOCK_OK);
    assert_true(chosen.volume_percent == 100 && chosen.fullscreen && !chosen.no_flash);

    assert_int_equal(preferences_save(&(preferences){30, true, false, true}, NULL), THOCK_OK);
    assert_int_equal(preferences_load(&chosen, NULL), THOCK_OK);
    assert_true(chosen.volume_percent == 30 && !chosen.fullscreen && chosen.no_flash);
    assert_true(chosen.follow_offered);
}

static void an_earlier_releases_file_still_opens(void **state)
{
    (void)state;
    preferences chosen;
    write_settings("{\n  \"format\": 1,\n  \"volume_percent\": 40,\n  \"no_flash\": true,\n"
                   "  \"fullscreen\": false,\n  \"output\": \"TV\", \"games_output\": \"\"\n}\n");
    assert_int_equal(preferences_load(&chosen, NULL), THOCK_OK);
    assert_true(chosen.volume_percent == 40 && chosen.no_flash && !chosen.follow_offered);
}

static void a_file_that_does_not_load_is_kept_and_turns_flashes_off(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        thock_status status;
    } cases[] = {
        {"{\"format\": 1, \"no_fl", THOCK_BAD_FILE},
        {"{\"format\": 1, \"no_flash\": \"yes\"}", THOCK_BAD_FILE},
        {"[]", THOCK_BAD_FILE},
        {"{\"format\": 2, \"no_flash\": {}}", THOCK_NEWER_VERSION},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        const char *path = write_settings(cases[row].text);
        preferences chosen;
        thock_error error;
        assert_int_equal(preferences_load(&chosen, &error), cases[row].status);
        assert_contains(error.message, path);
        assert_true(chosen.no_flash && chosen.volume_percent == VOLUME_USUAL_PERCENT);
        assert_int_equal(preferences_save(&chosen, NULL), cases[row].status);
        assert_string_equal(read_whole_file(path, NULL), cases[row].text);
    }
}

static void the_file_is_not_taken_for_a_profile(void **state)
{
    (void)state;
    setenv("XDG_CONFIG_HOME", scratch_path("fresh"), 1);
    assert_int_equal(preferences_save(&(preferences){.volume_percent = 50}, NULL), THOCK_OK);
    assert_int_equal(json_array_size(json_at(ASK_THOCK(0, "profile", "list"), "profiles")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_file_is_not_taken_for_a_profile),
        cmocka_unit_test(an_earlier_releases_file_still_opens),
        cmocka_unit_test(a_file_from_an_editor_reads_like_ours),
        cmocka_unit_test(a_file_that_does_not_load_is_kept_and_turns_flashes_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

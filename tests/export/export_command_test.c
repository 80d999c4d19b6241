/* `thock export` as a player runs it. */
#include "calib/support/array.h"
#include "tests/support/games.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static void save_profile(const char *name, const char *audio_ms)
{
    ASK_THOCK(0, "profile", "set", name, "--audio-ms", audio_ms, "--video-ms", "0", "--reported-ms",
              "0");
}

static const char *lay_sample(const char *id)
{
    return lay_settings(id, sample_of(id)->before);
}

static void hits_12_ms_off_move_a_saved_40_and_show_the_sum(void **state)
{
    (void)state;
    const char *path = lay_settings("yarg", "{\"AudioCalibration\": 40}");
    const char *late = RUN_THOCK("export", "yarg", "--config", path, "--played-late-ms", "12").out;
    assert_contains(late, "AudioCalibration: 40 \xe2\x86\x92 52");
    assert_contains(late, "40 + 12 = 52 ms");
    assert_contains(RUN_THOCK("export", "yarg", "--config", path, "--played-early-ms", "12").out,
                    "40 - 12 = 28 ms");
    assert_contains(
        RUN_THOCK("export", "psych", "--current-ms", "40", "--played-late-ms", "12").out,
        "40 + 12 = 52 ms");
}

static void one_delay_is_said_in_words_and_exported_in_each_games_sign_and_unit(void **state)
{
    (void)state;
    save_profile("sixty", "60");
    static const char *const cases[][3] = {
        {"yarg", "\xe2\x86\x92 60\n", "in ms, late is positive"},
        {"quaver", "\xe2\x86\x92 -60\n", "in ms, late is negative"},
        {"etterna", "\xe2\x86\x92 -0.060000\n", "in seconds, late is negative"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        const char *out = RUN_THOCK("export", cases[row][0], "--profile", "sixty", "--config",
                                    lay_sample(cases[row][0]))
                              .out;
        assert_contains(out, "Sound is 60 ms late");
        assert_contains(out, cases[row][1]);
        assert_contains(out, cases[row][2]);
        assert_contains(out, "Close the game");
    }
}

static void a_typed_decimal_comma_is_a_point(void **state)
{
    (void)state;
    json_t *answer = ASK_THOCK(0, "export", "etterna", "--config", lay_sample("etterna"),
                               "--played-late-ms", "1,32");
    assert_string_equal(text_at(answer, "changes.0.old"), "0.000000");
    assert_string_equal(text_at(answer, "changes.0.new"), "-0.001320");
}

static void each_profile_exports_its_own_delay_and_an_unknown_one_lists_them(void **state)
{
    (void)state;
    save_profile("speakers", "25");
    save_profile("bluetooth", "210");
    assert_string_equal(
        text_at(ASK_THOCK(0, "export", "psych", "--profile", "speakers"), "changes.0.new"), "25");
    assert_string_equal(
        text_at(ASK_THOCK(0, "export", "psych", "--profile", "bluetooth"), "changes.0.new"), "210");
    const char *message =
        text_at(ASK_THOCK(1, "export", "psych", "--profile", "tv"), "error.message");
    assert_contains(message, "speakers");
    assert_contains(message, "bluetooth");
}

static void no_other_line_is_ever_printed(void **state)
{
    (void)state;
    save_profile("sixty", "60");
    const char *path = lay_sample("osu-lazer");
    static const char *const actions[] = {"--verbose", "--json", "--write", "--undo"};
    for (size_t game = 0; game < thock_game_count(); game++) {
        const thock_game *row = thock_game_at(game);
        for (size_t action = 0; row->file_name && action < THOCK_COUNT(actions); action++) {
            process_result result = RUN_THOCK("export", row->id, "--profile", "sixty", "--config",
                                              path, actions[action]);
            require(!strstr(result.out, "made-up") && !strstr(result.err, "made-up"), "%s %s",
                    row->id, actions[action]);
            assert_in_range(result.exit_code, 0, 1);
        }
    }
    assert_string_equal(read_whole_file(path, NULL), sample_of("osu-lazer")->before);
}

static void failures_have_their_exit_codes(void **state)
{
    (void)state;
    save_profile("far", "650");
    const char *path = lay_sample("osu-lazer");
    json_t *answer =
        ASK_THOCK(3, "export", "osu-lazer", "--profile", "far", "--config", path, "--write");
    assert_string_equal(text_at(answer, "error.code"), "out_of_range");
    assert_null(json_at(answer, "changes"));
    ASK_THOCK(1, "export", "yarg", "--profile", "far", "--config", path, "--write");
    ASK_THOCK(1, "export", "yarg", "--profile", "far", "--config", scratch_path("."));
    assert_string_equal(read_whole_file(path, NULL), sample_of("osu-lazer")->before);

    ASK_THOCK(2, "export");
    assert_contains(text_at(ASK_THOCK(2, "export", "quavr"), "error.message"), "quaver");
    assert_contains(text_at(ASK_THOCK(2, "export", "ultrastar"), "error.message"), "usdx");
    ASK_THOCK(2, "export", "yarg", "--write", "--undo");
    ASK_THOCK(2, "export", "yarg", "--profile", "far", "--played-late-ms", "1");
    ASK_THOCK(2, "export", "yarg", "--played-early-ms", "-12");
    ASK_THOCK(2, "export", "yarg", "--played-late-ms", "1", "--current-ms", "1");
    ASK_THOCK(2, "export", "bemuse", "--profile", "far", "--write");
    ASK_THOCK(2, "export", "bemuse", "--undo");
    ASK_THOCK(2, "export", "godot", "--played-late-ms", "1");
}

static void the_list_says_which_games_were_found(void **state)
{
    (void)state;
    scratch_write_text(".itgmania/Save/Preferences.ini", sample_of("itgmania")->before);
    json_t *games = json_at(ASK_THOCK(0, "export", "--list"), "games");
    const char *manual = read_whole_file(SOURCE_FOLDER "/docs/games.md", NULL);
    assert_int_equal(json_array_size(games), thock_game_count());
    for (size_t i = 0; i < json_array_size(games); i++) {
        json_t *game = json_array_get(games, i);
        bool laid = strcmp(text_at(game, "id"), "itgmania") == 0;
        assert_int_equal(json_is_string(json_at(game, "file")), laid);
        assert_contains(manual, text_at(game, "id"));
    }
    assert_contains(RUN_THOCK("export", "--list").out, ".itgmania/Save/Preferences.ini");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hits_12_ms_off_move_a_saved_40_and_show_the_sum),
        cmocka_unit_test(one_delay_is_said_in_words_and_exported_in_each_games_sign_and_unit),
        cmocka_unit_test(a_typed_decimal_comma_is_a_point),
        cmocka_unit_test(each_profile_exports_its_own_delay_and_an_unknown_one_lists_them),
        cmocka_unit_test(no_other_line_is_ever_printed),
        cmocka_unit_test(failures_have_their_exit_codes),
        cmocka_unit_test(the_list_says_which_games_were_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

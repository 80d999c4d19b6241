/* `thock use` as a player runs it. */
#include "tests/support/games.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/set_ups.h"
#include "tests/support/test.h"

static void a_preview_says_what_moves_and_why(void **state)
{
    (void)state;
    install(".local/share/osu-stable/osu!.Zoe.cfg", sample_of("osu-stable")->before);
    const char *out = RUN_THOCK("use", "tv", "--from", "wired", "--details").out;
    assert_contains(out, "Sound comes 100 ± 12 ms later");
    assert_contains(out, "AudioOffset: -7.0 → -107.0");
    assert_contains(out, "VisualDelaySeconds: 0.000000 → -0.060000");
    assert_contains(out, "Note/Beat Delay: change it by +100");
    assert_null(strstr(out, "made-up"));
    assert_offsets(-7, -9);

    json_t *answer = ASK_THOCK(0, "use", "tv", "--from", "wired", "--write");
    assert_near(number_at(answer, "sound_difference.ms"), 100, 0);
    assert_near(number_at(answer, "sound_difference.margin_ms"), hypot(8, 8), 0.002);
    assert_string_equal(text_at(answer, "games.0.basis"), "shifted");
    assert_string_equal(text_at(answer, "games.0.changes.0.new"), "-107.0");
    assert_true(json_is_null(json_at(answer, "games.0.problem")));
    assert_string_equal(text_at(ASK_THOCK(0, "use", "wired"), "games.0.basis"), "remembered");
    out = RUN_THOCK("use", "earbuds", "--from", "wired").out; /* but they are on the TV */
    assert_null(strstr(out, "Sound comes"));
}

static void failures_have_their_exit_codes(void **state)
{
    (void)state;
    ASK_THOCK(2, "use");
    ASK_THOCK(2, "use", "tv", "--undo");
    assert_contains(text_at(ASK_THOCK(2, "use", "tv"), "error.message"), "--from");
    assert_contains(text_at(ASK_THOCK(1, "use", "tv", "--from", "wird"), "error.message"), "wired");
    ASK_THOCK(1, "use", "--undo");
    assert_contains(text_at(ASK_THOCK(1, "export", "yarg", "--set-ms", "1"), "error.message"),
                    "--config");
    save_set_up("soundbar", 635, 10, 10);
    json_t *answer = ASK_THOCK(3, "use", "soundbar", "--from", "wired", "--write");
    assert_string_equal(text_at(answer, "games.0.problem_code"), "out_of_range");
    assert_offsets(-7, -659);
}

static void a_remembered_folder_and_a_typed_value_join_the_switch(void **state)
{
    (void)state;
    const char *path = install("elsewhere/quaver.cfg", sample_of("quaver")->before);
    ASK_THOCK(0, "export", "quaver", "--config", path, "--remember");
    ASK_THOCK(0, "export", "bemuse", "--set-ms", "30", "--write");
    ASK_THOCK(0, "use", "earbuds", "--from", "wired", "--write");
    assert_near(offset_ms("quaver"), -180, 0);
    assert_near(offset_ms("bemuse"), 210, 0);
}

static void an_engines_file_is_undone_write_by_write_even_past_a_forced_one(void **state)
{
    (void)state;
    const char *path = install("game/notes.json", "100% mine \xff\n");
    assert_contains(
        text_at(ASK_THOCK(1, "export", "json", "--profile", "tv", "--config", path, "--write"),
                "error.message"),
        "--force");
    ASK_THOCK(0, "export", "json", "--profile", "tv", "--config", path, "--write", "--force");
    ASK_THOCK(0, "export", "json", "--profile", "wired", "--config", path, "--write");
    ASK_THOCK(0, "export", "json", "--config", path, "--undo");
    const char *exported = read_whole_file(path, NULL);
    assert_contains(exported, "\"tv\"");
    install("game/notes.json", thock_make_path("%s// mine\n", exported).text);
    ASK_THOCK(1, "export", "json", "--config", path, "--undo");
    assert_contains(read_whole_file(path, NULL), "// mine");
    install("game/notes.json", exported);
    ASK_THOCK(0, "export", "json", "--config", path, "--undo");
    assert_string_equal(read_whole_file(path, NULL), "100% mine \xff\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_preview_says_what_moves_and_why, enter_players_home),
        cmocka_unit_test_setup(failures_have_their_exit_codes, enter_players_home),
        cmocka_unit_test_setup(a_remembered_folder_and_a_typed_value_join_the_switch,
                               enter_players_home),
        cmocka_unit_test_setup(an_engines_file_is_undone_write_by_write_even_past_a_forced_one,
                               enter_players_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Switching all games between profiles: no offset that the player trusts is ever lost. */
#include "calib/games/game_file.h"
#include "calib/games/stored.h"
#include "calib/support/array.h"
#include "tests/support/games.h"
#include "tests/support/notices.h"
#include "tests/support/scratch.h"
#include "tests/support/set_ups.h"
#include "tests/support/test.h"

static thock_switch result;
static thock_export_plan plan;

static void switch_expecting(thock_status status, thock_switch_request request)
{
    thock_error error = {0};
    thock_free_switch(&result);
    require(thock_switch_games(&request, &result, &error) == status, "%s", error.message);
}

static void use(const char *to, const char *from)
{
    switch_expecting(THOCK_OK, (thock_switch_request){to, from, .insists = true, .write = true});
}

static thock_status undo(void)
{
    thock_free_switch(&result);
    return thock_undo_switch(&result, NULL);
}

static const thock_switched_game *entry(const char *id)
{
    size_t index = 0;
    while (index < result.game_count && strcmp(result.games[index].plan.game->id, id) != 0)
        index++;
    require(index < result.game_count, "%s is not listed", id);
    return &result.games[index];
}

static void tuning_is_remembered_for_each_profile_and_comes_back(void **state)
{
    (void)state;
    switch_expecting(THOCK_BAD_ARGUMENT, (thock_switch_request){"earbuds", .write = true});
    switch_expecting(THOCK_OK, (thock_switch_request){"earbuds", .from = "wired"});
    char name[THOCK_PROFILE_TEXT_BYTES];
    assert_false(thock_games_profile(name));
    assert_offsets(-7, -9);

    use("earbuds", "wired");
    assert_offsets(-187, -189);
    assert_int_equal(entry("itgmania")->plan.basis, THOCK_BASIS_SHIFTED);
    assert_int_equal(entry("itgmania")->plan.change_count, 1);
    assert_true(thock_games_profile(name));
    assert_string_equal(name, "earbuds");
    tune_in_game("osu-lazer", -190);
    use("wired", NULL);
    assert_offsets(-7, -9);
    use("earbuds", NULL);
    assert_offsets(-190, -189);
    assert_int_equal(entry("osu-lazer")->plan.basis, THOCK_BASIS_REMEMBERED);

    use("wired", NULL);
    save_set_up("earbuds", 135, 10, 10);
    switch_expecting(THOCK_OK, (thock_switch_request){"earbuds", .afresh = true, .write = true});
    assert_offsets(-157, -159);
}

/* Sound 100 ms later, of which the driver reports 30, and the picture 60 later. */
static void a_shift_gives_what_two_first_guesses_differ_by_and_returns_every_byte(void **state)
{
    thock_profile first = example_profile(), second = first;
    strcpy(second.name, "second");
    second.audio.ms += 100;
    second.round_trip.ms += 100;
    second.reported.ms += 30;
    second.video = (thock_figure){THOCK_METHOD_TAPS, first.video.ms + 60, 5};
    for (const game_sample *sample = game_samples; sample->id; sample++) {
        assert_int_equal(enter_players_home(state), 0);
        assert_int_equal(thock_profile_save(&first, NULL) | thock_profile_save(&second, NULL),
                         THOCK_OK);
        const char *guessed = lay_settings(sample->id, sample->after),
                   *path = lay_settings(sample->id, sample->after);
        write_export(request_for(sample->id, guessed, &second), &plan);
        assert_int_equal(thock_choose_place(plan.game, path, NULL), THOCK_OK);
        use("second", first.name);
        assert_string_equal(read_whole_file(path, NULL), read_whole_file(guessed, NULL));
        use(first.name, NULL);
        assert_string_equal(read_whole_file(path, NULL), sample->after);
    }
}

static void a_key_that_was_absent_is_absent_again(void **state)
{
    (void)state;
    const char *text = sample_of("performous")->before,
               *path = install(".config/performous/config.xml", text);
    use("earbuds", "wired");
    assert_near(offset_ms("performous"), 260, 1e-6);
    use("wired", NULL);
    assert_string_equal(read_whole_file(path, NULL), text);
}

static void a_game_that_has_gone_is_named_once_and_can_come_back(void **state)
{
    (void)state;
    const char *place = ".config/performous/config.xml",
               *path = install(place, sample_of("performous")->before);
    use("earbuds", "wired");
    assert_false(noticed(&result.notices, "game_gone"));
    const char *on_earbuds = read_whole_file(path, NULL);
    assert_int_equal(thock_os_remove(path), 0);
    use("tv", NULL);
    assert_true(noticed(&result.notices, "game_gone"));
    use("wired", NULL);
    assert_false(noticed(&result.notices, "game_gone"));
    install(place, on_earbuds);
    use("wired", NULL);
    assert_string_equal(read_whole_file(path, NULL), sample_of("performous")->before);
}

static void a_repeated_command_shifts_nothing_twice(void **state)
{
    (void)state;
    use("earbuds", "wired");
    tune_in_game("osu-lazer", -190);
    use("earbuds", "wired");
    assert_offsets(-190, -189);
    assert_true(noticed(&result.notices, "from_ignored"));
    use("wired", NULL);
    assert_offsets(-7, -9);

    tune_in_game("osu-lazer", -111); /* by hand, for the TV */
    use("earbuds", "tv");
    use("tv", NULL);
    assert_offsets(-111, -109);
    use("wired", NULL);
    assert_offsets(-7, -9);
}

static void a_game_that_cannot_follow_stays_or_is_moved_by_hand(void **state)
{
    (void)state;
    save_set_up("soundbar", 635, 10, 10);
    use("soundbar", "wired");
    assert_int_equal(entry("osu-lazer")->problem.status, THOCK_OUT_OF_RANGE);
    assert_offsets(-7, -659);
    use("wired", "soundbar");
    assert_offsets(-7, -9);
    use("soundbar", NULL);
    tune_in_game("osu-lazer", -500);
    use("wired", NULL);
    assert_offsets(-7, -9);
    use("soundbar", NULL);
    assert_offsets(-500, -659);
}

static void a_damaged_game_keeps_its_profile_until_it_is_mended(void **state)
{
    (void)state;
    install(".local/share/osu/game.ini", "");
    use("earbuds", "wired");
    assert_int_equal(result.problem_count, 1);
    install(".local/share/osu/game.ini", "AudioOffset = -7.0\n");
    use("earbuds", NULL);
    assert_offsets(-187, -189);
    assert_int_equal(undo(), THOCK_OK);
    assert_offsets(-7, -9);
}

static void old_values_put_back_by_the_game_are_not_taken_for_tuning(void **state)
{
    (void)state;
    use("earbuds", "wired");
    tune_in_game("osu-lazer", -7);
    use("earbuds", NULL);
    assert_offsets(-187, -189);

    save_set_up("speakers", -10, 10, 10); /* so close that the same value is a fair choice */
    use("wired", NULL);
    use("speakers", NULL);
    tune_in_game("osu-lazer", -7);
    use("speakers", NULL);
    assert_offsets(-7, -14);
}

static void undoing_the_first_switch_forgets_a_wrong_start(void **state)
{
    (void)state;
    use("earbuds", "tv");
    assert_int_equal(undo(), THOCK_OK);
    assert_offsets(-7, -9);
    assert_int_equal(undo(), THOCK_NOT_FOUND);
    undo_expecting(THOCK_NOT_FOUND, "osu-lazer", NULL, &plan);
    use("earbuds", "wired");
    assert_offsets(-187, -189);
    use("tv", NULL);
    assert_offsets(-107, -109);
}

static void undo_keeps_tuning_done_since_the_switch(void **state)
{
    (void)state;
    use("earbuds", "wired");
    use("tv", NULL);
    tune_in_game("osu-lazer", -111);
    assert_int_equal(undo(), THOCK_OK);
    assert_offsets(-187, -189);
    use("tv", NULL);
    assert_offsets(-111, -109);
}

static void one_games_export_and_undo_move_it_between_profiles(void **state)
{
    (void)state;
    use("tv", "wired");
    use("earbuds", NULL);
    undo_expecting(THOCK_OK, "osu-lazer", NULL, &plan);
    undo_expecting(THOCK_OK, "osu-lazer", NULL, &plan);
    use("wired", NULL);
    assert_offsets(-7, -9);

    thock_profile earbuds;
    assert_int_equal(thock_profile_load("earbuds", &earbuds, NULL), THOCK_OK);
    write_export(request_for("osu-lazer", NULL, &earbuds), &plan);
    use("earbuds", NULL);
    assert_offsets(-155, -189);
    use("wired", NULL);
    assert_offsets(-7, -9);
}

static void an_offset_that_a_first_guess_replaced_comes_back_with_its_profile(void **state)
{
    (void)state;
    thock_profile earbuds;
    assert_int_equal(thock_profile_load("earbuds", &earbuds, NULL), THOCK_OK);
    write_export(request_for("osu-lazer", NULL, &earbuds), &plan);
    tune_in_game("osu-lazer", -170);
    use("wired", "wired");
    assert_offsets(-7, -9);
    use("earbuds", NULL);
    assert_offsets(-170, -189);
}

static void a_game_that_is_found_later_is_asked_about_or_warned_of(void **state)
{
    (void)state;
    use("earbuds", "wired");
    install("Etterna/Save/Preferences.ini", "[Options]\nGlobalOffsetSeconds=-0.02\n");
    switch_expecting(THOCK_OK, (thock_switch_request){"tv", .write = false});
    assert_int_equal(entry("etterna")->problem.status, THOCK_AMBIGUOUS);
    use("wired", NULL);
    assert_true(noticed(&result.notices, "new_game"));
    assert_near(offset_ms("etterna"), 160, 1e-6);
    assert_int_equal(undo(), THOCK_OK);
    use("earbuds", "wired");
    assert_near(offset_ms("etterna"), -200, 1e-6);
    assert_offsets(-187, -189);
}

static void a_typed_in_game_gets_a_step_or_once_told_its_number(void **state)
{
    (void)state;
    use("earbuds", "wired");
    assert_string_equal(entry("psych")->plan.changes[0].new_text, "+180");
    assert_string_equal(entry("fnf")->plan.changes[0].new_text, "-180");
    thock_export_request told = request_for("psych", NULL, NULL);
    told.typed[0] = (thock_given_value){true, 200};
    write_export(told, &plan);
    use("wired", NULL);
    assert_string_equal(entry("psych")->plan.changes[0].new_text, "20");
    use("earbuds", NULL);
    assert_string_equal(entry("psych")->plan.changes[0].new_text, "200");
}

static void clone_hero_is_never_shifted_but_remembered_once_calibrated(void **state)
{
    (void)state;
    install(".clonehero/settings.ini", "[video]\nvsync = 0\n\n[offsets]\nvideo = 5\naudio = 12\n");
    for (int visit = 0; visit < 2; visit++) {
        use("wired", "wired");
        use("earbuds", NULL);
        assert_int_equal(entry("clone-hero")->plan.basis, THOCK_BASIS_UNTUNED);
        assert_near(offset_ms("clone-hero"), 12, 0);
    }
    tune_in_game("clone-hero", 190);
    use("wired", NULL);
    assert_near(offset_ms("clone-hero"), 12, 0);
    use("earbuds", NULL);
    assert_near(offset_ms("clone-hero"), 190, 0);
}

static void a_removed_profile_is_asked_about_and_a_damaged_memory_is_kept(void **state)
{
    (void)state;
    use("earbuds", "wired");
    assert_int_equal(thock_profile_remove("earbuds", NULL), THOCK_OK);
    use("tv", NULL);
    assert_offsets(-107, -109);
    assert_int_equal(thock_profile_remove("wired", NULL) | thock_profile_remove("tv", NULL), 0);
    save_set_up("buds", 165, 10, 10);
    use("buds", NULL);
    assert_int_equal(entry("osu-lazer")->problem.status, THOCK_AMBIGUOUS);
    save_set_up("telly", 85, 10, 10);
    use("telly", "telly");
    assert_offsets(-107, -109);

    thock_path path = thock_stored_path("journal.json");
    assert_int_equal(thock_write_file(path.text, "{", 1, NULL), THOCK_OK);
    switch_expecting(THOCK_BAD_FILE, (thock_switch_request){"buds", "telly", .write = true});
    assert_string_equal(read_whole_file(path.text, NULL), "{");
    assert_offsets(-107, -109);
}

#define AT_HOME(test) cmocka_unit_test_setup(test, enter_players_home)

int main(void)
{
    const struct CMUnitTest tests[] = {
        AT_HOME(tuning_is_remembered_for_each_profile_and_comes_back),
        AT_HOME(a_shift_gives_what_two_first_guesses_differ_by_and_returns_every_byte),
        AT_HOME(a_key_that_was_absent_is_absent_again),
        AT_HOME(a_game_that_has_gone_is_named_once_and_can_come_back),
        AT_HOME(a_repeated_command_shifts_nothing_twice),
        AT_HOME(a_game_that_cannot_follow_stays_or_is_moved_by_hand),
        AT_HOME(a_damaged_game_keeps_its_profile_until_it_is_mended),
        AT_HOME(old_values_put_back_by_the_game_are_not_taken_for_tuning),
        AT_HOME(undoing_the_first_switch_forgets_a_wrong_start),
        AT_HOME(undo_keeps_tuning_done_since_the_switch),
        AT_HOME(one_games_export_and_undo_move_it_between_profiles),
        AT_HOME(an_offset_that_a_first_guess_replaced_comes_back_with_its_profile),
        AT_HOME(a_game_that_is_found_later_is_asked_about_or_warned_of),
        AT_HOME(a_typed_in_game_gets_a_step_or_once_told_its_number),
        AT_HOME(clone_hero_is_never_shifted_but_remembered_once_calibrated),
        AT_HOME(a_removed_profile_is_asked_about_and_a_damaged_memory_is_kept),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    thock_free_switch(&result);
    return failed;
}

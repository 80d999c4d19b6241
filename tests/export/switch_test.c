/* Switching all games between profiles: no offset that the player trusts is ever lost. */
#include "calib/games/history.h"
#include "calib/games/stored.h"
#include "calib/games/switch.h"
#include "calib/os/clock.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "tests/support/games.h"
#include "tests/support/notices.h"
#include "tests/support/scratch.h"
#include "tests/support/set_ups.h"
#include "tests/support/test.h"

#include <time.h>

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

static void tie(const char *name, const char *output)
{
    thock_profile profile;
    assert_int_equal(thock_profile_load(name, &profile, NULL), THOCK_OK);
    thock_copy_text(profile.output, sizeof profile.output, output);
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
}

static void start_on_the_speakers(void)
{
    tie("wired", "Speakers");
    tie("earbuds", "Buds");
    use("wired", "wired");
}

static void follow(const char *output)
{
    thock_error error = {0};
    thock_free_switch(&result);
    require(thock_follow_output(output, &result, &error) == THOCK_OK, "%s", error.message);
}

static thock_game_state state_on(const char *output, const char *id)
{
    thock_free_switch(&result);
    assert_int_equal(thock_games_status(output, &result, NULL), THOCK_OK);
    return entry(id)->state;
}

static void an_updates_45_ms_are_carried_to_the_profiles_that_were_never_tuned(void **state)
{
    (void)state;
    use("tv", "wired");
    tune_in_game("osu-lazer", -111);
    use("earbuds", NULL);
    use("wired", NULL);
    tune_in_game("osu-lazer", -52);
    use("earbuds", NULL);
    assert_offsets(-232, -189);
    use("tv", NULL);
    assert_offsets(-111, -109);
}

static void a_game_that_plays_on_one_named_device_is_left_alone_and_says_why(void **state)
{
    (void)state;
    start_on_the_speakers();
    install(".local/share/osu/framework.ini", "AudioDevice = Speakers\n");
    follow("Buds");
    assert_offsets(-7, -189);
    assert_contains(entry("osu-lazer")->problem.message, "play on \"Speakers\"");
    assert_int_equal(state_on("Speakers", "osu-lazer"), THOCK_STATE_RIGHT);
    install(".local/share/osu/framework.ini", "AudioDevice = PipeWire Sound Server\n");
    follow("Buds");
    assert_offsets(-187, -189);
}

static void what_was_done_by_hand_stands_until_the_output_changes(void **state)
{
    (void)state;
    start_on_the_speakers();
    follow("Buds");
    assert_offsets(-187, -189);
    undo_expecting(THOCK_OK, "osu-lazer", NULL, &plan);
    follow("Buds");
    assert_offsets(-7, -189);
    assert_int_equal(undo(), THOCK_OK);
    follow("Buds");
    assert_offsets(-7, -9);
    use("tv", NULL);
    follow("Buds");
    assert_offsets(-107, -109);
    for (int visit = 0; visit < 2; visit++) {
        follow("Hotel TV");
        assert_int_equal(result.is_new_output, visit == 0);
        assert_offsets(visit ? -187 : -107, visit ? -189 : -109);
        follow("Buds");
    }
    tie("tv", "Buds"); /* the newer, but not the one last used */
    follow("Speakers");
    follow("Buds");
    assert_offsets(-187, -189);
}

static void a_tuning_on_an_output_with_no_profile_spoils_no_other(void **state)
{
    (void)state;
    start_on_the_speakers();
    tune_in_game("itgmania", -11); /* still on the speakers */
    follow("Hotel TV");
    for (int tuning_ms = -150; tuning_ms < 0; tuning_ms += 140) {
        tune_in_game("osu-lazer", tuning_ms);
        follow("Hotel TV");
        assert_offsets(tuning_ms, -11);
        assert_int_equal(state_on("Speakers", "osu-lazer"), THOCK_STATE_ELSEWHERE);
    }
    follow("Buds");
    assert_offsets(-187, -191);
    follow("Speakers");
    assert_offsets(-7, -11);

    use("tv", NULL); /* which names no output, and so may be the hotel's */
    follow("Hotel TV");
    tune_in_game("osu-lazer", -120);
    follow("Hotel TV");
    follow("Speakers");
    use("tv", NULL);
    assert_offsets(-120, -111);
}

static void a_tuning_of_more_than_half_the_way_back_is_kept(void **state)
{
    (void)state;
    start_on_the_speakers();
    follow("Buds");
    tune_in_game("osu-lazer", -80);
    follow("Buds");
    assert_offsets(-80, -189);
    follow("Speakers");
    assert_offsets(-7, -9);
    follow("Buds");
    assert_offsets(-80, -189);
}

static void the_status_is_right_only_where_nothing_is_left_to_write(void **state)
{
    (void)state;
    tie("wired", "Speakers");
    assert_int_equal(state_on("Speakers", "itgmania"), THOCK_STATE_PROBLEM);
    assert_true(result.is_first);
    start_on_the_speakers();
    assert_int_equal(state_on("Speakers", "itgmania"), THOCK_STATE_RIGHT);
    assert_int_equal(state_on("Hotel TV", "itgmania"), THOCK_STATE_NO_PROFILE);
    assert_int_equal(state_on("Buds", "itgmania"), THOCK_STATE_ELSEWHERE);
    use("earbuds", NULL);
    assert_int_equal(state_on("Buds", "itgmania"), THOCK_STATE_RIGHT);
    save_set_up("earbuds", 150, 10, 10);
    tie("earbuds", "Buds");
    assert_int_equal(state_on("Buds", "itgmania"), THOCK_STATE_ELSEWHERE);
    assert_offsets(-187, -189);
}

static void a_new_profile_under_an_old_name_starts_afresh(void **state)
{
    (void)state;
    use("earbuds", "wired");
    tune_in_game("osu-lazer", -190);
    use("wired", NULL);
    assert_int_equal(thock_rename_profile("earbuds", "tv", NULL), THOCK_BAD_ARGUMENT);
    assert_int_equal(thock_remove_profile("earbuds", NULL), THOCK_OK);
    save_set_up("earbuds", 45, 10, 10);
    use("earbuds", NULL);
    assert_offsets(-67, -69);
}

static void first_guesses_for_every_game_are_one_undo_and_serve_other_profiles(void **state)
{
    (void)state;
    install(".local/share/osu/game.ini", "AudioOffset = 0.0\n");
    switch_expecting(THOCK_OK, (thock_switch_request){"earbuds", .write = true, .guesses = true});
    assert_offsets(-155, -155);
    use("tv", NULL);
    assert_offsets(-75, -75);
    assert_int_equal(undo() | undo(), THOCK_OK);
    assert_offsets(0, -9);
}

static void a_new_game_with_its_defaults_is_taken_to_suit_the_quickest_output(void **state)
{
    (void)state;
    use("earbuds", "wired");
    install("Etterna/Save/Preferences.ini", "[Options]\nGlobalOffsetSeconds=0\n");
    use("earbuds", NULL);
    assert_near(offset_ms("etterna"), -180, 1e-6);
}

static void the_history_holds_only_the_times_with_todays_value(void **state)
{
    (void)state;
    static thock_game_history history;
    const thock_game *osu = thock_game_with_id("osu-lazer");
    use("earbuds", "wired");
    use("wired", NULL);
    assert_int_equal(thock_read_history(osu, NULL, &history, NULL), THOCK_OK);
    assert_true(thock_periods_hold(&history.periods, 1000));
    thock_export_request request = request_for("osu-lazer", NULL, NULL);
    request.played_late_ms = 12;
    write_export(request, &plan);
    assert_int_equal(thock_read_history(osu, NULL, &history, NULL), THOCK_OK);
    assert_string_equal(history.profile, "wired");
    assert_near(history.corrected_late_ms, 12, 0);
    assert_false(thock_periods_hold(&history.periods, time(NULL) - 60));
    assert_true(thock_periods_hold(&history.periods, time(NULL) + 60));
}

static void a_change_made_in_the_game_keeps_the_date_it_was_first_seen_with(void **state)
{
    (void)state;
    static thock_game_history history;
    const thock_game *osu = thock_game_with_id("osu-lazer");
    use("wired", "wired");
    install(".local/share/osu/game.ini", "AudioOffset = -20.0\n");
    assert_int_equal(thock_read_history(osu, NULL, &history, NULL), THOCK_OK);
    int64_t played_s = history.periods.items[0].start_s;
    thock_os_sleep_ms(1100);
    install(".local/share/osu/game.ini", "AudioOffset = -20.0\nDimLevel = 0.7\n");
    assert_int_equal(thock_read_history(osu, NULL, &history, NULL), THOCK_OK);
    assert_true(thock_periods_hold(&history.periods, played_s));
    assert_false(thock_periods_hold(&history.periods, played_s - 60));
}

static void what_earlier_versions_stored_is_migrated_and_its_copies_go(void **state)
{
    (void)state;
    const char *osu = install(".local/share/osu/game.ini", "AudioOffset = -7.0\n");
    const char *folder = install("elsewhere/quaver.cfg", sample_of("quaver")->before);
    const char *backup =
        install(".local/share/osu/game.ini.thock-backup", "AudioOffset = -107.0\n");
    const char *list =
        install(".local/share/osu/game.ini.thock-undo",
                "{\"format\": \"thock-undo\", \"version\": 2, \"writes\": ["
                "{\"before\": {\"AudioOffset\": \"-7.0\"}, \"profile\": \"wired\"},"
                "{\"before\": {\"AudioOffset\": \"-107.0\"}, \"profile\": \"tv\"}]}");
    json_t *old = json_pack(
        "{s:s, s:i, s:s, s:{s:s}, s:[{s:s, s:s, s:s, s:{s:{s:s}}}, {s:s, s:s, s:s, s:{s:{s:s}}}],"
        " s:{s:{s:s, s:s, s:s, s:{s:s}, s:{s:{s:s}, s:{s:s}, s:{s:s}}}}}",
        "format", "thock-set-ups", "version", 1, "profile", "wired", "places", "quaver", folder,
        "switches", "last", "", "from", "wired", "to", "tv", "games", "osu-lazer", "from", "wired",
        "last", "tv", "from", "tv", "to", "wired", "games", "osu-lazer", "from", "tv", "games",
        thock_real_path(osu).text, "game", "osu-lazer", "profile", "wired", "came_from", "tv",
        "seen", "AudioOffset", "-7.0", "values", "wired", "AudioOffset", "-7.0", "earbuds",
        "AudioOffset", "-190.0", "tv", "AudioOffset", "-107.0");
    const char *memory =
        install(".config/thock/games/set-ups.json", keep_until_exit(json_dumps(old, 0), free));
    json_decref(old);
    use("earbuds", NULL);
    assert_near(offset_ms("osu-lazer"), -190, 0);
    assert_false(thock_is_file(backup) || thock_is_file(list) || thock_is_file(memory));
    assert_string_equal(thock_stored_place("quaver").text, folder);
    save_set_up("tv", 65, 10, 10); /* its -107 was computed, so it moves with the measurement */
    use("tv", NULL);
    assert_near(offset_ms("osu-lazer"), -90, 0);
    static const double undone_ms[] = {-190, -7, -107, -7};
    for (size_t i = 0; i < THOCK_COUNT(undone_ms); i++) {
        assert_int_equal(undo(), THOCK_OK);
        assert_near(offset_ms("osu-lazer"), undone_ms[i], 0);
    }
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
        AT_HOME(an_updates_45_ms_are_carried_to_the_profiles_that_were_never_tuned),
        AT_HOME(a_game_that_plays_on_one_named_device_is_left_alone_and_says_why),
        AT_HOME(what_was_done_by_hand_stands_until_the_output_changes),
        AT_HOME(a_tuning_on_an_output_with_no_profile_spoils_no_other),
        AT_HOME(a_tuning_of_more_than_half_the_way_back_is_kept),
        AT_HOME(the_status_is_right_only_where_nothing_is_left_to_write),
        AT_HOME(a_new_profile_under_an_old_name_starts_afresh),
        AT_HOME(first_guesses_for_every_game_are_one_undo_and_serve_other_profiles),
        AT_HOME(a_new_game_with_its_defaults_is_taken_to_suit_the_quickest_output),
        AT_HOME(the_history_holds_only_the_times_with_todays_value),
        AT_HOME(a_change_made_in_the_game_keeps_the_date_it_was_first_seen_with),
        AT_HOME(what_earlier_versions_stored_is_migrated_and_its_copies_go),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    thock_free_switch(&result);
    return failed;
}

/* Finding the file that the game really reads. */
#include "calib/games/game_file.h"
#include "calib/games/locate.h"
#include "calib/games/stored.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "tests/support/games.h"
#include "tests/support/notices.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <unistd.h>

static thock_export_plan plan;

/* Gives each test a home of its own, which is also the current folder. */
static int enter_new_home(void **state)
{
    (void)state;
    static unsigned count;
    thock_path name = thock_make_path("home %u/.", count++);
    const char *home = scratch_path(name.text);
    return thock_os_make_folders(home) || chdir(home) || setenv("HOME", home, 1) ||
           setenv("APPDATA", "Roaming", 1) || setenv("XDG_DATA_HOME", "data", 1) ||
           setenv("XDG_CONFIG_HOME", "config", 1);
}

static void put(const char *path, const char *text)
{
    thock_path folder = thock_path_beside(path, ".");
    assert_int_equal(thock_os_make_folders(folder.text), 0);
    assert_int_equal(thock_write_file(path, text, strlen(text), NULL), THOCK_OK);
}

static void assert_finds(const char *id, const char *given, const char *ending)
{
    thock_profile profile = example_profile();
    plan_expecting(THOCK_OK, request_for(id, given, &profile), &plan);
    const char *found = strstr(plan.path, ending);
    require(found && strcmp(found, ending) == 0, "%s: %s, not %s", id, plan.path, ending);
}

static void the_usual_places_are_searched(void **state)
{
    static const char *const cases[][2] = {
        {"osu-lazer", ".local/share/osu/game.ini"},
        {"osu-lazer", "Roaming/osu/game.ini"},
        {"osu-lazer", "Library/Application Support/osu/game.ini"},
        {"stepmania", ".stepmania-5.0/Save/Preferences.ini"},
        {"stepmania", "Roaming/StepMania 5/Save/Preferences.ini"},
        {"stepmania", "Library/Preferences/StepMania 5.1/Preferences.ini"},
        {"itgmania", ".itgmania/Save/Preferences.ini"},
        {"outfox", ".project-outfox/Save/Preferences.ini"},
        {"etterna", "Etterna/Save/Preferences.ini"},
        {"quaver", ".local/share/Steam/steamapps/common/Quaver/quaver.cfg"},
        {"yarg", ".config/unity3d/YARC/YARG/nightly/settings.json"},
        {"yarg", "AppData/LocalLow/YARC/YARG/release/settings.json"},
        {"beatoraja", "player/player1/config_player.json"},
        {"usc", "data/unnamed-sdvx-clone/Main.cfg"},
        {"performous", "config/performous/config.xml"},
        {"usdx", ".ultrastardx/config.ini"},
        {"usdx", "Library/Application Support/UltraStarDeluxe2024.5/config.ini"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        const char *id = cases[row][0];
        thock_path path;
        assert_int_equal(enter_new_home(state), 0);
        assert_false(thock_game_find_settings(thock_game_with_id(id), NULL, &path));
        assert_contains(plan_expecting(THOCK_NOT_FOUND, request_for(id, NULL, NULL), &plan),
                        "Name that file");
        put(cases[row][1], sample_of(id)->before);
        assert_finds(id, NULL, cases[row][1]);
        assert_true(thock_game_find_settings(thock_game_with_id(id), NULL, &path));
        assert_string_equal(path.text, plan.path);
    }
}

static void the_newer_install_is_taken_and_the_other_named(void **state)
{
    (void)state;
    put(".stepmania-5.0/Save/Preferences.ini", sample_of("stepmania")->before);
    put(".stepmania-5.1/Save/Preferences.ini", sample_of("stepmania")->before);
    assert_finds("stepmania", NULL, "5.1/Save/Preferences.ini");
    assert_contains(notice_said(&plan.notices, 0), ".stepmania-5.0");

    put("config/unity3d/YARC/YARG/release/settings.json", sample_of("yarg")->before);
    assert_int_equal(symlink("config", ".config"), 0);
    assert_finds("yarg", NULL, "release/settings.json");
    assert_false(noticed(&plan.notices, "other_install"));
    put("config/unity3d/YARC/YARG/nightly/settings.json", sample_of("yarg")->before);
    assert_finds("yarg", NULL, "release/settings.json");
    assert_contains(notice_said(&plan.notices, 0), "nightly");
}

static void osu_storage_ini_moves_the_file(void **state)
{
    (void)state;
    put(".local/share/osu/game.ini", sample_of("osu-lazer")->before);
    put(".local/share/osu/storage.ini", "FullPath = \n");
    assert_finds("osu-lazer", NULL, "share/osu/game.ini");
    put(".local/share/osu/storage.ini", "FullPath = disk #2/Zo\xc3\xab\r\n");
    plan_expecting(THOCK_NOT_FOUND, request_for("osu-lazer", NULL, NULL), &plan);
    put("disk #2/Zo\xc3\xab/game.ini", sample_of("osu-lazer")->before);
    assert_finds("osu-lazer", NULL, "Zo\xc3\xab/game.ini");
}

static void stepmania_portable_and_static_files_are_heeded(void **state)
{
    (void)state;
    put(".itgmania/Save/Preferences.ini", sample_of("itgmania")->before);
    put("Save/Preferences.ini", sample_of("itgmania")->before);
    assert_finds("itgmania", NULL, ".itgmania/Save/Preferences.ini");
    put("Portable.ini", "");
    put("Data/Static.ini", "[Options]\nGlobalOffsetSeconds=0\nSoundDrivers=JACK\n");
    assert_finds("itgmania", NULL, "./Save/Preferences.ini");
    assert_true(noticed(&plan.notices, "overridden"));
    assert_string_equal(new_value(&plan, "GlobalOffsetSeconds"), "-0.130000");
    assert_finds("itgmania", "Data/Static.ini", "Static.ini");
    assert_false(noticed(&plan.notices, "overridden"));
}

static void beatoraja_uses_the_chosen_player(void **state)
{
    (void)state;
    put("game/player/player1/config.json", sample_of("beatoraja")->before);
    assert_finds("beatoraja", "game", "player1/config.json");
    put("game/player/player1/config_player.json", sample_of("beatoraja")->before);
    assert_finds("beatoraja", "game", "player1/config_player.json");
    put("game/config_sys.json", "{\n\"playername\": \"player2\"\n}");
    put("game/player/player2/config_player.json", sample_of("beatoraja")->before);
    assert_finds("beatoraja", "game", "player2/config_player.json");
    assert_finds("beatoraja", "game/player/player1", "player1/config_player.json");
}

static void a_usc_profile_overrides_the_main_file(void **state)
{
    (void)state;
    const char *main_text = "InputOffset = -30\nCurrentProfileName = \"My pad\"\n";
    const char *profile_text = "GlobalOffset = 5\n";
    put("usc/Main.cfg", main_text);
    assert_finds("usc", "usc", "Main.cfg");

    put("usc/profiles/My pad.cfg", profile_text);
    thock_export_request request = request_for("usc", "usc/Main.cfg", NULL);
    request.played_late_ms = 12;
    write_export(request, &plan);
    assert_string_equal(read_whole_file(plan.path, NULL), "GlobalOffset = 5\nInputOffset = -42\n");
    assert_string_equal(read_whole_file("usc/Main.cfg", NULL), main_text);
    undo_expecting(THOCK_OK, "usc", "usc/Main.cfg", &plan);
    assert_string_equal(read_whole_file(plan.path, NULL), profile_text);
}

static void another_programs_config_ini_in_the_current_folder_is_passed_over(void **state)
{
    (void)state;
    put("config.ini", "[server]\nport=1\n");
    put(".ultrastardx/config.ini", sample_of("usdx")->before);
    assert_finds("usdx", NULL, ".ultrastardx/config.ini");
}

static void add_library(const char *library, void *found)
{
    thock_append_to(((thock_path *)found)->text, sizeof(thock_path), "%s|", library);
}

static void both_forms_of_steams_list_are_read(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\"libraryfolders\"\r\n{\r\n\t\"0\"\r\n\t{\r\n\t\t\"path\"\t\t\"C:"
         "\\\\Steam\"\r\n\t\t\"label\" \"path\" "
         "\"apps\" { \"980610\" \"5\" } } // \"path\" \"no\"\n \"1\" { \"path\" "
         "\"/mnt/{\\\"a\\\"}\" } }",
         "C:\\Steam|/mnt/{\"a\"}|"},
        {"\"LibraryFolders\" { \"ContentStatsID\" \"-12\" \"1\" \"D:\\\\Games\" }", "D:\\Games|"},
        {"} } \"path\" \"x\" { \"1\" \"cut\\", ""},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_path found = {""};
        thock_visit_listed_libraries(cases[row][0], add_library, &found);
        assert_string_equal(found.text, cases[row][1]);
    }
}

static void a_game_is_found_in_steams_other_library(void **state)
{
    (void)state;
    put("disk 2/steamapps/common/Quaver/quaver.cfg", sample_of("quaver")->before);
    plan_expecting(THOCK_NOT_FOUND, request_for("quaver", NULL, NULL), &plan);
    put(".steam/steam/config/libraryfolders.vdf",
        "\xef\xbb\xbf\"libraryfolders\" { \"0\" { \"path\" \"gone\" } \"1\" { \"path\" \"disk 2\" "
        "} }");
    assert_finds("quaver", NULL, "disk 2/steamapps/common/Quaver/quaver.cfg");
}

static void osu_stable_takes_this_accounts_file_or_else_says_what_to_type(void **state)
{
    (void)state;
    const char *text = sample_of("osu-stable")->before;
    assert_int_equal(setenv("LOCALAPPDATA", "Local", 1) | setenv("USERNAME", "Zoe", 1), 0);
    put("Local/osu!/osu!.cfg", "h_osu!.exe = 1\r\n");
    put("Local/osu!/osu!.Sam.cfg", text);
    assert_finds("osu-stable", NULL, "osu!.Sam.cfg");
    put("Local/osu!/osu!.Kim.cfg", text);
    assert_finds("osu-stable", NULL, "");
    assert_true(plan.by_hand);
    assert_string_equal(plan.changes[0].key, "Universal offset");
    put("Local/osu!/osu!.Zoe.cfg", text);
    assert_finds("osu-stable", NULL, "osu!.Zoe.cfg");
}

static void a_chosen_folder_wins_while_it_holds_the_game(void **state)
{
    (void)state;
    const thock_game *game = thock_game_with_id("itgmania");
    put(".itgmania/Save/Preferences.ini", sample_of("itgmania")->before);
    put("100% \xe9/Save/Preferences.ini", "[Other]\nKey=1\n");
    assert_int_equal(thock_choose_place(game, "100% \xe9", NULL), THOCK_BAD_FILE);
    put("100% \xe9/Save/Preferences.ini", sample_of("itgmania")->before);
    assert_int_equal(thock_choose_place(game, "100% \xe9", NULL), THOCK_OK);
    assert_finds("itgmania", NULL, "100% \xe9/Save/Preferences.ini");
    assert_int_equal(thock_os_remove(plan.path), 0);
    assert_finds("itgmania", NULL, ".itgmania/Save/Preferences.ini");
}

static void a_program_belongs_to_one_game_at_most(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"C:\\Users\\Zoe\\AppData\\Local\\osulazer\\current\\osu!.exe", "osu-lazer"},
        {"/tmp/.mount_osu/usr/bin/osu!", "osu-lazer"},
        {"C:\\Users\\Zoe\\AppData\\Local\\osu!\\osu!.exe", "osu-stable"},
        {"./itgmania", "itgmania"},
        {"D:\\Clone Hero\\Clone Hero.exe", "clone-hero"},
        {"/opt/YARG.x86_64", "yarg"},
        {"beatoraja.jar", "beatoraja"},
        {"/opt/quaver/editor", ""},
        {"yarg-launcher", ""},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++)
        for (size_t i = 0; i < thock_game_count(); i++)
            require(thock_game_owns_program(thock_game_at(i), cases[row][0]) ==
                        (strcmp(thock_game_at(i)->id, cases[row][1]) == 0),
                    "%s and %s", cases[row][0], thock_game_at(i)->id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_places_are_searched),
        cmocka_unit_test(both_forms_of_steams_list_are_read),
        cmocka_unit_test(a_program_belongs_to_one_game_at_most),
        cmocka_unit_test_setup(a_game_is_found_in_steams_other_library, enter_new_home),
        cmocka_unit_test_setup(osu_stable_takes_this_accounts_file_or_else_says_what_to_type,
                               enter_new_home),
        cmocka_unit_test_setup(a_chosen_folder_wins_while_it_holds_the_game, enter_new_home),
        cmocka_unit_test_setup(the_newer_install_is_taken_and_the_other_named, enter_new_home),
        cmocka_unit_test_setup(osu_storage_ini_moves_the_file, enter_new_home),
        cmocka_unit_test_setup(stepmania_portable_and_static_files_are_heeded, enter_new_home),
        cmocka_unit_test_setup(beatoraja_uses_the_chosen_player, enter_new_home),
        cmocka_unit_test_setup(a_usc_profile_overrides_the_main_file, enter_new_home),
        cmocka_unit_test_setup(another_programs_config_ini_in_the_current_folder_is_passed_over,
                               enter_new_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

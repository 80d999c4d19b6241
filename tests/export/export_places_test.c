/* Finding the file that the game really reads. */
#include "calib/export/paths.h"
#include "calib/support/array.h"
#include "tests/support/games.h"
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
        {"etterna", "Save/Preferences.ini"},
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
        char path[THOCK_MAX_PATH_BYTES];
        assert_int_equal(enter_new_home(state), 0);
        assert_false(thock_game_find_settings(thock_game_with_id(id), path, sizeof path));
        assert_contains(plan_expecting(THOCK_NOT_FOUND, request_for(id, NULL, NULL), &plan),
                        "--config");
        put(cases[row][1], sample_of(id)->before);
        assert_finds(id, NULL, cases[row][1]);
        assert_true(thock_game_find_settings(thock_game_with_id(id), path, sizeof path));
        assert_string_equal(path, plan.path);
    }
}

static void the_newer_install_is_taken_and_the_other_named(void **state)
{
    (void)state;
    put(".stepmania-5.0/Save/Preferences.ini", sample_of("stepmania")->before);
    put(".stepmania-5.1/Save/Preferences.ini", sample_of("stepmania")->before);
    assert_finds("stepmania", NULL, "5.1/Save/Preferences.ini");
    assert_contains(plan.warnings.items[0].message, ".stepmania-5.0");

    put("config/unity3d/YARC/YARG/release/settings.json", sample_of("yarg")->before);
    assert_int_equal(symlink("config", ".config"), 0);
    assert_finds("yarg", NULL, "release/settings.json");
    assert_false(thock_has_warning(&plan.warnings, "other_install"));
    put("config/unity3d/YARC/YARG/nightly/settings.json", sample_of("yarg")->before);
    assert_finds("yarg", NULL, "release/settings.json");
    assert_contains(plan.warnings.items[0].message, "nightly");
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
    assert_true(thock_has_warning(&plan.warnings, "overridden"));
    assert_string_equal(new_value(&plan, "GlobalOffsetSeconds"), "-0.130000");
    assert_finds("itgmania", "Data/Static.ini", "Static.ini");
    assert_false(thock_has_warning(&plan.warnings, "overridden"));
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_places_are_searched),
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

/* The engine exports, loaded by Godot and by the C compiler with the code that the docs show. */
#include "calib/support/text.h"
#include "tests/support/games.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#define ODD_NAME "Zo\xc3\xab's \"a\\b\" */ ?\?/ ; [x]\n\t1"

static void export_odd_profile(const char *id)
{
    static thock_export_plan plan;
    thock_profile profile = example_profile();
    profile.video.ms = -12.5;
    thock_copy_text(profile.output, sizeof profile.output, ODD_NAME);
    write_export(request_for(id, scratch_path("."), &profile), &plan);
}

static void save_code_block(const char *page, const char *fence, const char *name)
{
    const char *start = strstr(read_whole_file(page, NULL), fence);
    require(start, "no code in %s", page);
    start += strlen(fence);
    scratch_write(name, start, (size_t)(strstr(start, "```") - start));
}

static void godot_loads_its_export(void **state)
{
    (void)state;
    export_odd_profile("godot");
    save_code_block(SOURCE_FOLDER "/docs/engines/godot.md", "```gdscript\n", "song.gd");
    scratch_write_text("project.godot", "config_version=4\n");
    scratch_write_text("check.gd",
                       "extends SceneTree\n"
                       "class Song extends 'res://song.gd':\n"
                       "\tfunc mixer_position() -> float:\n"
                       "\t\treturn 1.0 + 0.0 * .mixer_position()\n"
                       "func _init() -> void:\n"
                       "\tvar song: Song = Song.new()\n"
                       "\tvar loaded: bool = song.load_calibration('res://thock-calibration.cfg')\n"
                       "\tprint([loaded, song.judging_position(), song.drawing_position()])\n"
                       "\tvar file: ConfigFile = ConfigFile.new()\n"
                       "\tfile.load('res://thock-calibration.cfg')\n"
                       "\tfor key in file.get_section_keys('thock'):\n"
                       "\t\tprint(key, '=', file.get_value('thock', key), '.')\n"
                       "\tsong.free()\n"
                       "\tquit()\n");
    process_result godot = RUN("godot3-server", "--path", scratch_path("."), "-s", "check.gd");
    assert_contains(godot.out, "[True, 0.87, 0.8575]");
    assert_contains(godot.out, "reported_ms=20.");
    assert_contains(godot.out, "buffer_frames=256.");
    assert_contains(godot.out, "output=" ODD_NAME ".");
    assert_null(strstr(godot.err, "SCRIPT ERROR"));
}

static void the_header_compiles_as_c_and_as_cpp(void **state)
{
    (void)state;
    export_odd_profile("c-header");
    save_code_block(SOURCE_FOLDER "/docs/engines/c-header.md", "```c\n", "positions.c");
    const char *source = scratch_write_text(
        "game.c", "#include \"positions.c\"\n#include <stdio.h>\n"
                  "int main(void) { printf(\"%g %g %g %d %s\", judging_position_ms(1000),\n"
                  "drawing_position_ms(1000), THOCK_CALIBRATION_REPORTED_MS,\n"
                  "THOCK_CALIBRATION_BUFFER_FRAMES, THOCK_CALIBRATION_OUTPUT); return 0; }\n");
    static const char *const compilers[][3] = {{"cc", "-xc", "-std=c99"},
                                               {"c++", "-xc++", "-std=c++11"}};
    for (size_t row = 0; row < 2; row++) {
        process_result built = RUN(compilers[row][0], compilers[row][1], compilers[row][2], "-Wall",
                                   "-pedantic", "-Werror", source, "-o", scratch_path("game"));
        require(built.exit_code == 0, "%s", built.err);
        assert_string_equal(RUN(scratch_path("game")).out, "870 857.5 20 256 " ODD_NAME);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(godot_loads_its_export),
        cmocka_unit_test(the_header_compiles_as_c_and_as_cpp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

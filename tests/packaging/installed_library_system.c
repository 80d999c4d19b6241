/* libthock as a game's build meets it. */
#include "tests/support/installed.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

/* Valid as C and as C++. */
static const char GAME[] =
    "#include <stdio.h>\n"
    "#include <thock/thock.h>\n"
    "int main(void) {\n"
    "    thock_profile profile;\n"
    "    if (thock_profile_load(\"desk\", &profile, NULL) != THOCK_OK) return 1;\n"
    "    printf(\"%g ms\", profile.audio.ms);\n"
    "}\n";

static const char REAL_TIME_GAME[] =
    "#include <thock/thock.h>\n"
    "int main(void) {\n"
    "    thock_song_clock *song; thock_frame_clock *frames; thock_mixer *mixer; thock_taps *taps;\n"
    "    return thock_song_clock_create(&song) || thock_frame_clock_create(&frames) ||\n"
    "           thock_mixer_create(0, &mixer) || thock_version() != THOCK_VERSION ||\n"
    "           thock_taps_create(0, thock_now_ns(), &taps, 0);\n"
    "}\n";

static const char GAME_PROJECT[] = "cmake_minimum_required(VERSION 3.21)\n"
                                   "project(game LANGUAGES C CXX)\n"
                                   "find_package(thock 0.1 REQUIRED)\n"
                                   "add_executable(shared game.cpp)\n"
                                   "target_link_libraries(shared thock::thock)\n"
                                   "add_executable(static game.c)\n"
                                   "target_link_libraries(static thock::static)\n";

static const char HOLDING_PROJECT[] = "cmake_minimum_required(VERSION 3.21)\n"
                                      "project(game LANGUAGES C)\n"
                                      "add_subdirectory($ENV{SOURCE} thock)\n"
                                      "add_executable(shared ../${GAME})\n"
                                      "target_link_libraries(shared thock::thock)\n"
                                      "add_executable(static ../${GAME})\n"
                                      "target_link_libraries(static thock::static)\n";

static int write_game(void **state)
{
    (void)state;
    scratch_write_text("game.c", GAME);
    scratch_write_text("game.cpp", GAME);
    scratch_write_text("real_time.c", REAL_TIME_GAME);
    scratch_write_text("CMakeLists.txt", GAME_PROJECT);
    with_installed("$PREFIX/bin/thock profile set desk --audio-ms 42.5 --video-ms 10");
    return 0;
}

static void thock_h_includes_every_header(void **state)
{
    (void)state;
    with_installed("cd $PREFIX/include; diff <(ls thock/*.h | grep -vx thock/thock.h | sort) "
                   "<(grep -o 'thock/[a-z_]*.h' thock/thock.h | sort)");
}

static void each_header_compiles_alone_as_c_and_as_cpp(void **state)
{
    (void)state;
    with_installed("strict=\"-Wall -Wextra -Wconversion -pedantic -Werror -I$PREFIX/include\"\n"
                   "for header in $PREFIX/include/thock/*.h; do\n"
                   "    echo \"#include <thock/${header##*/}>\nint used;\" > one\n"
                   "    cc -x c -std=c99 -fsyntax-only $strict one\n"
                   "    c++ -x c++ -std=c++11 -fsyntax-only $strict one\n"
                   "done");
}

static void the_shared_library_exports_the_headers_functions_and_no_more(void **state)
{
    (void)state;
    with_installed("diff <(nm -D --defined-only -j $LIBRARIES/libthock.so | sort) "
                   "<(cat $PREFIX/include/thock/*.h | tr '\\n' ' ' | "
                   "grep -oP 'THOCK_API [\\w *]*?\\Kthock_\\w+(?=\\()' | sort)");
}

static void the_header_and_the_package_agree_on_the_version(void **state)
{
    (void)state;
    assert_string_equal(with_installed("awk '/define THOCK_VERSION_[MP]/ { print $3 }' "
                                       "$PREFIX/include/thock/version.h | paste -sd."),
                        with_installed("pkg-config --modversion thock"));
}

static void pkg_config_links_the_shared_library_from_cpp(void **state)
{
    (void)state;
    assert_string_equal(with_installed("c++ game.cpp -o game $(pkg-config --cflags --libs thock)\n"
                                       "LD_LIBRARY_PATH=$LIBRARIES ./game"),
                        "42.5 ms");
    const char *needed = with_installed("readelf -d $LIBRARIES/libthock.so");
    assert_contains(needed, "soname: [libthock.so.1]");
    assert_true(!strstr(needed, "portaudio") && !strstr(needed, "SDL"));
}

static void pkg_config_links_a_wholly_static_game(void **state)
{
    (void)state;
    assert_string_equal(with_installed("cc -static game.c -o game "
                                       "$(pkg-config --static --cflags --libs thock) && ./game"),
                        "42.5 ms");
}

static void the_real_time_parts_need_only_libc_and_libm(void **state)
{
    (void)state;
    with_installed("cc real_time.c -I$PREFIX/include $LIBRARIES/libthock.a -lm -o game && ./game");
}

static void cmake_finds_both_libraries(void **state)
{
    (void)state;
    /* By way of a link, as /lib leads to /usr/lib. */
    with_installed("mkdir root && ln -s $LIBRARIES root/lib\n"
                   "cmake -B found -G Ninja -DCMAKE_PREFIX_PATH=$PWD/root && cmake --build found");
    assert_string_equal(with_installed("found/shared; found/static"), "42.5 ms42.5 ms");
    assert_contains(with_installed("readelf -d found/shared"), "libthock.so");
    assert_null(strstr(with_installed("readelf -d found/static"), "libthock.so"));
}

static void a_game_can_hold_thock_as_a_subdirectory_without_pkg_config_or_jansson(void **state)
{
    (void)state;
    with_installed("mkdir holder");
    scratch_write_text("holder/CMakeLists.txt", HOLDING_PROJECT);
    assert_contains(with_installed("cmake -S holder -B held -G Ninja -DGAME=real_time.c "
                                   "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON "
                                   "-DCMAKE_IGNORE_PATH=/usr/include\n"
                                   "cmake --build held; held/shared; held/static"),
                    "Jansson was not found");
    assert_null(strstr(with_installed("readelf -d held/thock/libthock.so"), "jansson"));

    with_installed(
        "cmake -S holder -B held -DGAME=game.c -DCMAKE_IGNORE_PATH= && cmake --build held");
    assert_string_equal(with_installed("held/shared; held/static"), "42.5 ms42.5 ms");
}

static void the_library_leaves_the_games_process_and_its_player_alone(void **state)
{
    (void)state;
    assert_string_equal(
        with_installed("nm -D -u -j $LIBRARIES/libthock.so > imports\n"
                       "grep -E "
                       "'^(_*sysv_)?sig|affinity|^sched_|^isatty|^tc[gs]et|^ioctl|^std(in|out|err)|"
                       "^_?exit|^abort|^setlocale' imports || true"),
        "");
    assert_string_equal(with_installed("strings $LIBRARIES/libthock.so > messages\n"
                                       "grep -iE '`thock|run thock' messages || true"),
                        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thock_h_includes_every_header),
        cmocka_unit_test(each_header_compiles_alone_as_c_and_as_cpp),
        cmocka_unit_test(the_shared_library_exports_the_headers_functions_and_no_more),
        cmocka_unit_test(the_header_and_the_package_agree_on_the_version),
        cmocka_unit_test(pkg_config_links_the_shared_library_from_cpp),
        cmocka_unit_test(pkg_config_links_a_wholly_static_game),
        cmocka_unit_test(the_real_time_parts_need_only_libc_and_libm),
        cmocka_unit_test(cmake_finds_both_libraries),
        cmocka_unit_test(a_game_can_hold_thock_as_a_subdirectory_without_pkg_config_or_jansson),
        cmocka_unit_test(the_library_leaves_the_games_process_and_its_player_alone),
    };
    return cmocka_run_group_tests(tests, write_game, NULL);
}

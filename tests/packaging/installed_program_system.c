/* The program as `cmake --install` and the .deb leave it. */
#include "calib/support/text.h"
#include "tests/support/installed.h"
#include "tests/support/process.h"
#include "tests/support/test.h"
#include "ui/cli/command.h"

static void it_runs_from_any_folder_and_needs_nothing_of_the_build(void **state)
{
    (void)state;
    assert_contains(with_installed("cd / && $PREFIX/bin/thock --version"), "PortAudio");
    assert_contains(with_installed("cd / && $PREFIX/bin/thock devices"), "virtual");
    assert_null(strstr(with_installed("readelf -d $PREFIX/bin/thock"), "PATH"));
}

static void the_man_page_has_every_command_and_flag(void **state)
{
    (void)state;
    const char *page = with_installed("groff -k -ww -man -Tutf8 -P-cbu -rLL=500n "
                                      "$PREFIX/share/man/man1/thock.1 2>warnings");
    assert_string_equal(with_installed("cat warnings"), "");
    for (const cli_command *const *command = cli_commands(); *command; command++) {
        char words[64];
        thock_print_to(words, sizeof words, "\n   thock %s", (*command)->name);
        assert_contains(page, words);
        const cli_option *option;
        for (size_t i = 0; (option = cli_option_at(*command, i)); i++) {
            thock_print_to(words, sizeof words, "--%s", option->name);
            assert_contains(page, words);
        }
    }
}

static void the_desktop_entry_is_valid_and_has_its_icon(void **state)
{
    (void)state;
    assert_string_equal(
        with_installed("cd $PREFIX/share; desktop-file-validate applications/thock.desktop\n"
                       "icon=$(sed -n 's/^Icon=//p' applications/thock.desktop)\n"
                       "xmllint --noout icons/hicolor/scalable/apps/$icon.svg"),
        "");
}

static void the_debian_package_names_its_libraries_and_runs(void **state)
{
    (void)state;
    with_installed("cpack --config \"$BUILD/CPackConfig.cmake\" -B $PWD/deb");
    const char *depends = with_installed("dpkg-deb --field deb/thock_*.deb Depends");
    assert_contains(depends, "libportaudio2");
    assert_contains(depends, "libsdl2-ttf");
    assert_contains(depends, "libsndfile1");
    assert_contains(depends, "libjansson4");
    assert_contains(with_installed("dpkg-deb --extract deb/thock_*.deb root && cd root/usr\n"
                                   "gzip --test share/man/man1/thock.1.gz\n"
                                   "test -s share/doc/thock/copyright && bin/thock devices"),
                    "virtual");
}

/* Finds a file that the build needs and git does not hold. */
static void a_clone_builds_and_installs(void **state)
{
    (void)state;
    if (RUN("git", "ls-remote", "file://" SOURCE_FOLDER).exit_code != 0)
        skip();
    with_installed("git clone \"file://$SOURCE\" clone && cd clone\n"
                   "cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=None && cmake --build build\n"
                   "cmake --install build --prefix ../cloned && cd .. && rm -rf clone");
    assert_contains(with_installed("cloned/bin/thock devices"), "virtual");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_runs_from_any_folder_and_needs_nothing_of_the_build),
        cmocka_unit_test(the_man_page_has_every_command_and_flag),
        cmocka_unit_test(the_desktop_entry_is_valid_and_has_its_icon),
        cmocka_unit_test(the_debian_package_names_its_libraries_and_runs),
        cmocka_unit_test(a_clone_builds_and_installs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

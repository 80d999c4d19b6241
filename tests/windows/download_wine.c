/* The zip and the installer in dist/, used under Wine as a player would use them. */
#include "calib/os/clock.h"
#include "calib/os/files.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "tests/support/desktop.h"
#include "tests/support/lab.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <glob.h>
#include <unistd.h>

#define WINE (SOURCE_FOLDER "/scripts/wine-run")
#define DRIVE_C SOURCE_FOLDER "/build-windows/wine/drive_c"
#define ASK_WINDOWS(...) answer_of(RUN(WINE, unpacked("thock.exe"), __VA_ARGS__, "--json"), 0)

/* The first file that matches, or NULL. */
static const char *found(const char *pattern)
{
    glob_t matches;
    if (glob(pattern, 0, NULL, &matches) != 0)
        return NULL;
    char *path = keep_until_exit(strdup(matches.gl_pathv[0]), free);
    globfree(&matches);
    return path;
}

static const char *unpacked(const char *name)
{
    char pattern[THOCK_MAX_PATH_BYTES];
    thock_print_to(pattern, sizeof pattern, "%s/thock-*/%s", scratch_path("Téléchargements"), name);
    const char *path = found(pattern);
    require(path, "the zip has no %s", name);
    return path;
}

static int unpack(void **state)
{
    (void)state;
    const char *zip = found(SOURCE_FOLDER "/dist/thock-*.zip");
    require(zip, "there is no download; make it with ./run windows");
    return RUN("unzip", "-q", zip, "-d", scratch_path("Téléchargements")).exit_code != 0 ||
           chdir(scratch_path("")) != 0;
}

/* A test that fails may leave a program running. */
static int stop_wine(void **state)
{
    RUN(WINE, "true");
    return desktop_stop(state);
}

static void require_only(const char *file, const char *allowed_dlls)
{
    const char *at = RUN("x86_64-w64-mingw32-objdump", "-p", unpacked(file)).out;
    assert_contains(at, "DLL Name: ");
    while ((at = strstr(at, "DLL Name: "))) {
        at += strlen("DLL Name: ");
        char name[64];
        thock_print_to(name, sizeof name, " %.*s ", (int)strcspn(at, "."), at);
        require(thock_contains_ignoring_case(allowed_dlls, name), "%s needs%s", file, name);
    }
}

#define WINDOWS_OWN                                                                             \
    " advapi32 avrt bcrypt comdlg32 d3d11 dsound dwmapi dxgi gdi32 imm32 kernel32 msvcrt ole32" \
    " oleaut32 setupapi shell32 shlwapi user32 version winmm "

static void it_needs_nothing_that_windows_lacks(void **state)
{
    (void)state;
    require_only("Start thock.exe", WINDOWS_OWN);
    require_only("libthock/bin/libthock.dll", WINDOWS_OWN);
    require_only("libmpg123.dll", WINDOWS_OWN);
    require_only("libsndfile-1.dll", WINDOWS_OWN "libmpg123 ");
    require_only("thock.exe", WINDOWS_OWN "libmpg123 libsndfile-1 ");
    assert_string_equal(RUN("grep", "-rlF", "/thock/windows/libraries", unpacked("")).out, "");
}

static void both_programs_have_icon_version_and_manifest(void **state)
{
    (void)state;
    const char *programs[] = {"thock.exe", "Start thock.exe"}, *kinds[] = {"CUI)", "GUI)"};
    for (size_t i = 0; i < THOCK_COUNT(programs); i++) {
        const char *path = unpacked(programs[i]);
        assert_contains(RUN("x86_64-w64-mingw32-objdump", "-p", path).out, kinds[i]);
        const char *resources = RUN("wrestool", "--list", path).out;
        assert_contains(resources, "type=group_icon");
        assert_contains(resources, "type=version");
        assert_contains(RUN("wrestool", "-x", "--raw", "--type=24", path).out, "longPathAware");
    }
}

static void each_kind_of_sound_file_is_read(void **state)
{
    (void)state;
    ASK_WINDOWS("probe", "音.wav");
    const char *copies[] = {"größe.flac", "größe.ogg", "größe.opus", "größe.mp3"};
    for (size_t i = 0; i < THOCK_COUNT(copies); i++) {
        assert_int_equal(RUN("ffmpeg", "-i", "音.wav", "-af", "adelay=125", copies[i]).exit_code,
                         0);
        assert_near(number_at(ASK_WINDOWS("analyze", "音.wav", copies[i]), "delay_ms"), 125, 0.1);
    }
}

static void paths_are_shown_with_backslashes(void **state)
{
    (void)state;
    ASK_WINDOWS("profile", "set", "耳机", "--audio-ms", "80", "--video-ms", "20");
    const char *shown = RUN(WINE, unpacked("thock.exe"), "profile", "show", "耳机", "--json").out;
    assert_contains(shown, "\\\\thock\\\\");
    require(!strchr(shown, '/'), "both kinds of slash in:\n%s", shown);

    char game[THOCK_MAX_PATH_BYTES];
    thock_print_to(game, sizeof game, "%s/performous/config.xml",
                   found(DRIVE_C "/users/*/AppData/Roaming"));
    RUN("install", "-D", scratch_write_text("config.xml", "<performous/>"), game);
    const char *file = text_at(ASK_WINDOWS("export", "performous", "--profile", "耳机"), "file");
    assert_contains(file, "\\Roaming\\performous\\config.xml");
}

static void a_pattern_is_expanded(void **state)
{
    (void)state;
    scratch_write_text("my runs/one.json", "not a result");
    process_result run =
        RUN(WINE, unpacked("thock.exe"), "report", "my runs\\*.json", "--out", "report.html");
    assert_contains(run.err, "my runs\\one.json");
}

/* Windows refuses COM on a thread that never started it, and Wine does not. Wine's log has a line
 * "THREAD:trace:ole:CALL" for each call. */
static void require_com_started_before_use(const char *log)
{
    char started[4096] = "";
    int marshalled = 0;
    for (const char *call = log; (call = strstr(call, ":trace:ole:"));) {
        char thread[8];
        thock_print_to(thread, sizeof thread, "%.5s", call - 4);
        call += strlen(":trace:ole:");
        bool marshals = !strncmp(call, "CoMarshalInterThread", strlen("CoMarshalInterThread"));
        bool uses = marshals || !strncmp(call, "CoCreateInstance", strlen("CoCreateInstance")) ||
                    !strncmp(call, "CoGetInterfaceAnd", strlen("CoGetInterfaceAnd"));
        if (!strncmp(call, "CoInitializeEx", strlen("CoInitializeEx")) && !strstr(started, thread))
            thock_append_to(started, sizeof started, "%s", thread);
        require(!uses || strstr(started, thread), "thread %s has no COM for %.40s", thread, call);
        marshalled += marshals;
    }
    require(marshalled > 0, "Wine's log shows no stream being started");
}

/* The round trip is the earbuds' known delay, and the buffers of Wine and PipeWire on top. */
static void a_loop_is_measured_through_wasapi(void **state)
{
    (void)state;
    enum { PATH_MS = 170, MOST_BUFFERS_MS = 150 };
    lab_start_pipewire(256);
    lab_connect_earbuds();
    process_result run = RUN("env", "WINEDEBUG=-all,trace+ole", WINE, unpacked("thock.exe"),
                             "measure", "--output", "earbuds", "--runs", "1", "--json");
    json_t *answer = answer_of(run, 0);
    assert_contains(text_at(answer, "stream.host_api"), "WASAPI");
    assert_in_range(lround(number_at(answer, "round_trip_ms")), PATH_MS, PATH_MS + MOST_BUFFERS_MS);
    double reported_ms = number_at(answer, "stream.reported_output_ms");
    assert_true(reported_ms >= number_at(answer, "stream.queue_ms") &&
                reported_ms < MOST_BUFFERS_MS);
    require_com_started_before_use(run.err);
}

/* PortAudio has no WASAPI without avrt.dll. */
static void without_wasapi_it_falls_back_and_warns(void **state)
{
    (void)state;
    lab_start_pulseaudio();
    json_t *answer = answer_of(RUN("env", "WINEDLLOVERRIDES=avrt=", WINE, unpacked("thock.exe"),
                                   "clocks", "--clock", "audio", "--clicks", "2", "--json"),
                               0);
    assert_contains(text_at(answer, "stream.host_api"), "DirectSound");
    assert_contains(json_dumps(json_at(answer, "warnings"), 0), "WASAPI");
}

static void a_wasapi_that_will_not_start_leaves_the_other_devices(void **state)
{
    (void)state;
    process_result run =
        RUN("env", "WINEDLLOVERRIDES=mmdevapi=", WINE, unpacked("thock.exe"), "devices", "--json");
    assert_string_equal(text_at(answer_of(run, 0), "devices.0.name"), "virtual");
}

static void a_failure_at_the_start_is_shown_in_a_box(void **state)
{
    (void)state;
    lab_start_display(1024, 768);
    process program = START("env", "SDL_VIDEODRIVER=dummy", WINE, unpacked("Start thock.exe"));
    desktop_find_window();
    desktop_wait_for("thock has to close");
    desktop_press("Return");
    assert_int_equal(process_wait(&program, 30).exit_code, 1);
}

#define INSTALLED DRIVE_C "/users/*/AppData/Local/Programs/thock"
#define AT_LOGIN "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run"
#define START_MENU DRIVE_C "/users/*/AppData/Roaming/Microsoft/Windows/Start Menu/Programs"

static void it_installs_starts_and_uninstalls_leaving_the_profiles(void **state)
{
    (void)state;
    lab_start_display(1024, 768);
    const char *installer = found(SOURCE_FOLDER "/dist/*-setup.exe");
    assert_int_equal(RUN(WINE, installer, "/S").exit_code, 0);
    assert_int_not_equal(RUN(WINE, "reg.exe", "query", AT_LOGIN, "/v", "thock").exit_code, 0);
    /* An update starts the follower again, which the uninstaller then has to stop. */
    assert_int_equal(RUN(WINE, "reg.exe", "add", AT_LOGIN, "/v", "thock", "/d", "old").exit_code,
                     0);
    assert_int_equal(RUN(WINE, installer, "/S").exit_code, 0);
    assert_contains(RUN(WINE, "reg.exe", "query", AT_LOGIN, "/v", "thock").out,
                    "thock.exe\" follow");
    require(found(START_MENU "/thock.lnk"), "no entry in the Start menu");
    ASK_WINDOWS("profile", "set", "TV", "--audio-ms", "120", "--video-ms", "40");

    process program = START(WINE, found(INSTALLED "/Start thock.exe"));
    desktop_find_window();
    desktop_wait_for("thock - ");
    for (int press = 0; press < 20 && process_is_running(&program); press++) {
        desktop_press("Escape");
        thock_os_sleep_ms(500);
    }
    assert_int_equal(process_wait(&program, 30).exit_code, 0);

    /* With _?= the uninstaller runs in place, so that it can be waited for; it then stays. */
    char in_place[THOCK_MAX_PATH_BYTES];
    thock_print_to(in_place, sizeof in_place, "_?=C:%s", found(INSTALLED) + strlen(DRIVE_C));
    for (char *slash = in_place; (slash = strchr(slash, '/'));)
        *slash = '\\';
    assert_int_equal(RUN(WINE, found(INSTALLED "/Uninstall.exe"), "/S", in_place).exit_code, 0);
    assert_string_equal(RUN("ls", found(INSTALLED)).out, "Uninstall.exe\n");
    assert_null(found(START_MENU "/thock.lnk"));
    assert_int_not_equal(RUN(WINE, "reg.exe", "query", AT_LOGIN, "/v", "thock").exit_code, 0);
    assert_near(number_at(ASK_WINDOWS("profile", "show", "TV"), "audio_ms"), 120, 0);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_needs_nothing_that_windows_lacks),
        cmocka_unit_test(both_programs_have_icon_version_and_manifest),
        cmocka_unit_test(each_kind_of_sound_file_is_read),
        cmocka_unit_test(paths_are_shown_with_backslashes),
        cmocka_unit_test(a_pattern_is_expanded),
        cmocka_unit_test(a_wasapi_that_will_not_start_leaves_the_other_devices),
        cmocka_unit_test_teardown(a_loop_is_measured_through_wasapi, stop_wine),
        cmocka_unit_test_teardown(without_wasapi_it_falls_back_and_warns, stop_wine),
        cmocka_unit_test_teardown(a_failure_at_the_start_is_shown_in_a_box, stop_wine),
        cmocka_unit_test_teardown(it_installs_starts_and_uninstalls_leaving_the_profiles,
                                  stop_wine),
    };
    return cmocka_run_group_tests(tests, unpack, NULL);
}

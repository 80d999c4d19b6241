/* Checks calib/os on Windows, in an empty folder; scripts/check-windows runs it under Wine.
 * It stands alone, since Debian has no cmocka for Windows. */
#include "calib/os/clock.h"
#include "calib/os/files.h"
#include "calib/os/real_path.h"
#include "calib/os/thread.h"
#include "calib/support/file.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/os/console.h"
#include "measure/os/scheduling.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static int checks, failures;

static void check(bool holds, const char *what, int line)
{
    checks++;
    failures += !holds;
    if (!holds)
        printf("line %d: %s\n", line, what);
}

#define CHECK(condition) check(condition, #condition, __LINE__)

static bool holds_text(const char *path, const char *text)
{
    thock_bytes bytes;
    bool is_same =
        thock_read_file(path, 100, &bytes, NULL) == THOCK_OK && !strcmp(bytes.data, text);
    free(bytes.data);
    return is_same;
}

static int put(const char *path, const char *text)
{
    return thock_os_replace_file(path, text, strlen(text), NULL);
}

static void add_name(const char *name, void *names)
{
    thock_append_to(names, THOCK_MAX_PATH_BYTES, "%s;", name);
}

static bool lists(const char *folder, const char *names)
{
    char found[THOCK_MAX_PATH_BYTES] = "";
    return thock_os_list_folder(folder, add_name, found) == 0 && strcmp(found, names) == 0;
}

static void check_files(void)
{
    CHECK(thock_os_make_folders("größe/音\\🥁") == 0);
    CHECK(GetFileAttributesW(L"größe\\音\\🥁") == FILE_ATTRIBUTE_DIRECTORY);
    CHECK(put("größe/音/🥁/é.ini", "one\r\ntwo\n") == 0);
    CHECK(holds_text("größe/音/🥁/é.ini", "one\r\ntwo\n"));
    CHECK(put("größe/音/🥁/é.ini", "new") == 0);
    CHECK(holds_text("größe/音/🥁/é.ini", "new"));
    CHECK(lists("größe/音/🥁", "é.ini;"));
    CHECK(thock_os_same_file("größe/音/🥁/é.ini", "GRÖßE\\音\\..\\音\\🥁\\É.INI"));
    CHECK(!thock_os_same_file("größe/音", "größe"));
    CHECK(thock_os_rename("größe/音/🥁/é.ini", "größe/ü.ini") == 0);
    CHECK(thock_os_path_kind("größe/ü.ini") == THOCK_PATH_FILE);
    char real[THOCK_MAX_PATH_BYTES];
    CHECK(thock_os_real_path("größe/音/../ü.ini", real) && real[1] == ':' &&
          strstr(real, "\\größe\\ü.ini"));
    CHECK(thock_os_remove("größe/ü.ini") == 0);
    CHECK(thock_os_path_kind("größe/ü.ini") == THOCK_PATH_ABSENT);
}

static void check_refusals(void)
{
    CHECK(thock_os_make_folders("kept") == 0);
    CHECK(put("kept/file", "old") == 0);
    CHECK(put("kept", "new") == EISDIR);
    CHECK(put("absent/file", "new") == ENOENT);
    CHECK(put("bad \xff byte", "new") == EILSEQ);
    CHECK(put("NUL", "new") == 0);
    CHECK(thock_os_make_folders("kept/file/below") == ENOTDIR);
    CHECK(thock_os_remove("absent") == ENOENT);
    CHECK(!thock_os_open("absent", "rb") && errno == ENOENT);

    HANDLE game =
        CreateFileW(L"kept/file", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    CHECK(put("kept/file", "new") == EBUSY);
    CloseHandle(game);
    SetFileAttributesW(L"kept/file", FILE_ATTRIBUTE_READONLY);
    CHECK(put("kept/file", "new") == EACCES);
    CHECK(holds_text("kept/file", "old") && lists("kept", "file;"));
    CHECK(thock_os_remove("kept/file") == 0);
}

static void check_long_paths(void)
{
    char path[THOCK_MAX_PATH_BYTES] = "deep";
    while (strlen(path) < 2 * MAX_PATH)
        thock_append_to(path, sizeof path, "/a folder with a long name");
    CHECK(thock_os_make_folders(path) == 0);
    CHECK(lists(path, ""));
    thock_append_to(path, sizeof path, "/file");
    CHECK(put(path, "old") == 0 && put(path, "new") == 0 && holds_text(path, "new"));
}

static void check_environment(void)
{
    char value[THOCK_MAX_PATH_BYTES];
    SetEnvironmentVariableW(L"APPDATA", L"C:\\Users\\größe 音");
    CHECK(thock_os_settings_folder(value, sizeof value) && !strcmp(value, "C:\\Users\\größe 音"));
    CHECK(!thock_os_environment("APPDATA", value, 4));
    CHECK(!thock_os_environment("THOCK_UNSET", value, sizeof value));
}

enum { THREADS = 4, ADDITIONS = 10000 };

typedef struct {
    thock_mutex *mutex;
    int count;
} counter;

static void count_up(void *user)
{
    counter *shared = user;
    for (int i = 0; i < ADDITIONS; i++) {
        thock_os_lock(shared->mutex);
        shared->count++;
        thock_os_unlock(shared->mutex);
    }
}

static void check_threads_and_time(void)
{
    counter shared = {thock_os_create_mutex(), 0};
    thock_thread *threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = thock_os_start_thread(count_up, &shared);
    for (int i = 0; i < THREADS; i++)
        thock_os_join_thread(threads[i]);
    thock_os_destroy_mutex(shared.mutex);
    CHECK(shared.count == THREADS * ADDITIONS);
    CHECK(thock_os_core_count() >= 1 && !thock_os_pin_to_cpu(64));

    /* Against Windows' other clock, which is good to a tick or two. */
    ULONGLONG start_ms = GetTickCount64();
    int64_t start_ns = thock_now_ns();
    thock_os_sleep_ms(300);
    double slept_ms = ms_from_ns(thock_now_ns() - start_ns);
    CHECK(slept_ms >= 300 && fabs(slept_ms - (double)(GetTickCount64() - start_ms)) < 150);

    char date[32];
    thock_os_date(date, sizeof date);
    CHECK(strlen(date) == strlen("2026-01-31T18:05:00Z") && date[10] == 'T');
}

int main(int argc, char **argv)
{
    thock_os_prepare_console(&argc, &argv);
    CHECK(argc == 2 && strcmp(argv[1], "größe 音 🥁") == 0 && !argv[2]);
    check_files();
    check_refusals();
    check_long_paths();
    check_environment();
    check_threads_and_time();
    printf("Windows: %d of %d checks of calib/os hold.\n", checks - failures, checks);
    return failures > 0;
}

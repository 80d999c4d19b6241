/* calib/os and the command line, on Windows. */
#include "calib/file/file.h"
#include "calib/os/clock.h"
#include "calib/os/files.h"
#include "calib/os/thread.h"
#include "calib/os/wide_windows.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/os/console.h"
#include "measure/os/system.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <errno.h>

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
    return thock_os_replace_file(path, text, strlen(text));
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

static void names_may_hold_any_letter(void **state)
{
    (void)state;
    assert_true(thock_os_make_folders("größe/音\\🥁") == 0);
    assert_true(GetFileAttributesW(L"größe\\音\\🥁") == FILE_ATTRIBUTE_DIRECTORY);
    assert_true(put("größe/音/🥁/é.ini", "one\r\ntwo\n") == 0);
    assert_true(holds_text("größe/音/🥁/é.ini", "one\r\ntwo\n"));
    assert_true(put("größe/音/🥁/é.ini", "new") == 0);
    assert_true(holds_text("größe/音/🥁/é.ini", "new"));
    assert_true(lists("größe/音/🥁", "é.ini;"));
    assert_true(
        thock_os_same_file("größe/音/🥁/é.ini", "GRÖßE\\音\\..\\音\\🥁\\É.INI"));
    assert_true(!thock_os_same_file("größe/音", "größe"));
    assert_true(thock_os_rename("größe/音/🥁/é.ini", "größe/ü.ini") == 0);
    assert_true(thock_os_path_kind("größe/ü.ini") == THOCK_PATH_FILE);
    char real[THOCK_MAX_PATH_BYTES];
    assert_true(thock_os_real_path("größe/音/../ü.ini", real) && real[1] == ':' &&
                strstr(real, "\\größe\\ü.ini"));
    assert_true(thock_os_remove("größe/ü.ini") == 0);
    assert_true(thock_os_path_kind("größe/ü.ini") == THOCK_PATH_ABSENT);
}

static void a_refusal_has_its_cause_and_loses_nothing(void **state)
{
    (void)state;
    assert_true(thock_os_make_folders("kept") == 0);
    assert_true(put("kept/file", "old") == 0);
    assert_true(put("kept", "new") == EISDIR);
    assert_true(put("absent/file", "new") == ENOENT);
    assert_true(put("bad \xff byte", "new") == EILSEQ);
    assert_true(put("NUL", "new") == 0);
    assert_true(thock_os_make_folders("kept/file/below") == ENOTDIR);
    assert_true(thock_os_remove("absent") == ENOENT);
    assert_true(!thock_os_open("absent", "rb") && errno == ENOENT);

    HANDLE game =
        CreateFileW(L"kept/file", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    assert_true(put("kept/file", "new") == EBUSY);
    CloseHandle(game);
    SetFileAttributesW(L"kept/file", FILE_ATTRIBUTE_READONLY);
    assert_true(put("kept/file", "new") == EACCES);
    assert_true(holds_text("kept/file", "old") && lists("kept", "file;"));
    assert_true(thock_os_remove("kept/file") == 0);
}

static void paths_may_be_longer_than_260(void **state)
{
    (void)state;
    char path[THOCK_MAX_PATH_BYTES] = "deep";
    while (strlen(path) < 2 * MAX_PATH)
        thock_append_to(path, sizeof path, "/a folder with a long name");
    assert_true(thock_os_make_folders(path) == 0);
    assert_true(lists(path, ""));
    thock_append_to(path, sizeof path, "/file");
    assert_true(put(path, "old") == 0 && put(path, "new") == 0 && holds_text(path, "new"));
}

static void the_environment_is_read_as_utf8(void **state)
{
    (void)state;
    char value[THOCK_MAX_PATH_BYTES];
    SetEnvironmentVariableW(L"APPDATA", L"C:\\Users\\größe 音");
    assert_true(thock_os_settings_folder(value, sizeof value) &&
                !strcmp(value, "C:\\Users\\größe 音"));
    assert_true(!thock_os_environment("APPDATA", value, 4));
    assert_true(!thock_os_environment("THOCK_UNSET", value, sizeof value));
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

static void threads_and_clocks_work(void **state)
{
    (void)state;
    counter shared = {thock_os_create_mutex(), 0};
    thock_thread *threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = thock_os_start_thread(count_up, &shared);
    for (int i = 0; i < THREADS; i++)
        thock_os_join_thread(threads[i]);
    thock_os_destroy_mutex(shared.mutex);
    assert_true(shared.count == THREADS * ADDITIONS);
    assert_true(thock_os_core_count() >= 1 && !thock_os_pin_to_cpu(64));

    /* Against Windows' other clock, which is good to a tick or two. */
    ULONGLONG start_ms = GetTickCount64();
    int64_t start_ns = thock_now_ns();
    thock_os_sleep_ms(300);
    double slept_ms = ms_from_ns(thock_now_ns() - start_ns);
    assert_true(slept_ms >= 300 && fabs(slept_ms - (double)(GetTickCount64() - start_ms)) < 150);

    char date[32];
    thock_os_date(date, sizeof date);
    assert_true(strlen(date) == strlen("2026-01-31T18:05:00Z") && date[10] == 'T');
}

static void patterns_are_expanded_and_names_are_not(void **state)
{
    (void)state;
    static const struct {
        const wchar_t *line;
        const char *arguments;
    } cases[] = {
        {L"thock \"größe 音 🥁\" \"\"", "thock|größe 音 🥁||"},
        {L"thock *.json --out x", "thock|a.json|b 音.json|--out|x|"},
        {L"thock \"my runs\\*.json\"", "thock|my runs\\c.json|"},
        {L"thock \"my runs/?.json\"", "thock|my runs/c.json|"},
        {L"thock *.wav absent\\*.json", "thock|*.wav|absent\\*.json|"},
        {L"thock a* --out=*.json", "thock|a*|--out=*.json|"},
    };
    const char *files[] = {"b 音.json", "a.json", "a.jsonl", "my runs/c.json", "folder.json/d"};
    for (size_t i = 0; i < THOCK_COUNT(files); i++)
        scratch_write_text(files[i], "{}");
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        int count = 0;
        char **arguments = thock_os_split_command_line(cases[row].line, &count), joined[256] = "";
        for (int i = 0; i < count; i++)
            thock_append_to(joined, sizeof joined, "%s|", arguments[i]);
        assert_string_equal(joined, cases[row].arguments);
        assert_null(arguments[count]);
    }
    FILE *file;
    assert_int_equal(thock_open_to_read("*.wav", &file, NULL), THOCK_NOT_FOUND);
}

static UINT asked_period_ms;

static MMRESULT WINAPI note_period(UINT period_ms)
{
    asked_period_ms = period_ms;
    return TIMERR_NOERROR;
}

/* Takes the place of Windows' own call, since Wine's timers are fine whether asked or not. */
MMRESULT(WINAPI *__imp_timeBeginPeriod)(UINT) = note_period;

static void the_program_asks_for_timers_of_1_ms(void **state)
{
    (void)state;
    int count = 0;
    char **arguments = NULL;
    thock_os_prepare_console(&count, &arguments);
    assert_int_equal(asked_period_ms, 1);
}

static int enter_scratch_folder(void **state)
{
    (void)state;
    thock_wide folder;
    return thock_os_widen(scratch_path(""), &folder) != 0 || !SetCurrentDirectoryW(folder.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_may_hold_any_letter),
        cmocka_unit_test(a_refusal_has_its_cause_and_loses_nothing),
        cmocka_unit_test(paths_may_be_longer_than_260),
        cmocka_unit_test(the_environment_is_read_as_utf8),
        cmocka_unit_test(threads_and_clocks_work),
        cmocka_unit_test(the_program_asks_for_timers_of_1_ms),
        cmocka_unit_test(patterns_are_expanded_and_names_are_not),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, NULL);
}

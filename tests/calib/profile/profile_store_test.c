#include "calib/file/file.h"
#include "calib/os/files.h"
#include "calib/profile/figures.h"
#include "calib/profile/format.h"
#include "calib/profile/store.h"
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "calib/support/text.h"
#include "tests/support/notices.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPENING "{\"format\": \"thock-profile\", \"version\": 1"

static int use_empty_folder(void **state)
{
    (void)state;
    static int folders;
    char name[32];
    thock_print_to(name, sizeof name, "settings-%d", folders++);
    return setenv("XDG_CONFIG_HOME", scratch_path(name), 1);
}

static thock_path file_of(const char *name)
{
    thock_path path;
    assert_int_equal(thock_profile_locate(name, &path, NULL), THOCK_OK);
    return path;
}

static void write_as(const char *name, const char *bytes, size_t size)
{
    thock_path folder;
    assert_int_equal(thock_profile_folder(&folder, NULL), THOCK_OK);
    assert_int_equal(thock_os_make_folders(folder.text), 0);
    assert_int_equal(thock_os_replace_file(file_of(name).text, bytes, size), 0);
}

static void save(const char *name, const char *output, double audio_ms)
{
    thock_profile profile = {.audio = {THOCK_METHOD_MANUAL, audio_ms, 0}};
    thock_copy_text(profile.name, sizeof profile.name, name);
    thock_copy_text(profile.output, sizeof profile.output, output);
    thock_error error;
    require(thock_profile_save(&profile, &error) == THOCK_OK, "%s", error.message);
}

static thock_profile load(const char *name)
{
    thock_profile profile;
    thock_error error;
    require(thock_profile_load(name, &profile, &error) == THOCK_OK, "%s", error.message);
    return profile;
}

static void every_field_comes_back(void **state)
{
    (void)state;
    thock_profile saved = {"TV",
                           {THOCK_METHOD_MICROPHONE, 130.25, 2},
                           {THOCK_METHOD_DIAL, -4, 0},
                           {THOCK_METHOD_MICROPHONE, -50, 20},
                           {THOCK_METHOD_DRIVER, 20, 0},
                           {THOCK_METHOD_LOOPBACK, 150.00021, 0.0004},
                           "HDMI \"1\"",
                           "ALSA",
                           "Sofa TV",
                           "keyboard",
                           44100,
                           512,
                           "",
                           20,
                           "USB microphone",
                           5,
                           32,
                           31.5,
                           128};
    assert_int_equal(thock_profile_save(&saved, NULL), THOCK_OK);
    thock_profile loaded = load("TV");
    assert_int_equal(strlen(loaded.date), strlen("2026-01-31T18:05:00Z"));
    memcpy(saved.date, loaded.date, sizeof saved.date);

    json_t *expected = json_object(), *found = json_object();
    assert_true(thock_profile_put(expected, &saved) && thock_profile_put(found, &loaded));
    assert_true(json_equal(expected, found));
    assert_near(loaded.round_trip.ms, 150.00021, 1e-9);
    assert_near(loaded.audio.margin_ms, 2, 0);
    assert_int_equal(loaded.buffer_frames, 512);
    assert_int_equal(loaded.round_trip_starts, 5);
    assert_string_equal(loaded.microphone, "USB microphone");
    json_decref(expected);
    json_decref(found);
}

static void saving_one_leaves_the_other_and_an_unknown_name_lists_both(void **state)
{
    (void)state;
    thock_profile profile;
    thock_error error;
    assert_int_equal(thock_profile_load(NULL, &profile, &error), THOCK_NOT_FOUND);
    save("speakers", "Built-in Audio", 25);
    assert_string_equal(load(NULL).name, "speakers");
    save("earbuds", "Buds", 200);
    save("earbuds", "Buds", 210);
    assert_near(load("speakers").audio.ms, 25, 0);
    assert_near(load("earbuds").audio.ms, 210, 0);

    assert_int_equal(thock_profile_load("TV", &profile, &error), THOCK_NOT_FOUND);
    assert_contains(error.message, "\"earbuds\", \"speakers\"");
    assert_int_equal(thock_profile_load(NULL, &profile, &error), THOCK_NOT_FOUND);
    save("default", "", 1);
    assert_string_equal(load(NULL).name, "default");
}

static void only_a_real_device_matches_a_profile(void **state)
{
    (void)state;
    save("speakers", "Built-in Audio", 25);
    save("earbuds", "Buds", 210);
    save("whatever", "pulse", 99);
    static const char old[] = OPENING ", \"output\": \"Buds\", \"date\": \"2001-01-01T00:00:00Z\"}";
    write_as("old earbuds", old, strlen(old));
    thock_profile profile;
    assert_int_equal(thock_profile_match("Buds", &profile, NULL), THOCK_OK);
    assert_string_equal(profile.name, "earbuds");
    assert_int_equal(thock_profile_match("HDMI", &profile, NULL), THOCK_NOT_FOUND);
    assert_int_equal(thock_profile_match("pulse", &profile, NULL), THOCK_AMBIGUOUS);
    assert_int_equal(thock_profile_match("default", &profile, NULL), THOCK_AMBIGUOUS);
}

static void expect_listed(const thock_profile *profile, const thock_error *problem, void *user)
{
    assert_null(problem);
    assert_near(load(profile->name).audio.ms, profile->audio.ms, 0);
    ++*(size_t *)user;
}

static void any_text_is_a_safe_name(void **state)
{
    (void)state;
    enum { DRAWN = 30 };
    static const char *const names[] = {
        "../../up", "..", "/etc/x",  "a/b",        "a%2Fb", "C:\\x",      "CON",    "com1.x",
        "-rf",      " ",  "tv.json", "two\nlines", "%s%n",  "ü 日本語 🎧", "\x1b[2J"};
    static const char *const parts[] = {"/", "%", "é", "🎧", ".", "a", "\t"};
    thock_random random = {1};
    thock_path folder;
    assert_int_equal(thock_profile_folder(&folder, NULL), THOCK_OK);
    for (size_t i = 0; i < THOCK_COUNT(names) + DRAWN; i++) {
        /* The drawn ones are too long for a file, and differ only at their ends. */
        char name[THOCK_PROFILE_TEXT_BYTES] = "";
        while (strlen(name) < sizeof name - 5)
            thock_append_to(
                name, sizeof name, "%s",
                parts[strlen(name) < 200 ? 0 : thock_random_below(&random, THOCK_COUNT(parts))]);
        if (i < THOCK_COUNT(names))
            thock_copy_text(name, sizeof name, names[i]);
        save(name, "", (double)i);
        assert_string_equal(load(name).name, name);
        assert_null(strpbrk(file_of(name).text + strlen(folder.text) + 1, "/\\:\n\x1b"));
    }
    assert_contains(file_of("CON").text, "%43ON.json");
    size_t listed = 0;
    assert_int_equal(thock_profile_list(expect_listed, &listed, NULL), THOCK_OK);
    assert_int_equal(listed, THOCK_COUNT(names) + DRAWN);
}

static void what_would_not_load_is_not_saved(void **state)
{
    (void)state;
    static const thock_profile profiles[] = {
        {.name = ""},
        {.name = "\xff"},
        {.name = "a", .audio = {THOCK_METHOD_TAPS, NAN, 0}},
        {.name = "a", .video = {THOCK_METHOD_TAPS, 1e9, 0}},
        {.name = "a", .sample_rate = INFINITY},
    };
    for (size_t i = 0; i < THOCK_COUNT(profiles); i++)
        assert_int_equal(thock_profile_save(&profiles[i], NULL), THOCK_BAD_ARGUMENT);
}

static void a_file_that_does_not_load_is_named_and_never_lost(void **state)
{
    (void)state;
    static char huge[THOCK_PROFILE_MAX_FILE_BYTES + 2], deep[100000];
    memset(huge, ' ', sizeof huge - 1);
    memset(deep, '[', sizeof deep - 1);
    const struct {
        const char *text, *reason;
        thock_status status;
    } cases[] = {
        {OPENING ", \"audio_ms\": 13", "line 1", THOCK_BAD_FILE},
        {"", "damaged", THOCK_BAD_FILE},
        {"[1]", "format", THOCK_BAD_FILE},
        {OPENING ", \"audio_ms\": \"130\"}", "audio_ms", THOCK_BAD_FILE},
        {OPENING ", \"audio_ms\": 1, \"audio_ms\": 2}", "duplicate", THOCK_BAD_FILE},
        {"{\"format\": \"thock-profile\", \"version\": 2}", "version 2", THOCK_NEWER_VERSION},
        {deep, "depth", THOCK_BAD_FILE},
        {huge, "limit", THOCK_TOO_LARGE},
    };
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        write_as("tv", cases[i].text, strlen(cases[i].text));
        thock_profile profile = {.name = "tv"};
        thock_error error;
        assert_int_equal(thock_profile_load_or_new("tv", &profile, &error), cases[i].status);
        assert_contains(error.message, "tv.json");
        assert_contains(error.message, cases[i].reason);
        assert_int_equal(thock_profile_save(&profile, NULL), cases[i].status);

        assert_int_equal(thock_profile_remove("tv", NULL), THOCK_OK);
        assert_int_equal(thock_profile_load("tv", &profile, NULL), THOCK_NOT_FOUND);
        thock_path kept = file_of("tv");
        if (i > 0)
            thock_append_to(kept.text, sizeof kept.text, ".%zu", i + 1);
        thock_append_to(kept.text, sizeof kept.text, ".kept");
        assert_string_equal(read_whole_file(kept.text, NULL), cases[i].text);
    }
}

static void it_reads_however_an_editor_saved_it(void **state)
{
    (void)state;
    static const char text[] =
        "\xef\xbb\xbf" OPENING ",\r\n\"audio_ms\": 130, \"note\": \"mine\"}\r\n";
    char wide[2 * sizeof text] = "\xff\xfe";
    for (size_t i = 3; text[i]; i++)
        wide[2 * (i - 2)] = text[i];
    write_as("marked", text, strlen(text));
    write_as("wide", wide, 2 * (strlen(text) - 2));
    assert_near(load("marked").audio.ms, 130, 0);
    assert_near(load("wide").audio.ms, 130, 0);
    assert_int_equal(load("wide").video.method, THOCK_METHOD_NONE);

    save("wide", "", 140);
    assert_contains(read_whole_file(file_of("wide").text, NULL), "\"note\": \"mine\"");
}

static void a_refused_write_leaves_the_old_profile(void **state)
{
    (void)state;
    save("tv", "", 25);
    assert_int_equal(chmod(file_of("tv").text, 0444), 0);
    assert_int_equal(thock_profile_save(&(thock_profile){.name = "tv"}, NULL), THOCK_IO_ERROR);
    assert_near(load("tv").audio.ms, 25, 0);
}

static bool is_old_after_saving(const thock_profile *profile)
{
    assert_int_equal(thock_profile_save(profile, NULL), THOCK_OK);
    thock_profile loaded = load(profile->name);
    thock_notices notices = {0};
    thock_profile_warn_of_old_reported(&loaded, &notices);
    return noticed(&notices, "old_reported_latency");
}

static void a_reported_figure_stays_old_until_it_is_replaced(void **state)
{
    (void)state;
    /* The second is a new profile that the first release then saved its own figure into. */
    static const char *const texts[] = {
        OPENING ", \"reported_ms\": 8.7, \"reported_method\": \"driver\"}",
        OPENING ", \"reported_ms\": 8.7, \"reported_method\": \"driver\", "
                "\"reported_with_server_ms\": 154}"};
    for (size_t i = 0; i < THOCK_COUNT(texts); i++) {
        write_as("buds", texts[i], strlen(texts[i]));
        const thock_profile old = load("buds");
        assert_near(old.reported.ms, 8.7, 0);
        assert_true(is_old_after_saving(&old));

        thock_profile assigned = old, typed = old, same_again = old;
        assigned.reported.ms = 154.123456789;
        typed.reported.method = THOCK_METHOD_MANUAL;
        thock_profile_set_reported(&same_again, 8.7, 0, 0);
        assert_false(is_old_after_saving(&assigned));
        assert_false(is_old_after_saving(&typed));
        assert_false(is_old_after_saving(&same_again));
    }
}

static void a_round_trip_keeps_its_spread_and_its_microphone(void **state)
{
    (void)state;
    thock_profile speakers = {0}, buds = {0};
    thock_profile_set_round_trip(&speakers, &(thock_round_trip){21, 0.001, 12, 24, 5, "Yeti", 0});
    assert_near(speakers.round_trip.margin_ms, 9, 0);
    assert_int_equal(thock_profile_compare_microphones(&speakers, &buds),
                     THOCK_MICROPHONES_UNKNOWN);
    const struct {
        const char *name;
        thock_microphones truth;
    } cases[] = {{"Yeti", THOCK_MICROPHONES_SAME},
                 {"Buds", THOCK_MICROPHONES_DIFFERENT},
                 {"default", THOCK_MICROPHONES_UNKNOWN}};
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        thock_profile_set_round_trip(&buds,
                                     &(thock_round_trip){200, 2, 199, 200, 1, cases[i].name, 0});
        assert_near(buds.round_trip.margin_ms, 2, 0);
        assert_int_equal(thock_profile_compare_microphones(&speakers, &buds), cases[i].truth);
    }
}

static thock_status add_one_ms(thock_profile *profile, void *user, thock_error *error)
{
    (void)error;
    profile->audio = (thock_figure){THOCK_METHOD_MANUAL, profile->audio.ms + 1, 0};
    return user ? *(const thock_status *)user : THOCK_OK;
}

static void writers_at_once_lose_nothing(void **state)
{
    (void)state;
    enum { WRITERS = 4, ROUNDS = 10 };
    for (int writer = 0; writer < WRITERS; writer++) {
        if (fork() != 0)
            continue;
        for (int round = 0; round < ROUNDS; round++)
            (void)thock_profile_update("tv", add_one_ms, NULL, NULL);
        _exit(0);
    }
    for (int writer = 0; writer < WRITERS; writer++)
        assert_true(wait(NULL) > 0);
    thock_status refusal = THOCK_SIMULATED;
    assert_int_equal(thock_profile_update("tv", add_one_ms, &refusal, NULL), refusal);
    assert_near(load("tv").audio.ms, WRITERS * ROUNDS, 0);
}

static void count_file(const char *name, void *user)
{
    (void)name;
    ++*(size_t *)user;
}

static void the_next_write_clears_what_a_killed_one_left(void **state)
{
    (void)state;
    save("tv", "", 25);
    if (fork() == 0) {
        thock_file_lock turn, unfinished;
        _exit(thock_lock_file(file_of("tv").text, &turn, NULL) != THOCK_OK ||
              thock_os_take_lock(file_of("tv").text, THOCK_UNFINISHED_ENDING, NULL, &unfinished));
    }
    assert_true(wait(NULL) > 0);
    thock_path folder;
    assert_int_equal(thock_profile_folder(&folder, NULL), THOCK_OK);
    size_t before = 0, after = 0;
    assert_int_equal(thock_os_list_folder(folder.text, count_file, &before), 0);
    save("tv", "", 26);
    assert_int_equal(thock_os_list_folder(folder.text, count_file, &after), 0);
    assert_int_equal(before, 3);
    assert_int_equal(after, 1);
}

#define STORE_TEST(test) cmocka_unit_test_setup(test, use_empty_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(every_field_comes_back),
        STORE_TEST(saving_one_leaves_the_other_and_an_unknown_name_lists_both),
        STORE_TEST(only_a_real_device_matches_a_profile),
        STORE_TEST(any_text_is_a_safe_name),
        STORE_TEST(what_would_not_load_is_not_saved),
        STORE_TEST(a_file_that_does_not_load_is_named_and_never_lost),
        STORE_TEST(it_reads_however_an_editor_saved_it),
        STORE_TEST(a_refused_write_leaves_the_old_profile),
        STORE_TEST(a_reported_figure_stays_old_until_it_is_replaced),
        STORE_TEST(a_round_trip_keeps_its_spread_and_its_microphone),
        STORE_TEST(writers_at_once_lose_nothing),
        STORE_TEST(the_next_write_clears_what_a_killed_one_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Writing and undoing: only the values change, and no failure loses anything. */
#include "calib/games/journal.h"
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "calib/support/text.h"
#include "tests/support/games.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static thock_export_plan plan;

static void write_example(const char *id, const char *path)
{
    thock_profile profile = example_profile();
    write_export(request_for(id, path, &profile), &plan);
}

static void correct(const char *id, const char *path, double late_ms)
{
    thock_export_request request = request_for(id, path, NULL);
    request.played_late_ms = late_ms;
    write_export(request, &plan);
}

static void count_name(const char *name, void *count)
{
    (void)name;
    ++*(size_t *)count;
}

static size_t files_beside(const char *path)
{
    size_t count = 0;
    thock_path folder = thock_path_beside(path, ".");
    assert_int_equal(thock_os_list_folder(folder.text, count_name, &count), 0);
    return count;
}

static unsigned mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_mode & 0777;
}

/* How an editor might have saved a file. */
typedef struct {
    const char *line_end;
    thock_encoding encoding;
    bool marked, drops_last_line_end;
    uint64_t remark_seed;
} editor;

typedef struct {
    char data[8192];
    size_t size;
} saved_file;

static void save_text(saved_file *file, const editor *how, const char *text, size_t length)
{
    for (size_t at = 0, used; at < length; at += used) {
        uint32_t letter;
        used = thock_utf8_decode(text + at, length - at, &letter);
        if (how->encoding == THOCK_UTF8) {
            file->size += thock_utf8_encode(letter, file->data + file->size);
            continue;
        }
        size_t high = how->encoding == THOCK_UTF16_LITTLE;
        file->data[file->size + high] = (char)(letter >> 8);
        file->data[file->size + 1 - high] = (char)(letter & 0xff);
        file->size += 2;
    }
}

/* A comment that looks like the game's key, or a blank line, goes after some of the first lines. */
static saved_file saved_by(const editor *how, const thock_game *game, const char *text)
{
    enum { REMARKED_LINES = 3 };
    static const char *const comments[][2] = {[THOCK_SETTINGS_INI] = {"; ", ""},
                                              [THOCK_SETTINGS_JSON] = {"// ", ""},
                                              [THOCK_SETTINGS_XML] = {"  <!-- ", " -->"}};
    const char *const *comment = comments[game->syntax.format];
    thock_random random = {how->remark_seed};
    saved_file file = {.size = 0};
    save_text(&file, how, "\xef\xbb\xbf", how->marked ? 3 : 0);
    for (int line = 0; *text; line++) {
        size_t length = strcspn(text, "\r\n");
        save_text(&file, how, text, length);
        text += length + (text[length] == '\r');
        if (!*text++ || (!*text && how->drops_last_line_end))
            break;
        char gap[128];
        thock_print_to(gap, sizeof gap, "%s", how->line_end);
        size_t remark = line < REMARKED_LINES ? thock_random_below(&random, 3) : 0;
        if (remark == 1)
            thock_append_to(gap, sizeof gap, "%s%s = 7 \xe2\x82\xac%s", comment[0],
                            game->keys[0].name, comment[1]);
        thock_append_to(gap, sizeof gap, "%s", remark ? how->line_end : "");
        save_text(&file, how, gap, strlen(gap));
    }
    return file;
}

static void assert_holds(const char *path, const saved_file *file, size_t round)
{
    size_t size;
    const char *found = read_whole_file(path, &size);
    require(size == file->size && memcmp(found, file->data, size) == 0, "round %zu:\n%s", round,
            found);
}

static void only_the_values_change_however_the_file_was_saved(void **state)
{
    (void)state;
    enum { ROUNDS = 144, SAMPLES = 12 };
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    thock_random random = {1};
    for (size_t round = 0; round < ROUNDS; round++) {
        const game_sample *sample = &game_samples[round % SAMPLES];
        const thock_game *game = thock_game_with_id(sample->id);
        editor how = {0};
        how.line_end = line_ends[thock_random_below(&random, THOCK_COUNT(line_ends))];
        how.encoding = (thock_encoding)thock_random_below(&random, 3);
        how.marked = thock_random_below(&random, 2);
        how.drops_last_line_end = thock_random_below(&random, 2);
        how.remark_seed = thock_random_bits(&random);
        saved_file before = saved_by(&how, game, sample->before);
        saved_file after = saved_by(&how, game, sample->after);

        const char *path = scratch_write("saved/settings", before.data, before.size);
        write_example(sample->id, path);
        assert_holds(path, &after, round);
        size_t corrections = thock_random_below(&random, 3);
        for (size_t i = 0; i < corrections; i++)
            correct(sample->id, path, 5);
        for (size_t i = 0; i < corrections; i++)
            undo_expecting(THOCK_OK, sample->id, path, &plan);
        assert_holds(path, &after, round);
        undo_expecting(THOCK_OK, sample->id, path, &plan);
        assert_holds(path, &before, round);
        assert_int_equal(files_beside(path), 1);
    }
}

static void a_link_and_the_permissions_stay_and_no_copy_is_made(void **state)
{
    (void)state;
    const game_sample *sample = sample_of("osu-lazer");
    static const mode_t modes[] = {0600, 0640, 0666};
    for (size_t row = 0; row < THOCK_COUNT(modes); row++) {
        const char *path = lay_settings(sample->id, sample->before);
        const char *link = scratch_path("link.ini");
        assert_int_equal(chmod(path, modes[row]) | symlink(path, link), 0);
        write_example(sample->id, link);
        assert_string_equal(read_whole_file(path, NULL), sample->after);
        assert_int_equal(mode_of(path), modes[row]);
        assert_int_equal(files_beside(path), 1);

        undo_expecting(THOCK_OK, sample->id, path, &plan);
        assert_string_equal(read_whole_file(link, NULL), sample->before);
        assert_int_equal(mode_of(path), modes[row]);
        assert_int_equal(unlink(link), 0);
    }
}

/* Writes once, so that there is an undo to lose, and plans a change that lengthens the file. */
static const char *prepare_second_write(const game_sample *sample)
{
    const char *path = lay_settings(sample->id, sample->before);
    write_example(sample->id, path);
    thock_export_request request = request_for(sample->id, path, NULL);
    request.played_late_ms = 900;
    plan_expecting(THOCK_OK, request, &plan);
    return path;
}

static void assert_nothing_lost(const game_sample *sample, const char *path)
{
    assert_string_equal(read_whole_file(path, NULL), sample->after);
    assert_int_equal(files_beside(path), 1);
    undo_expecting(THOCK_OK, sample->id, path, &plan);
    assert_string_equal(read_whole_file(path, NULL), sample->before);
}

static void a_full_disk_loses_nothing(void **state)
{
    (void)state;
    const game_sample *sample = sample_of("yarg");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    const rlim_t room_bytes[] = {0, 10, strlen(sample->after)};
    for (size_t row = 0; row < THOCK_COUNT(room_bytes); row++) {
        const char *path = prepare_second_write(sample);
        thock_error error;
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){room_bytes[row], usual.rlim_max}),
                         0);
        thock_status status = thock_export_apply(&plan, &error);
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
        assert_int_equal(status, THOCK_IO_ERROR);
        assert_contains(error.message, "Free some space");
        assert_nothing_lost(sample, path);
    }
}

static void a_read_only_file_loses_nothing(void **state)
{
    (void)state;
    const game_sample *sample = sample_of("yarg");
    const char *path = prepare_second_write(sample);
    assert_int_equal(chmod(path, 0444), 0);
    assert_int_equal(thock_export_apply(&plan, NULL), THOCK_IO_ERROR);
    assert_contains(undo_expecting(THOCK_IO_ERROR, sample->id, path, &plan), "permissions");
    assert_int_equal(chmod(path, 0644), 0);
    assert_nothing_lost(sample, path);
}

static void a_file_that_is_writable_again_can_be_written(void **state)
{
    (void)state;
    const char *path = prepare_second_write(sample_of("yarg"));
    assert_int_equal(chmod(path, 0444), 0);
    assert_int_equal(thock_export_apply(&plan, NULL), THOCK_IO_ERROR);
    assert_int_equal(chmod(path, 0644), 0);
    assert_int_equal(thock_export_apply(&plan, NULL), THOCK_OK);
    assert_true(plan.written);
}

static void writing_the_same_values_again_adds_nothing_to_undo(void **state)
{
    (void)state;
    const game_sample *sample = sample_of("quaver");
    const char *path = lay_settings(sample->id, sample->before);
    write_example(sample->id, path);
    write_example(sample->id, path);
    assert_false(plan.written);
    assert_int_equal(plan.kept_count, 2);
    assert_nothing_lost(sample, path);
    assert_contains(undo_expecting(THOCK_NOT_FOUND, sample->id, path, &plan), "nothing to undo");
}

static void save_as_the_game(const char *path, const char *text)
{
    assert_int_equal(thock_write_file(path, text, strlen(text), NULL), THOCK_OK);
}

static void undo_keeps_what_the_game_has_saved_since(void **state)
{
    (void)state;
    const char *path = lay_settings("usdx", "[Game]\nAVDelay=+10\nTabs=Off\n");
    write_example("usdx", path);
    save_as_the_game(path, "[Game]\nTabs=On\nAVDelay=90\nMicDelay=60\n");
    undo_expecting(THOCK_OK, "usdx", path, &plan);
    assert_string_equal(read_whole_file(path, NULL), "[Game]\nTabs=On\nAVDelay=+10\n");
}

static void undo_leaves_an_offset_that_thock_did_not_change(void **state)
{
    (void)state;
    const char *path = lay_settings("usc", "GlobalOffset = 1\nInputOffset = 2\n");
    thock_export_request request = request_for("usc", path, NULL);
    request.played_late_ms = 12;
    write_export(request, &plan);
    save_as_the_game(path, "GlobalOffset = 77\nInputOffset = -10\n");
    undo_expecting(THOCK_OK, "usc", path, &plan);
    assert_string_equal(read_whole_file(path, NULL), "GlobalOffset = 77\nInputOffset = 2\n");
    assert_int_equal(files_beside(path), 1);
}

static void a_save_between_preview_and_write_is_kept_or_refused(void **state)
{
    (void)state;
    thock_profile profile = example_profile();
    const char *path = lay_settings("osu-lazer", "AudioOffset = 0.0\nToken = old\n");
    plan_expecting(THOCK_OK, request_for("osu-lazer", path, &profile), &plan);
    save_as_the_game(path, "AudioOffset = 5.0\nToken = new\n");
    assert_int_equal(thock_export_apply(&plan, NULL), THOCK_BAD_FILE);
    save_as_the_game(path, "AudioOffset = 0.0\nToken = new\n");
    assert_int_equal(thock_export_apply(&plan, NULL), THOCK_OK);
    assert_string_equal(read_whole_file(path, NULL), "AudioOffset = -110.0\nToken = new\n");
}

static void lay_beside(const char *path, const char *ending, const char *text)
{
    save_as_the_game(thock_make_path("%s.thock-%s", path, ending).text, text);
}

static void an_emptied_backup_is_not_restored(void **state)
{
    (void)state;
    const game_sample *sample = sample_of("osu-lazer");
    const char *path = lay_settings(sample->id, sample->after);
    lay_beside(path, "backup", "");
    undo_expecting(THOCK_BAD_FILE, sample->id, path, &plan);
    assert_string_equal(read_whole_file(path, NULL), sample->after);

    path = lay_settings(sample->id, sample->before);
    write_example(sample->id, path);
    lay_beside(path, "backup", "");
    undo_expecting(THOCK_OK, sample->id, path, &plan);
    assert_string_equal(read_whole_file(path, NULL), sample->before);
}

static void what_the_first_release_left_is_undone_after_later_writes(void **state)
{
    (void)state;
    for (int later = 0; later <= 2; later++) {
        for (int names_keys = 0; names_keys <= 1; names_keys++) {
            const char *path = lay_settings("usc", "GlobalOffset = 77\nInputOffset = -10\n");
            lay_beside(path, "backup", "GlobalOffset = 1\nInputOffset = 2\n");
            if (names_keys)
                lay_beside(path, "undo", "version=1\n[changed]\nInputOffset=-10\n");
            for (int i = 0; i < later; i++)
                correct("usc", path, 3);
            for (int i = 0; i <= later; i++)
                undo_expecting(THOCK_OK, "usc", path, &plan);
            assert_string_equal(read_whole_file(path, NULL),
                                names_keys ? "GlobalOffset = 77\nInputOffset = 2\n"
                                           : "GlobalOffset = 1\nInputOffset = 2\n");
            assert_int_equal(files_beside(path), 1);
        }
    }
}

static void assert_undo_gives(const char *path, const char *text)
{
    undo_expecting(THOCK_OK, "osu-lazer", path, &plan);
    assert_string_equal(read_whole_file(path, NULL), text);
}

static void undo_stops_at_each_value_that_the_player_tuned(void **state)
{
    (void)state;
    const char *path = lay_settings("osu-lazer", "AudioOffset = -7.0\n");
    write_example("osu-lazer", path);
    save_as_the_game(path, "AudioOffset = -120.0\n");
    correct("osu-lazer", path, 12);
    assert_undo_gives(path, "AudioOffset = -120.0\n");
    assert_undo_gives(path, "AudioOffset = -7.0\n");
    undo_expecting(THOCK_NOT_FOUND, "osu-lazer", path, &plan);
}

/* A crash between the history and the file leaves the same. */
static void undo_passes_over_a_write_that_the_game_has_overwritten(void **state)
{
    (void)state;
    const char *path = lay_settings("osu-lazer", "AudioOffset = -7.0\n");
    correct("osu-lazer", path, 10);
    correct("osu-lazer", path, 10);
    save_as_the_game(path, "AudioOffset = -17.0\n");
    assert_undo_gives(path, "AudioOffset = -7.0\n");
    assert_int_equal(files_beside(path), 1);
}

static void the_players_own_value_outlasts_a_full_history(void **state)
{
    (void)state;
    const char *path = lay_settings("usc", "GlobalOffset = 9\nInputOffset = 9\n");
    static char full[64 * THOCK_RECENT_ENTRIES] =
        "{\"format\":\"thock-undo\",\"version\":2,\"writes\":["
        "{\"before\":{\"InputOffset\":\"2\"}},{\"before\":{\"GlobalOffset\":\"1\",\"InputOffset\":"
        "\"3\"}}";
    for (int i = 2; i < THOCK_RECENT_ENTRIES; i++)
        thock_append_to(full, sizeof full, ",{\"before\":{\"InputOffset\":\"9\"}}");
    thock_append_to(full, sizeof full, "]}");
    lay_beside(path, "undo", full);
    correct("usc", path, 1);
    undo_expecting(THOCK_OK, "usc", path, &plan);
    undo_expecting(THOCK_OK, "usc", path, &plan);
    assert_string_equal(read_whole_file(path, NULL), "GlobalOffset = 1\nInputOffset = 2\n");
}

static void a_damaged_or_newer_history_stops_the_write(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        thock_status status;
    } cases[] = {{"{\"format\": \"thock-undo\", \"vers", THOCK_BAD_FILE},
                 {"{\"format\": \"thock-undo\", \"version\": 3}", THOCK_NEWER_VERSION}};
    const game_sample *sample = sample_of("yarg");
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_profile profile = example_profile();
        const char *path = lay_settings(sample->id, sample->before);
        plan_expecting(THOCK_OK, request_for(sample->id, path, &profile), &plan);
        lay_beside(path, "undo", cases[row].text);
        assert_int_equal(thock_export_apply(&plan, NULL), cases[row].status);
        assert_string_equal(read_whole_file(path, NULL), sample->before);
        assert_string_equal(read_whole_file(thock_make_path("%s.thock-undo", path).text, NULL),
                            cases[row].text);
    }
}

static void the_password_of_osu_stable_is_copied_nowhere(void **state)
{
    (void)state;
    const char *path = lay_settings("osu-stable", sample_of("osu-stable")->before);
    write_example("osu-stable", path);
    assert_int_equal(files_beside(path), 1);
    assert_null(strstr(read_whole_file(thock_journal_path().text, NULL), "made-up"));
    for (size_t at = 0; at + strlen("made-up") <= sizeof plan; at++)
        require(memcmp((const char *)&plan + at, "made-up", strlen("made-up")) != 0, "in the plan");
}

static void an_access_list_attributes_and_quotes_stay(void **state)
{
    (void)state;
    /* Version 2, then tag, rights and id for the owner, user 1234, the group, the mask and others.
     */
    static const uint16_t list[] = {2,     0,     1,  6, 65535, 65535, 2,  6, 1234,  0,    4, 0,
                                    65535, 65535, 16, 6, 65535, 65535, 32, 0, 65535, 65535};
    const char *path = lay_settings("osu-lazer", "AudioOffset = \"-7.0\"\n");
    bool has_list = setxattr(path, "system.posix_acl_access", list, sizeof list, 0) == 0;
    bool has_tag = setxattr(path, "user.tag", "red", 3, 0) == 0;
    correct("osu-lazer", path, 10);
    assert_string_equal(read_whole_file(path, NULL), "AudioOffset = \"-17.0\"\n");
    char kept[sizeof list];
    if (!has_list || !has_tag)
        skip();
    assert_int_equal(getxattr(path, "system.posix_acl_access", kept, sizeof kept), sizeof list);
    assert_memory_equal(kept, list, sizeof list);
    assert_int_equal(getxattr(path, "user.tag", kept, sizeof kept), 3);
}

static void an_undo_finds_its_file_behind_a_new_link(void **state)
{
    (void)state;
    const char *path = scratch_write_text("first disk/game.ini", "AudioOffset = -7.0\n");
    correct("osu-lazer", path, 10);
    assert_int_equal(rename(scratch_path("first disk"), scratch_path("second disk")), 0);
    assert_int_equal(symlink(scratch_path("second disk"), scratch_path("first disk")), 0);
    assert_undo_gives(path, "AudioOffset = -7.0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_values_change_however_the_file_was_saved),
        cmocka_unit_test(a_link_and_the_permissions_stay_and_no_copy_is_made),
        cmocka_unit_test(a_full_disk_loses_nothing),
        cmocka_unit_test(a_read_only_file_loses_nothing),
        cmocka_unit_test(a_file_that_is_writable_again_can_be_written),
        cmocka_unit_test(writing_the_same_values_again_adds_nothing_to_undo),
        cmocka_unit_test(undo_keeps_what_the_game_has_saved_since),
        cmocka_unit_test(undo_leaves_an_offset_that_thock_did_not_change),
        cmocka_unit_test(a_save_between_preview_and_write_is_kept_or_refused),
        cmocka_unit_test(an_emptied_backup_is_not_restored),
        cmocka_unit_test(what_the_first_release_left_is_undone_after_later_writes),
        cmocka_unit_test(undo_stops_at_each_value_that_the_player_tuned),
        cmocka_unit_test(undo_passes_over_a_write_that_the_game_has_overwritten),
        cmocka_unit_test(the_players_own_value_outlasts_a_full_history),
        cmocka_unit_test(a_damaged_or_newer_history_stops_the_write),
        cmocka_unit_test(the_password_of_osu_stable_is_copied_nowhere),
        cmocka_unit_test(an_access_list_attributes_and_quotes_stay),
        cmocka_unit_test(an_undo_finds_its_file_behind_a_new_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* thock report on files: real results, files as shells save them, and what it must refuse. */
#include "calib/os/files.h"
#include "calib/support/array.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/web_page.h"
#include "ui/report/saved_result.h"

#define SEED(name) (SOURCE_FOLDER "/tests/fuzz/seeds/" name)

/* These fail when a command renames a field that the report draws. */
static void real_results_are_drawn(void **state)
{
    (void)state;
    const char *probe = scratch_path("probe.wav");
    ASK_THOCK(0, "probe", probe, "--rate", "8000");
    web_page page = page_of_run(RUN_THOCK("analyze", probe, probe, "--json"));
    assert_contains(page.words, "Impulse response");
    assert_contains(page.markup, "y='-4'>0.0 ms<");

    const char *taps = scratch_write_text(
        "taps.csv", "asynchrony_ms\n38\n42\n41\n39\n40\n43\n37\n240\n40\n41\n39\n42\n38\n40\n");
    page = page_of_run(RUN_THOCK("taps", taps, "--json"));
    assert_contains(page.words, "Offset40");
    assert_contains(page.markup, "<circle class='ring");

    page = page_of_run(RUN_THOCK("trace", SEED("trace/blocked.jsonl"), "--json"));
    assert_contains(page.words, "hearing job 1 blocked it for 50.0 ms");
    assert_contains(page.words, "lock: 30.00 ms");
    assert_contains(page.words, "Main wait: lock");
    assert_contains(page.words, "started after about");
}

static void all_verdicts_come_before_any_chart(void **state)
{
    (void)state;
    const char *out = scratch_path("all.html");
    json_t *answer =
        ASK_THOCK(0, "report", SEED("results/measure.json"), SEED("results/failure.json"),
                  SEED("results/glitch.json"), "--out", out);
    assert_near(number_at(answer, "results"), 3, 0);
    const char *markup = read_page(read_whole_file(out, NULL)).markup;
    assert_contains(markup, "One dropout.");
    assert_true(strstr(markup, "One dropout.") < strstr(markup, "<svg"));
    assert_contains(markup, "href='#result-3'");
    assert_contains(markup, "id='result-3'");
    assert_null(strstr(markup, SOURCE_FOLDER));
}

static void runs_of_one_kind_share_a_chart_and_name_no_user(void **state)
{
    (void)state;
    json_t *result = json_load_file(SEED("results/watch.json"), 0, NULL);
    json_object_set_new(result, "verdict", json_string("See /home/kim/take.wav. On Zoe's Buds."));
    json_object_set_new(result, "output", json_string("Zoe's Buds"));
    json_object_set_new(json_object_get(result, "key_to_sound_ms"), "median", json_real(123));
    assert_int_equal(json_dump_file(result, scratch_path("after.json"), 0), 0);
    json_decref(result);
    ASK_THOCK(0, "report", SEED("results/watch.json"), scratch_path("after.json"), "--out",
              scratch_path("both.html"));
    const char *words = read_page(read_whole_file(scratch_path("both.html"), NULL)).words;
    assert_contains(words, "Key to sound, in 2 runs");
    assert_contains(words, "after.json 123");
    assert_contains(words, "See ~/take.wav.");
    assert_true(!strstr(words, "kim") && !strstr(words, "Zoe"));
    assert_string_equal(text_at(ASK_THOCK(1, "measure", "--output", "Zoe's Buds"), "run.args.2"),
                        "USER Buds");
}

/* What `>` writes in Windows PowerShell. */
static void utf16_with_crlf_reads_like_utf8(void **state)
{
    (void)state;
    const char *text = read_whole_file(SEED("results/clocks.json"), NULL);
    char wide[8192] = "\xff\xfe";
    size_t size = 2;
    for (const char *at = text; *at; at++, size += 2) {
        if (*at == '\n') {
            wide[size] = '\r';
            size += 2;
        }
        wide[size] = *at;
    }
    assert_string_equal(page_of_file(scratch_write("clocks.json", wide, size)).markup,
                        page_of_file(SEED("results/clocks.json")).markup);
}

static const char *write_repeated(const char *name, const char *start, char filler, size_t size)
{
    char *text = keep_until_exit(malloc(size), free);
    memset(text, filler, size);
    for (size_t i = 0; start[i]; i++)
        text[i] = start[i];
    return scratch_write(name, text, size);
}

static void a_bad_file_is_named_and_the_old_page_kept(void **state)
{
    (void)state;
    const struct {
        const char *path, *code, *words;
    } cases[] = {
        {scratch_path("absent"), "not_found", "absent"},
        {scratch_path(""), "io_error", "not a folder"},
        {scratch_write_text("empty", ""), "bad_file", "is empty"},
        {scratch_write_text("text", "Round trip 20 ms\n"), "bad_file", "--json > FILE"},
        {scratch_write_text("cut", "{\n\"command\": \"mea"), "bad_file", "line 2"},
        {scratch_write_text("other", "{\"name\": 1}"), "bad_file", "not a thock result"},
        {SEED("trace/blocked.jsonl"), "bad_file", "thock trace FILE"},
        {scratch_write_text("two", "{\"command\": \"taps\", \"warnings\": []}\n{}"), "bad_file",
         "a file of its own"},
        {scratch_write_text("newer", "{\"command\": \"taps\", \"format\": 2, \"warnings\": []}"),
         "newer_version", "Update"},
        {write_repeated("deep", "{\"a\":", '[', 100000), "bad_file", "depth"},
        {write_repeated("many", "{\"a\":", ',', SAVED_RESULT_MAX_VALUES + 9), "too_large",
         "values"},
        {write_repeated("large", "{", ' ', SAVED_RESULT_MAX_BYTES + 1), "too_large", "limit"},
    };
    const char *out = scratch_write_text("kept.html", "old");
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        json_t *answer =
            ASK_THOCK(1, "report", SEED("results/taps.json"), cases[row].path, "--out", out);
        assert_string_equal(text_at(answer, "error.code"), cases[row].code);
        assert_contains(text_at(answer, "error.message"), cases[row].words);
        assert_string_equal(read_whole_file(out, NULL), "old");
    }
}

static void the_page_never_replaces_a_result(void **state)
{
    (void)state;
    const char *text = read_whole_file(SEED("results/taps.json"), NULL);
    const char *first = scratch_write_text("first.json", text);
    const char *second = scratch_write_text("second", text);
    ASK_THOCK(2, "report", "--out", first, second);
    ASK_THOCK(2, "report", second, "--out", scratch_path("./second"));
    ASK_THOCK(2, "report", second);
    assert_string_equal(read_whole_file(first, NULL), text);
    assert_string_equal(read_whole_file(second, NULL), text);
}

static void a_folder_or_a_full_disk_for_the_page_ends_in_a_message(void **state)
{
    (void)state;
    json_t *answer = ASK_THOCK(1, "report", SEED("results/taps.json"), "--out", scratch_path(""));
    assert_contains(text_at(answer, "error.message"), "not a folder");
    if (thock_os_path_kind("/dev/full") == THOCK_PATH_ABSENT)
        skip();
    answer = ASK_THOCK(1, "report", SEED("results/taps.json"), "--out", "/dev/full");
    assert_contains(text_at(answer, "error.message"), "Free some space");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_results_are_drawn),
        cmocka_unit_test(all_verdicts_come_before_any_chart),
        cmocka_unit_test(runs_of_one_kind_share_a_chart_and_name_no_user),
        cmocka_unit_test(utf16_with_crlf_reads_like_utf8),
        cmocka_unit_test(a_bad_file_is_named_and_the_old_page_kept),
        cmocka_unit_test(the_page_never_replaces_a_result),
        cmocka_unit_test(a_folder_or_a_full_disk_for_the_page_ends_in_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

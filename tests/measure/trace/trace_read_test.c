#include "calib/support/array.h"
#include "calib/support/random.h"
#include "calib/support/text.h"
#include "measure/trace/lines.h"
#include "measure/trace/log.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/traces.h"

static thock_log read_log(const char *path)
{
    thock_log log;
    thock_error error;
    require(thock_log_read_file(path, &log, &error) == THOCK_OK, "%s", error.message);
    return log;
}

static void expect_refusal(const char *path, thock_status status, const char *words)
{
    thock_log log;
    thock_error error = {0};
    require(thock_log_read_file(path, &log, &error) == status && strstr(error.message, words),
            "wanted \"%s\", got \"%s\"", words, error.message);
}

typedef struct {
    const char *mark, *line_end;
    thock_encoding encoding;
    bool latin1;
} file_form;

static void put_character(FILE *file, const file_form *form, unsigned char character)
{
    char bytes[4] = {0};
    size_t count = form->encoding == THOCK_UTF8 ? 1 : 2;
    bytes[form->encoding == THOCK_UTF16_BIG] = (char)(character == '\'' ? '"' : character);
    if (form->encoding == THOCK_UTF8 && !form->latin1 && character >= 0x80)
        count = thock_utf8_encode(character, bytes);
    (void)fwrite(bytes, 1, count, file);
}

/* Long enough that lines and line ends straddle the reader's blocks. */
static const char *save_in_form(const file_form *form, int jobs, const char *last_line)
{
    const char *path = scratch_path("form.jsonl");
    FILE *file = fopen(path, "wb");
    require(file, "cannot write %s", path);
    (void)fputs(form->mark, file);
    for (int job = 0; job <= jobs + 1; job++) {
        char line[200];
        thock_print_to(line, sizeof line,
                       " {'type':'planned','job':%d,'kind':'caf\xe9','at_ms':%d.5}\t%s%s", job, job,
                       form->line_end, form->line_end);
        const char *text = job == 0     ? "{'type':'session','format':1}"
                           : job > jobs ? last_line
                                        : line;
        for (; *text; text++)
            put_character(file, form, (unsigned char)*text);
        for (text = job == 0 ? form->line_end : ""; *text; text++)
            put_character(file, form, (unsigned char)*text);
    }
    assert_int_equal(fclose(file), 0);
    return path;
}

static void files_read_alike_however_they_were_saved(void **state)
{
    (void)state;
    enum { JOBS = 3000 };
    static const file_form forms[] = {
        {"", "\n", THOCK_UTF8, false},         {"\xef\xbb\xbf", "\r\n", THOCK_UTF8, false},
        {"", "\r", THOCK_UTF8, true},          {"\xff\xfe", "\r\n", THOCK_UTF16_LITTLE, false},
        {"", "\n", THOCK_UTF16_LITTLE, false}, {"\xfe\xff", "\n", THOCK_UTF16_BIG, false},
    };
    for (size_t i = 0; i < THOCK_COUNT(forms); i++) {
        thock_log log = read_log(save_in_form(&forms[i], JOBS, "{'type':'end'}"));
        require(log.job_count == JOBS && log.session.ended, "form %zu: %zu jobs", i, log.job_count);
        assert_string_equal(log.jobs[JOBS - 1].kind->text, "caf\xc3\xa9");
        assert_near(log.jobs[JOBS - 1].planned_ms, JOBS + 0.5, 0);
        thock_log_free(&log);
        expect_refusal(save_in_form(&forms[i], JOBS, "oops"), THOCK_BAD_FILE, "line 6002:");
    }
}

static void unknown_fields_nulls_and_whole_reals_are_fine(void **state)
{
    (void)state;
    thock_log log = read_log(save_trace(
        "{'type':'planned','job':5.0,'kind':'step','voice':17.0,'at_ms':1,'extra':{'a':[1]}}\n"
        "{'type':'planned','job':6,'kind':'hearing','voice':null,'at_ms':1}\n"
        "{'type':'audio_start','voice':17,'at_ms':3,'tid':18446744073709551615}\n" TRACE_SESSION));
    assert_near(thock_log_delay_ms(&log.jobs[0]), 2, 0);
    assert_false(log.jobs[1].is_sound);
    thock_log_free(&log);
}

static void a_last_line_may_be_cut_anywhere(void **state)
{
    (void)state;
    static const char last[] = "{'type':'audio_start','x':{'y':'}\\'\xc3\xa9'},'voice':1,"
                               "'estimated':true,'at_ms':-1.5e1}";
    static const char *const tails[] = {"", "\r\n\n"};
    for (int kept = 1; kept < (int)strlen(last); kept++) {
        char text[300];
        thock_print_to(text, sizeof text, "%s%.*s%s", TRACE_SESSION, kept, last, tails[kept % 2]);
        thock_log log = read_log(save_trace(text));
        require(log.session.cut_line == 2 && log.callback_count == 0, "cut after %d bytes", kept);
        thock_log_free(&log);
    }
    static const char zero_filled[] = "{\"type\":\"session\",\"format\":1}\n{\"ty\0\0\0\0";
    thock_log log = read_log(scratch_write("zeros.jsonl", zero_filled, sizeof zero_filled));
    assert_int_equal(log.session.cut_line, 2);
    thock_log_free(&log);
}

static void a_bad_line_is_named(void **state)
{
    (void)state;
    static const struct {
        const char *lines, *words;
    } cases[] = {
        {"{'type':'stage','jo\n" TRACE_END, "line 2: the object does not close"},
        {"\n\nhello", "line 4: not a JSON object"},
        {"{'type':'end',}", "line 2: not a JSON object"},
        {"[1]\n", "it is a list"},
        {"{'job':1}\n", "\"type\" is missing"},
        {"{'type':'plan\\u001b'}\n", "unknown type \"plan?\""},
        {"{'type':'stage','job':'x'}\n", "line 2: \"job\" must be a whole number"},
        {TRACE_START(1.5, 0), "\"voice\" must be a whole number"},
        {TRACE_START(18446744073709551615, 0), "64 bits"},
        {TRACE_START(1, 01), "not a JSON object"},
        {TRACE_START(1, 1.), "not a JSON object"},
        {"{'type':'end'} x", "not a JSON object"},
        {TRACE_START(1, 1e300), "\"at_ms\" must be a number"},
        {"{'type':'audio_start','voice':1}\n", "\"at_ms\" is missing"},
        {TRACE_JOB(1, "", 0), "\"kind\" must be a name"},
        {TRACE_STAGE(1, "a", 5, 4, ""), "ends before it starts"},
        {TRACE_STAGE(1, "a", 4, 5, ",'cpu_ms':-1"), "\"cpu_ms\" must be"},
        {TRACE_STAGE(1, "a", 4, 5, ",'thread':3"), "\"thread\" must be"},
        {TRACE_SESSION, "line 2: a second session"},
        {TRACE_SOUND(1, 1, 0) TRACE_SOUND(1, 2, 5), "line 3: job 1 was already planned on line 2"},
    };
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        char text[500];
        thock_print_to(text, sizeof text, "%s%s", TRACE_SESSION, cases[i].lines);
        expect_refusal(save_trace(text), THOCK_BAD_FILE, cases[i].words);
    }
    expect_refusal(save_trace(""), THOCK_BAD_FILE, "no session line");
    expect_refusal(save_trace(TRACE_SOUND(1, 1, 0)), THOCK_BAD_FILE, "no session line");
    expect_refusal(save_trace("{'type':'session','format':2}"), THOCK_NEWER_VERSION, "Update");
    expect_refusal(scratch_path(""), THOCK_IO_ERROR, "folder");
}

static void limits_are_kept(void **state)
{
    (void)state;
    enum { TEXT_BYTES = 2 * THOCK_MAX_LINE_BYTES, TOO_DEEP = 3000 };
    char *text = keep_until_exit(malloc(TEXT_BYTES), free);
    require(text, "out of memory");
    memset(text, '[', TEXT_BYTES);
    expect_refusal(scratch_write("long", text, TEXT_BYTES), THOCK_TOO_LARGE, "1 MiB");
    expect_refusal(scratch_write("deep", text, TOO_DEEP), THOCK_TOO_LARGE, "nested");

    char *end = text;
    for (int i = 0; i <= THOCK_LOG_MAX_NAMES; i++)
        end += sprintf(end, "{'type':'planned','job':%d,'kind':'k%d','at_ms':0}\n", i, i);
    expect_refusal(save_trace(text), THOCK_TOO_LARGE, "different names");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_read_alike_however_they_were_saved),
        cmocka_unit_test(unknown_fields_nulls_and_whole_reals_are_fine),
        cmocka_unit_test(a_last_line_may_be_cut_anywhere),
        cmocka_unit_test(a_bad_line_is_named),
        cmocka_unit_test(limits_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

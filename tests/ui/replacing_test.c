/* A command replaces only an empty file or one of its own making, unless --force is given. */
#include "calib/support/array.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/sound_files.h"
#include "tests/support/test.h"

static void assert_left_alone(process_result run, const char *path, file_piece before)
{
    assert_int_equal(run.exit_code, 1);
    assert_contains(run.err, "--force");
    file_piece after = piece_of_file(path);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.content, before.content, before.size);
}

static void probe_writes_the_format_of_its_name_and_knows_it_again(void **state)
{
    (void)state;
    static const struct {
        const char *name, *opening;
    } cases[] = {{"p.wav", "RIFF"},
                 {"p.FLAC", "fLaC"},
                 {"p.aif", "FORM"},
                 {"p.ogg", "OggS"},
                 {"p.mp3", "\xff"}};
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        const char *path = scratch_write_text(cases[i].name, "");
        ASK_THOCK(0, "probe", path, "--rate", "8000");
        ASK_THOCK(0, "probe", path, "--rate", "11025");
        assert_memory_equal(read_whole_file(path, NULL), cases[i].opening,
                            strlen(cases[i].opening));
        assert_int_equal(read_whole_sound(path).format.frames, 5 * 11025);
    }
    ASK_THOCK(0, "probe", scratch_path("p.ogg"), "--rate", "192000");
    ASK_THOCK(0, "probe", scratch_path("p.ogg"), "--rate", "8000");
    assert_contains(RUN_THOCK("probe", scratch_path("p.m4a")).err, ".mp3");
    assert_contains(RUN_THOCK("probe", scratch_path("p.mp3"), "--rate", "96000").err, "48000");
    assert_int_equal(read_whole_sound(scratch_path("p.mp3")).format.frames, 5 * 11025);
}

static void probe_spares_a_recording_of_itself(void **state)
{
    (void)state;
    const char *path = scratch_path("take.wav");
    ASK_THOCK(0, "probe", path, "--rate", "8000");
    whole_sound take = read_whole_sound(path);
    /* These are the first release's samples, by which its files are known. */
    assert_near(take.samples[1000] * 32768, 6701, 1);
    assert_near(take.samples[39000] * 32768, 1347, 1);

    memset(take.samples + 20000, 0, 16 * sizeof(float));
    assert_int_equal(sound_write(path, take.samples, (size_t)take.format.frames, 1, 8000, NULL),
                     THOCK_OK);
    file_piece before = piece_of_file(path);
    assert_left_alone(RUN_THOCK("probe", path), path, before);
    ASK_THOCK(0, "probe", path, "--force");
    assert_near(read_whole_sound(path).format.sample_rate, 48000, 0);
}

static void report_spares_another_page(void **state)
{
    (void)state;
    const char *result = scratch_write_text(
        "result.json", RUN_THOCK("probe", scratch_path("r.wav"), "--rate", "8000", "--json").out);
    const char *path = scratch_write_text("index.html", "<!DOCTYPE html>\n<title>Mine</title>");
    file_piece before = piece_of_file(path);
    assert_left_alone(RUN_THOCK("report", result, "--out", path), path, before);
    ASK_THOCK(0, "report", result, "--out", path, "--force");
    ASK_THOCK(0, "report", result, "--out", path);
    assert_contains(read_whole_file(path, NULL), "thock report");
    ASK_THOCK(2, "report", result, "--out", result, "--force");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(probe_writes_the_format_of_its_name_and_knows_it_again),
        cmocka_unit_test(probe_spares_a_recording_of_itself),
        cmocka_unit_test(report_spares_another_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What phones and screen recorders save, read through the real ffmpeg. */
#include "calib/os/clock.h"
#include "calib/os/files.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "tests/support/notices.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/sound_files.h"
#include "tests/support/test.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define FFMPEG(...) assert_int_equal(RUN("ffmpeg", "-y", __VA_ARGS__).exit_code, 0)
#define PICTURE "-f", "lavfi", "-i", "color=s=64x64:r=5:d=1"

static const char *probe(void)
{
    const char *path = scratch_path("probe.wav");
    ASK_THOCK(0, "probe", path, "--rate", "16000");
    return path;
}

static void each_container_gives_the_delay_or_warns_of_its_codec(void **state)
{
    (void)state;
    static const struct {
        const char *name, *codec;
        bool hides_its_delay;
    } cases[] = {{"memo.m4a", "aac", false},     {"it's -i $(OBS) 10:30 %d.mkv", "flac", false},
                 {"web.webm", "libopus", false}, {"film.ogv", "flac", false},
                 {"stream.ts", "aac", true},     {"obs.mkv", "aac", true}};
    const char *reference = probe();
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        const char *path = scratch_path(cases[i].name);
        FFMPEG("-i", reference, PICTURE, "-af", "adelay=250", "-c:a", cases[i].codec, path);
        json_t *answer = ASK_THOCK(0, "analyze", reference, path);
        double codec_ms = cases[i].hides_its_delay ? 1024 / 16.0 : 0;
        assert_near(number_at(answer, "delay_ms"), 250 + codec_ms, 0.1);
        require(has_warning(answer, "codec_delay") == cases[i].hides_its_delay &&
                    !has_warning(answer, "truncated") && !has_warning(answer, "damaged") &&
                    !has_warning(answer, "unfinished_header"),
                "%s: %s", path, text_at(answer, "warnings.0.message"));
    }
}

static void a_lossless_track_is_exact_and_others_are_named(void **state)
{
    (void)state;
    const char *reference = probe(), *path = scratch_path("tracks.mkv");
    FFMPEG("-i", reference, "-f", "lavfi", "-i", "sine=d=5", "-map", "0", "-map", "1", "-c:a",
           "flac", path);
    whole_sound truth = read_whole_sound(reference), read = read_whole_sound(path);
    assert_int_equal(read.format.frames, truth.format.frames);
    assert_memory_equal(read.samples, truth.samples, (size_t)truth.format.frames * sizeof(float));
    assert_true(read.format.sample_bytes > 0);
    assert_true(noticed(&read.notices, "several_tracks"));

    file_piece whole = piece_of_file(path);
    read = read_whole_sound(scratch_write("cut.mkv", whole.content, whole.size / 2));
    assert_true(noticed(&read.notices, "truncated"));
}

static void what_cannot_be_read_says_why(void **state)
{
    (void)state;
    const char *mute = scratch_path("mute.mp4"), *memo = scratch_path("memo.m4a");
    FFMPEG(PICTURE, mute);
    assert_contains(refusal_of_sound(mute), "no sound track");
    FFMPEG("-i", probe(), memo);
    file_piece whole = piece_of_file(memo);
    assert_contains(refusal_of_sound(scratch_write("died.m4a", whole.content, whole.size / 2)),
                    "moov atom not found");

    /* ffmpeg would follow this list to the file beside it. */
    const char *list = scratch_write_text("list.mp4", "ffconcat version 1.0\nfile probe.wav\n");
    assert_contains(refusal_of_sound(list), "not a sound file");

    json_t *answer =
        answer_of(RUN("env", "PATH=/absent", THOCK_PROGRAM, "glitch", memo, "--json"), 1);
    assert_contains(text_at(answer, "error.message"), "M4A");
    assert_contains(text_at(answer, "error.message"), "install ffmpeg");
}

static void count_file(const char *name, void *user)
{
    (void)name;
    ++*(size_t *)user;
}

/* The stand-in for ffmpeg hangs without writing, so that no broken pipe can end it. */
static void a_killed_thock_leaves_no_child_and_no_file(void **state)
{
    (void)state;
    const char *stand_in = scratch_write_text(
        "bin/ffmpeg", "#!/bin/sh\necho $$ >\"$0.id\"\nPATH=/usr/bin:/bin exec sleep 20\n");
    assert_int_equal(chmod(stand_in, 0700), 0);
    const char *folder = scratch_path("temporary"), *id_file = scratch_path("bin/ffmpeg.id");
    assert_int_equal(thock_os_make_folders(folder), 0);
    char search_path[THOCK_MAX_PATH_BYTES], temporary[THOCK_MAX_PATH_BYTES];
    thock_print_to(search_path, sizeof search_path, "PATH=%s", scratch_path("bin"));
    thock_print_to(temporary, sizeof temporary, "TMPDIR=%s", folder);
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);

    process thock = START("env", search_path, temporary, THOCK_PROGRAM, "glitch",
                          scratch_write_text("any.mp4", "....ftypisom"));
    while (thock_os_file_bytes(id_file) == 0 && process_is_running(&thock))
        thock_os_sleep_ms(5);
    pid_t child = (pid_t)strtol(read_whole_file(id_file, NULL), NULL, 10);
    assert_int_equal(kill(thock.id, SIGKILL), 0);
    (void)process_wait(&thock, 30);

    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    size_t files = 0;
    assert_int_equal(thock_os_list_folder(folder, count_file, &files), 0);
    assert_int_equal(files, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_container_gives_the_delay_or_warns_of_its_codec),
        cmocka_unit_test(a_lossless_track_is_exact_and_others_are_named),
        cmocka_unit_test(what_cannot_be_read_says_why),
        cmocka_unit_test(a_killed_thock_leaves_no_child_and_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

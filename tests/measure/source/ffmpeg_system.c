/* What phones and screen recorders save, read through the real ffmpeg. */
#include "calib/os/clock.h"
#include "calib/os/files.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "measure/source/sound_file.h"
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

/* Where the loudest sample lies, and how far from that the file lets the truth be. */
typedef struct {
    double at_ms, doubt_ms;
    thock_status status;
    thock_notices notices;
} placed_click;

static placed_click place_click(const char *path)
{
    sound_file *file;
    sound_format format;
    thock_error error;
    require(sound_open(path, &file, &format, &error) == THOCK_OK, "%s", error.message);
    thock_signal sound = thock_signal_new((thock_span){0, format.frames});
    sound_read_channel(file, 0, sound);
    placed_click found = {.at_ms =
                              1000 * (double)thock_signal_peak_frame(sound) / format.sample_rate};
    found.status = sound_file_uncertainty(file, &found.doubt_ms, NULL);
    sound_warn_of_damage(file, &found.notices);
    sound_close(file);
    thock_signal_free(&sound);
    return found;
}

#define CLICK_AT_3_S \
    "-f", "lavfi", "-i", "aevalsrc=0.02*(random(0)-0.5)+0.9*eq(n\\,144000):s=48000:d=4"

static void sound_is_placed_by_its_timestamps_from_the_first_picture(void **state)
{
    (void)state;
    static const struct {
        const char *name, *codec, *late_s, *filter;
        double truth_ms, widest_ms;
        const char *warning;
    } cases[] = {
        {"phone.mp4", "aac", "0", "anull", 3000, 2, NULL},
        {"obs.mkv", "aac", "0", "anull", 3000, 2, NULL},
        {"stream.ts", "aac", "0", "anull", 3000, 2, NULL},
        {"film.ogv", "flac", "0", "anull", 3000, 0, NULL},
        {"it's -i $(OBS) 10:30 %d.mkv", "flac", "0.5", "anull", 3500, 2, NULL},
        {"late.mov", "aac", "0.5", "anull", 3500, 50, "codec_delay"},
        {"old.avi", "mp3", "0", "anull", 3000, 50, "codec_delay"},
        {"hole.mkv", "flac", "0", "asetpts=PTS+gte(T\\,1)*0.2/TB", 3200, 5, "timestamps_jump"},
    };
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        const char *path = scratch_path(cases[i].name), *warning = cases[i].warning;
        FFMPEG(PICTURE, "-itsoffset", cases[i].late_s, CLICK_AT_3_S, "-af", cases[i].filter, "-c:a",
               cases[i].codec, path);
        placed_click found = place_click(path);
        require(found.status == THOCK_OK && found.doubt_ms <= cases[i].widest_ms &&
                    fabs(found.at_ms - cases[i].truth_ms) <= found.doubt_ms &&
                    found.notices.count == (warning != NULL) &&
                    (!warning || noticed(&found.notices, warning)),
                "%s: %g ± %g ms; %s", path, found.at_ms, found.doubt_ms,
                notice_said(&found.notices, 0));
    }
}

static void a_sound_that_ends_before_its_picture_voids_a_gate(void **state)
{
    (void)state;
    static const char *const names[] = {"short.mp4", "short.mkv"};
    for (size_t i = 0; i < THOCK_COUNT(names); i++) {
        FFMPEG("-f", "lavfi", "-i", "color=s=64x64:r=5:d=9", CLICK_AT_3_S, "-c:a", "aac",
               scratch_path(names[i]));
        placed_click found = place_click(scratch_path(names[i]));
        assert_true(noticed(&found.notices, "sound_ends_early") &&
                    notices_void_gate(&found.notices));
    }
}

static void damage_leaves_a_hole_or_no_time_at_all(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        bool keeps_time;
    } cases[] = {
        {"a.m4a", true}, {"a.webm", true}, {"a.aac", false}, {"a.ogg", false}, {"a.mp3", false}};
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        const char *path = scratch_path(cases[i].name);
        FFMPEG(CLICK_AT_3_S, "-b:a", "128k", "-cluster_time_limit", "500", path);
        file_piece whole = piece_of_file(path);
        memset((char *)whole.content + whole.size * 2 / 5, 0xee, 3000);
        placed_click found = place_click(scratch_write(cases[i].name, whole.content, whole.size));
        require(noticed(&found.notices, "damaged") && notices_void_gate(&found.notices) &&
                    (cases[i].keeps_time
                         ? found.status == THOCK_OK && fabs(found.at_ms - 3000) <= found.doubt_ms
                         : found.status == THOCK_AMBIGUOUS),
                "%s: status %d, %g ± %g ms", path, found.status, found.at_ms, found.doubt_ms);
    }
}

/* Too long to be kept, until its reader has gone back often. */
static void a_long_sound_reads_the_same_in_any_order(void **state)
{
    (void)state;
    const char *path = scratch_path("long.mka");
    FFMPEG("-f", "lavfi", "-i", "sine=r=192000:d=30", "-ac", "8", "-c:a", "pcm_s16le", path);
    sound_file *file;
    sound_format format;
    assert_int_equal(sound_open(path, &file, &format, NULL), THOCK_OK);
    assert_int_equal(format.frames, 30 * 192000);
    float first[8 * 100], again[THOCK_COUNT(first)];
    sound_read(file, 1234567, 100, first);
    assert_true(thock_dot(first, first, THOCK_COUNT(first)) > 0);
    for (int turn = 0; turn < 7; turn++) {
        sound_read(file, 1234567, 100, again);
        assert_memory_equal(first, again, sizeof first);
    }
    sound_close(file);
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
        cmocka_unit_test(sound_is_placed_by_its_timestamps_from_the_first_picture),
        cmocka_unit_test(a_sound_that_ends_before_its_picture_voids_a_gate),
        cmocka_unit_test(damage_leaves_a_hole_or_no_time_at_all),
        cmocka_unit_test(a_long_sound_reads_the_same_in_any_order),
        cmocka_unit_test(a_lossless_track_is_exact_and_others_are_named),
        cmocka_unit_test(what_cannot_be_read_says_why),
        cmocka_unit_test(a_killed_thock_leaves_no_child_and_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

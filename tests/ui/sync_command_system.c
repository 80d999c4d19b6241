/* thock probe and thock sync on real files, which ffmpeg saves in the ways that recorders do. */
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/web_page.h"

#define FFMPEG(...) assert_int_equal(RUN("ffmpeg", "-v", "error", "-y", __VA_ARGS__).exit_code, 0)

static const char *probe, *clip; /* the test video, and a small copy of its first 12 s */

static int write_videos(void **state)
{
    (void)state;
    probe = scratch_path("my probe.MP4");
    clip = scratch_path("clip.mp4");
    ASK_THOCK(0, "probe", probe);
    FFMPEG("-i", probe, "-t", "12", "-s", "128x72", "-c:a", "copy", clip);
    return 0;
}

static json_t *expect_ms(const char *path, double truth_ms)
{
    json_t *answer = ASK_THOCK(0, "sync", path);
    assert_true(number_at(answer, "uncertainty_ms") < 3);
    assert_near(number_at(answer, "sound_after_picture_ms.median"), truth_ms,
                number_at(answer, "uncertainty_ms"));
    return answer;
}

static void the_test_video_fixes_a_delay_either_way(void **state)
{
    (void)state;
    const char *played = scratch_path("played.mkv");
    assert_near(number_at(expect_ms(probe, 0), "aspect"), 16 / 9.0, 0.01);
    FFMPEG("-i", clip, "-c:v", "copy", "-af", "adelay=2450", "-c:a", "flac", played);
    expect_ms(played, 2450);
    FFMPEG("-itsoffset", "2.45", "-i", clip, "-i", clip, "-map", "0:v", "-map", "1:a", "-c:v",
           "copy", "-c:a", "flac", played);
    expect_ms(played, -2450);
}

static void a_turned_video_with_the_game_on_its_second_track_reads_alike(void **state)
{
    (void)state;
    const char *turned = scratch_path("turned.mov");
    FFMPEG("-i", clip, "-f", "lavfi", "-i", "anoisesrc=d=12", "-map", "0:v", "-map", "1:a", "-map",
           "0:a", "-c:v", "copy", "-c:a", "pcm_s16le", "-filter:a:1", "adelay=90", "-metadata:s:v",
           "rotate=90", turned);
    assert_near(number_at(expect_ms(turned, 90), "track"), 2, 0);
}

static void a_recorder_may_keep_only_the_pictures_that_change(void **state)
{
    (void)state;
    const char *sparse = scratch_path("sparse.mp4");
    FFMPEG("-i", clip, "-vf", "mpdecimate", "-fps_mode", "vfr", "-c:a", "copy", sparse);
    expect_ms(sparse, 0);
}

static void a_baseline_leaves_the_difference_and_the_report_draws_it(void **state)
{
    (void)state;
    const char *later = scratch_path("later.mkv");
    process_result before = RUN_THOCK("sync", clip, "--json");
    assert_null(json_at(before.json, "frame"));
    assert_contains(page_of_run(before).words, "No frame was stored");
    FFMPEG("-i", clip, "-c:v", "copy", "-af", "adelay=70", "-c:a", "flac", later);
    const char *saved = scratch_write_text("before.json", before.out);
    json_t *after =
        ASK_THOCK(4, "sync", later, "--baseline", saved, "--max-ms", "50", "--keep-frame");
    assert_near(number_at(after, "change_ms"), 70, number_at(after, "change_margin_ms"));
    assert_true(number_at(after, "change_margin_ms") < 4);
    assert_contains(page_of_result(after).markup, "<rect class='greyf'");
}

static void expect_refusal(json_t *answer, const char *words)
{
    assert_contains(text_at(answer, "error.message"), words);
}

static void bad_input_is_named_and_nothing_is_lost(void **state)
{
    (void)state;
    const char *part = scratch_path("part.mp4");
    FFMPEG("-i", clip, "-an", "-c", "copy", part);
    expect_refusal(ASK_THOCK(1, "sync", part), "no sound track");
    expect_refusal(ASK_THOCK(1, "probe", part), "--force");
    FFMPEG("-i", clip, "-vn", "-c", "copy", part);
    expect_refusal(ASK_THOCK(1, "sync", part), "no picture");
    expect_refusal(ASK_THOCK(1, "sync", scratch_write_text("notes.txt", "not a video")),
                   "not a video");
    expect_refusal(ASK_THOCK(2, "sync"), "thock sync clip.mp4");
    expect_refusal(ASK_THOCK(2, "sync", clip, "--window", "Rocks"), "either");
    expect_refusal(answer_of(RUN("env", "PATH=/nowhere", THOCK_PROGRAM, "sync", clip, "--json"), 1),
                   "apt install ffmpeg");
    expect_refusal(
        answer_of(RUN("env", "PATH=/nowhere", THOCK_PROGRAM, "probe", probe, "--json"), 1),
        "apt install ffmpeg");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_test_video_fixes_a_delay_either_way),
        cmocka_unit_test(a_turned_video_with_the_game_on_its_second_track_reads_alike),
        cmocka_unit_test(a_recorder_may_keep_only_the_pictures_that_change),
        cmocka_unit_test(a_baseline_leaves_the_difference_and_the_report_draws_it),
        cmocka_unit_test(bad_input_is_named_and_nothing_is_lost),
    };
    return cmocka_run_group_tests(tests, write_videos, NULL);
}

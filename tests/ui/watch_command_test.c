/* What thock watch says and saves, and all that it checks before it presses a key. */
#include "tests/support/notices.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/watched_game.h"
#include "tests/support/web_page.h"
#include "ui/results/watch.h"

enum { RATE = 8000 };

static json_t *answer_for(double queue_ms, double music_gain, const watch_baseline *baseline)
{
    static game_capture capture;
    watched_truth truth;
    watch_result result;
    thock_signal hit = make_effect(EFFECT_HIT, RATE, 1), music = make_music(MUSIC_BAND, RATE, 2);
    capture_watched_game(&(watched_game){.seed = (uint64_t)queue_ms,
                                         .sample_rate = RATE,
                                         .presses = 12,
                                         .sounds = {hit},
                                         .music = music,
                                         .music_gain = music_gain,
                                         .queue_ms = queue_ms,
                                         .scene = SCENE_MENU},
                         &capture, &truth);
    assert_int_equal(watch_analyze(&capture, NULL, &result, NULL, NULL), THOCK_OK);
    watch_view view = {&capture, &(capture_keys){{"space"}, .count = 1}, &result,
                       .baseline = baseline};
    json_t *answer = watch_json(&view);
    json_object_set_new(answer, "command", json_string("watch"));
    json_object_set_new(answer, "warnings", json_array());
    assert_near(number_at(answer, "presses.3.sound_ms"), truth.sound_ms[3],
                music_gain > 0 ? 2 : 0.2);
    assert_near(number_at(answer, "presses.3.picture_ms"), truth.picture_ms[3], 0.01);
    capture_free(&capture);
    thock_signal_free(&hit);
    thock_signal_free(&music);
    return answer;
}

static void a_saved_result_is_the_baseline_of_the_next(void **state)
{
    (void)state;
    json_t *before = answer_for(120, 0, NULL);
    assert_contains(text_at(before, "verdict"), "ms after the picture. The largest share");
    assert_contains(text_at(before, "verdict"), "audio buffer");
    assert_near(number_at(before, "sound_after_picture_ms.median"), 125, 4);
    assert_true(json_is_null(json_at(before, "shares.silence_ms")) &&
                !json_at(before, "change_ms"));
    assert_int_equal(json_dump_file(before, scratch_path("before.json"), 0), 0);
    watch_baseline baseline = {.saved = json_load_file(scratch_path("before.json"), 0, NULL)};
    assert_int_equal(read_watch_baseline(scratch_path("before.json"), &baseline, NULL), THOCK_OK);

    json_t *after = answer_for(20, 0, &baseline);
    assert_true(number_at(after, "change_ci95_ms.0") < -100 &&
                number_at(after, "change_ci95_ms.1") > -100);
    assert_near(number_at(after, "change_ms"), -100, 6);
    assert_contains(text_at(after, "verdict"), "sooner than the baseline");
    assert_contains(page_of_result(after).words, "Before and after");
    json_t *same = answer_for(121, 0, &baseline);
    assert_contains(text_at(same, "verdict"), "No change from the baseline shows");
    json_decref(before);
    json_decref(after);
    json_decref(same);
    json_decref(baseline.saved);
}

static void a_baseline_of_another_key_or_output_is_pointed_out(void **state)
{
    (void)state;
    json_t *before = answer_for(20, 0, NULL);
    assert_int_equal(json_dump_file(before, scratch_path("setup.json"), 0), 0);
    json_decref(before);
    watch_baseline baseline = {.saved = json_load_file(scratch_path("setup.json"), 0, NULL)};
    assert_int_equal(read_watch_baseline(scratch_path("setup.json"), &baseline, NULL), THOCK_OK);

    static game_capture same = {.output = "Speakers", .server = "PulseAudio"},
                        moved = {.output = "Speakers", .server = "PipeWire"};
    const capture_keys both = {{"Up", "space"}, .count = 2}, other = {{"Up"}, .count = 1};
    thock_notices notices = {0};
    warn_of_other_setup(&(watch_view){.baseline = &baseline, .capture = &same, .keys = &both},
                        &notices);
    assert_int_equal(notices.count, 0);
    warn_of_other_setup(&(watch_view){.baseline = &baseline, .capture = &moved, .keys = &other},
                        &notices);
    assert_int_equal(notices.count, 2);
    assert_contains(notice_said(&notices, 0), "the key space");
    assert_contains(notice_said(&notices, 1), "(PulseAudio)");
    json_decref(baseline.saved);
}

static double change_margin_ms(json_t *answer)
{
    return number_at(answer, "change_ci95_ms.1") - number_at(answer, "change_ms");
}

static void a_beginning_that_music_could_hide_is_told_and_saved(void **state)
{
    (void)state;
    json_t *before = answer_for(120, 0.04, NULL);
    assert_contains(text_at(before, "verdict"), "stands out");
    assert_near(number_at(before, "uncertainty_ms"), number_at(before, "key_to_sound_ms.min"), 2);
    assert_true(number_at(before, "margin_ms") > number_at(before, "uncertainty_ms"));
    assert_int_equal(json_dump_file(before, scratch_path("music.json"), 0), 0);
    watch_baseline baseline = {.saved = json_load_file(scratch_path("music.json"), 0, NULL)};
    assert_int_equal(read_watch_baseline(scratch_path("music.json"), &baseline, NULL), THOCK_OK);

    json_t *alike = answer_for(60, 0.04, &baseline), *quiet = answer_for(60, 0, &baseline);
    assert_contains(text_at(alike, "verdict"), "sooner than the baseline");
    assert_true(change_margin_ms(alike) < 15);
    /* Without the music, a beginning that it hid would pass for a gain. */
    assert_contains(text_at(quiet, "verdict"), "make both the same way");
    assert_true(change_margin_ms(quiet) > baseline.sample.hidden_start_ms &&
                number_at(quiet, "hidden_start_ms") == 0);
    json_decref(before);
    json_decref(alike);
    json_decref(quiet);
    json_decref(baseline.saved);
}

static void assert_refused(json_t *answer, const char *words)
{
    assert_contains(text_at(answer, "error.message"), words);
}

static void bad_requests_are_refused_before_anything_is_opened(void **state)
{
    (void)state;
    const char *failed = scratch_write_text(
        "failed.json", "{\"command\": \"watch\", \"warnings\": [], \"error\": {}}");
    const char *other = SOURCE_FOLDER "/tests/fuzz/seeds/results/taps.json";
    assert_refused(ASK_THOCK(2, "watch", "--key", "click", "--at", "3;4"), "--at 320,200");
    assert_refused(ASK_THOCK(2, "watch"), "--key space");
    assert_refused(ASK_THOCK(2, "watch", "--key", "spaec"), "Did you mean space?");
    assert_refused(ASK_THOCK(2, "watch", "--key", "/"), "slash");
    assert_refused(ASK_THOCK(2, "watch", "--key", "a", "--presses", "200", "--gap-ms", "2000"),
                   "Lower --presses");
    assert_refused(ASK_THOCK(1, "watch", "--key", "a", "--baseline", failed), "timed no sound");
    assert_refused(ASK_THOCK(1, "watch", "--key", "a", "--baseline", other), "another command");
    assert_refused(ASK_THOCK(1, "watch", "--key", "a", "--sound", failed), "failed.json");
    assert_refused(ASK_THOCK(1, "watch", "--key", "a", "--profile", "nowhere"), "nowhere");
}

static void on_wayland_it_says_how_to_use_xwayland(void **state)
{
    (void)state;
    setenv("WAYLAND_DISPLAY", scratch_path("no-compositor"), 1);
    assert_refused(ASK_THOCK(1, "watch", "--key", "space"), "under XWayland");
    unsetenv("WAYLAND_DISPLAY");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_result_is_the_baseline_of_the_next),
        cmocka_unit_test(a_baseline_of_another_key_or_output_is_pointed_out),
        cmocka_unit_test(a_beginning_that_music_could_hide_is_told_and_saved),
        cmocka_unit_test(bad_requests_are_refused_before_anything_is_opened),
        cmocka_unit_test(on_wayland_it_says_how_to_use_xwayland),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

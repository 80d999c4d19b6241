#include "calib/games/export.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "measure/plays/plays.h"
#include "tests/support/osu.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <time.h>

static plays_result found;
static thock_notices notices;
static thock_error error;

static plays_request install(const char *home, bool is_lazer, const char *more_settings)
{
    char name[128], text[256];
    thock_print_to(name, sizeof name, "%s/%s", home, is_lazer ? "game.ini" : "osu!.me.cfg");
    thock_print_to(text, sizeof text, "%s%s",
                   is_lazer ? "Ruleset = osu\nDimLevel = 0.7\nAudioOffset = 0.0\n"
                            : "keyOsuLeft = Z\nLastPlayMode = Osu\nOffset = 0\n",
                   more_settings);
    return (plays_request){.game = thock_game_with_id(is_lazer ? "osu-lazer" : "osu-stable"),
                           .settings_path = scratch_write_text(name, text)};
}

/* A second apart, the last of them `ago_s` ago. */
static void store_plays(const char *home, size_t count, double ago_s, made_play play)
{
    const double now_s = (double)time(NULL); /* once, or a tick would give two plays one time */
    for (size_t i = 0; i < count; i++, play.seed++) {
        play.time_s = now_s - ago_s - (double)i;
        store_play(home, play);
    }
}

static thock_status ask(const plays_request *request)
{
    notices = (thock_notices){0};
    return read_plays(request, &found, &notices, &error);
}

static void the_error_is_found_under_each_mode_and_mod(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        made_play play;
    } cases[] = {
        {"standard", {.late_ms = 24}},
        {"mania", {.is_mania = true, .late_ms = -17}},
        {"double time", {.late_ms = 20, .mods = 64, .rate = 1.5}},
        {"half time", {.is_mania = true, .late_ms = 20, .mods = 256, .rate = 0.75}},
        {"hard rock", {.late_ms = -30, .mods = 16}},
        {"mirror", {.is_mania = true, .late_ms = 12, .mods = 1 << 30}},
        {"far late", {.is_mania = true, .late_ms = 180}},
        {"far early", {.is_lazer = true, .late_ms = -300}},
        {"lazer's own rate",
         {.is_lazer = true,
          .late_ms = 40,
          .mods = 64,
          .rate = 1.2,
          .lazer_json = "{\"mods\":[{\"acronym\":\"DT\",\"settings\":{\"speed_change\":1.2}}]}"}},
    };
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        made_play play = cases[i].play;
        play.sd_ms = 10;
        plays_request request = install(cases[i].name, play.is_lazer, "Username = Player\n");
        store_plays(cases[i].name, 6, 100, play);
        require(ask(&request) == THOCK_OK, "%s: %s", cases[i].name, error.message);
        require(found.count == 6 && fabs(found.offset_ms - play.late_ms) < 1 &&
                    fabs(found.sd_ms - 10) < 1 && found.needs_change && notices.count == 0,
                "%s: %g ms from %zu plays", cases[i].name, found.offset_ms, found.count);
        assert_near(found.margin_ms, 2 * 10 * sqrt(0.35 * 0.35 / 6 + 0.2 * 0.2), 0.5);
    }
}

static void an_error_inside_the_interval_needs_no_change(void **state)
{
    (void)state;
    plays_request request = install("near", false, "");
    store_plays("near", 25, 100, (made_play){.late_ms = 5, .sd_ms = 20});
    assert_int_equal(ask(&request), THOCK_OK);
    assert_int_equal(found.count, PLAYS_USUAL);
    assert_false(found.needs_change || found.has_record);
    assert_string_equal(found.plays[0].title, "Song 0");
}

static void an_even_stream_is_not_read_a_note_off(void **state)
{
    (void)state;
    plays_request request = install("stream", false, "");
    store_plays("stream", 5, 100,
                (made_play){.is_mania = true, .step_ms = 190, .late_ms = 180, .sd_ms = 10});
    assert_int_equal(ask(&request), THOCK_AMBIGUOUS);
}

static void phrases_at_one_tempo_are_not_read_some_notes_short(void **state)
{
    (void)state;
    plays_request request = install("far", false, "");
    store_plays(
        "far", 5, 100,
        (made_play){.is_mania = true, .step_ms = 85, .phrase = 16, .late_ms = 415, .sd_ms = 10});
    assert_int_equal(ask(&request), THOCK_AMBIGUOUS); /* a note earlier fits just as well */
}

static void a_note_left_out_does_not_make_a_stream_late(void **state)
{
    (void)state;
    for (int is_mania = 0; is_mania < 2; is_mania++) {
        const char *home = is_mania ? "jacks" : "stacks";
        plays_request request = install(home, false, "");
        store_plays(home, 3, 100, (made_play){.is_mania = is_mania, .sd_ms = 10});
        store_plays(
            home, 3, 200,
            (made_play){
                .seed = 10, .is_mania = is_mania, .step_ms = 85, .phrase = 16, .sd_ms = 10});
        assert_int_equal(ask(&request), THOCK_OK);
        assert_int_equal(found.count, 6);
        assert_near(found.offset_ms, 0, 1);
    }
}

static void a_change_made_in_the_game_is_not_made_again(void **state)
{
    (void)state;
    const char *home = "retuned";
    plays_request request = install(home, false, "");
    store_plays(home, 12, 900, (made_play){.late_ms = 35, .sd_ms = 10});
    store_plays(home, 1, 300, (made_play){.seed = 20, .sd_ms = 10});
    assert_int_equal(ask(&request), THOCK_OK);
    store_plays(home, 1, 200, (made_play){.seed = 21, .sd_ms = 10});
    assert_int_equal(ask(&request), THOCK_NOT_READY);
    store_plays(home, 3, 100, (made_play){.seed = 22, .sd_ms = 10});
    assert_int_equal(ask(&request), THOCK_OK);
    assert_true(found.count == 5 && found.unmatched == 12 && !found.needs_change);
}

static void nor_is_a_small_one(void **state)
{
    (void)state;
    plays_request request = install("nudged", false, "");
    store_plays("nudged", 15, 900, (made_play){.late_ms = 15, .sd_ms = 10});
    store_plays("nudged", 5, 100, (made_play){.seed = 20, .sd_ms = 10});
    assert_int_equal(ask(&request), THOCK_OK);
    assert_true(found.count == 5 && found.unmatched == 15 && !found.needs_change);
    assert_near(found.offset_ms, 0, 1);
}

static void only_sound_plays_of_the_player_count(void **state)
{
    (void)state;
    const char *home = "mixed";
    plays_request request = install(home, true, "Username = player\n");
    store_plays(home, 4, 100, (made_play){.is_lazer = true, .late_ms = 20, .sd_ms = 9});
    store_plays(home, 9, 200, (made_play){.seed = 10, .is_lazer = true, .player = "other"});
    store_plays(home, 1, 300, (made_play){.seed = 20, .is_lazer = true, .mods = 128});
    store_plays(home, 1, 400,
                (made_play){.seed = 21,
                            .is_lazer = true,
                            .lazer_json = "{\"mods\": [{\"acronym\": \"WU\"}]}"});
    store_plays(home, 1, 500, (made_play){.seed = 22, .is_lazer = true, .lazer_json = "{"});
    store_plays(home, 1, 600, (made_play){.seed = 23, .is_lazer = true, .notes = 20});
    store_plays(home, 1, 700, (made_play){.seed = 24, .is_lazer = true, .late_ms = 150});
    store_plays(home, 1, -9999, (made_play){.seed = 25, .is_lazer = true, .late_ms = 20});
    assert_int_equal(ask(&request), THOCK_NOT_READY);
    assert_true(found.count == 4 && found.unknown == 2 && found.damaged == 1);
    assert_int_equal(found.unmatched, 2);

    store_plays(home, 1, 50, (made_play){.seed = 30, .is_lazer = true, .late_ms = 20, .sd_ms = 9});
    assert_int_equal(ask(&request), THOCK_OK);
    assert_near(found.offset_ms, 20, 1);

    request = install(home, true, "Username = player\nAutomaticallyAdjustBeatmapOffset = True\n");
    assert_int_equal(ask(&request), THOCK_AMBIGUOUS);
}

static void a_correction_is_made_once_and_one_that_moved_nothing_is_told(void **state)
{
    (void)state;
    static const char *const homes[] = {"by ear", "by eye", "new earbuds"};
    static const double next_late_ms[] = {1, 28, 150};
    static thock_export_plan plan;
    plays_request requests[3];
    for (size_t i = 0; i < 3; i++) {
        requests[i] = install(homes[i], false, "");
        store_plays(homes[i], 5, 100, (made_play){.late_ms = 30, .sd_ms = 10});
        thock_export_request correction = {.game = requests[i].game,
                                           .settings_path = requests[i].settings_path,
                                           .played_late_ms = 30};
        assert_int_equal(thock_plan_export(&correction, &plan, &error), THOCK_OK);
        assert_int_equal(thock_export_apply(&plan, &error), THOCK_OK);
        assert_int_equal(ask(&requests[i]), THOCK_NOT_READY);
    }
    for (size_t i = 0; i < 3; i++) {
        for (uint64_t seed = 10; seed < 15; seed++)
            store_plays(homes[i], 1, -2,
                        (made_play){.seed = seed, .late_ms = next_late_ms[i], .sd_ms = 10});
        assert_int_equal(ask(&requests[i]), THOCK_OK);
        assert_true(found.has_record && found.count == 5 && found.needs_change == (i == 2));
        assert_int_equal(thock_has_notice(&notices, NOTICE_CORRECTION_IGNORED), i == 1);
    }
}

static bool count_until(void *user, size_t done, size_t total)
{
    size_t *left = user;
    assert_in_range(done, 1, total);
    return --*left > 0;
}

static void a_file_is_looked_into_once_even_if_the_first_look_is_cancelled(void **state)
{
    (void)state;
    size_t left = 3;
    plays_request request = install("cache", false, "");
    request.progress = (store_progress){count_until, &left};
    store_plays("cache", 8, 100, (made_play){.sd_ms = 10});
    assert_int_equal(ask(&request), THOCK_CANCELLED);
    left = 100;
    for (int look = 0; look < 2; look++) {
        assert_int_equal(ask(&request), THOCK_OK);
        assert_int_equal(left, 95);
    }
    store_plays("cache", 1, 10, (made_play){.seed = 50, .sd_ms = 10});
    assert_int_equal(ask(&request), THOCK_OK);
    assert_true(found.count == 9 && left == 94);
}

static void no_part_of_a_replay_reads_as_the_whole(void **state)
{
    (void)state;
    made_files made = make_play((made_play){.is_lazer = true, .notes = 20});
    osu_replay replay;
    for (size_t size = 0; size < made.replay.size; size++)
        assert_int_equal(parse_replay((uint8_t *)made.replay.data, size, &replay), REPLAY_DAMAGED);
    assert_int_equal(parse_replay((uint8_t *)made.replay.data, made.replay.size, &replay),
                     REPLAY_READ);
    assert_int_equal(replay.press_count, 20);
    free(replay.presses);
    free_made_files(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_error_is_found_under_each_mode_and_mod),
        cmocka_unit_test(an_error_inside_the_interval_needs_no_change),
        cmocka_unit_test(an_even_stream_is_not_read_a_note_off),
        cmocka_unit_test(phrases_at_one_tempo_are_not_read_some_notes_short),
        cmocka_unit_test(a_note_left_out_does_not_make_a_stream_late),
        cmocka_unit_test(a_change_made_in_the_game_is_not_made_again),
        cmocka_unit_test(nor_is_a_small_one),
        cmocka_unit_test(only_sound_plays_of_the_player_count),
        cmocka_unit_test(a_correction_is_made_once_and_one_that_moved_nothing_is_told),
        cmocka_unit_test(a_file_is_looked_into_once_even_if_the_first_look_is_cancelled),
        cmocka_unit_test(no_part_of_a_replay_reads_as_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Each game's formula, sign and range, and the settings that bend them. */
#include "calib/games/system.h"
#include "calib/support/array.h"
#include "tests/support/games.h"
#include "tests/support/notices.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static thock_export_plan plan;

static void plan_example(const char *id, const char *text)
{
    thock_profile profile = example_profile();
    plan_expecting(THOCK_OK, request_for(id, text ? lay_settings(id, text) : NULL, &profile),
                   &plan);
}

static thock_export_request played(const char *id, const char *text, double late_ms)
{
    thock_export_request request = request_for(id, text ? lay_settings(id, text) : NULL, NULL);
    request.played_late_ms = late_ms;
    return request;
}

static void every_file_game_gets_the_worked_example(void **state)
{
    (void)state;
    thock_profile profile = example_profile();
    for (size_t i = 0; i < thock_game_count(); i++) {
        const thock_game *game = thock_game_at(i);
        if (game->kind != THOCK_GAME_FILE || !thock_game_has_sign(game))
            continue;
        const game_sample *sample = sample_of(game->id);
        const char *path = lay_settings(game->id, sample->before);
        plan_expecting(THOCK_OK, request_for(game->id, path, &profile), &plan);
        assert_string_equal(read_whole_file(path, NULL), sample->before);
        assert_string_equal(notice_shown(&plan.notes, 0, NOTICE_FOR_TERMINAL).code, "close_game");
        bool was_tuned = strcmp(game->id, "osu-lazer") == 0 || strcmp(game->id, "performous") == 0;
        assert_int_equal(plan.notices.count, was_tuned);
        assert_int_equal(noticed(&plan.notices, "replaces_own_value"), was_tuned);
        assert_true(noticed(&plan.notes, "refine"));
        write_export(request_for(game->id, path, &profile), &plan);
        assert_string_equal(read_whole_file(path, NULL), sample->after);
        assert_non_null(game->source);
    }
}

static void type_in_games_get_a_value_and_a_place(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"osu-stable", "-130"}, {"bemuse", "130"}, {"fnf", "-130"}, {"psych", "130"}};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        plan_example(cases[row][0], NULL);
        assert_string_equal(plan.changes[0].new_text, cases[row][1]);
        assert_non_null(plan.game->menu);
        assert_true(noticed(&plan.notes, "one_offset"));
    }
}

static void an_unknown_sign_yields_no_value(void **state)
{
    (void)state;
    plan_example("clone-hero", NULL);
    assert_int_equal(plan.change_count, 0);

    assert_true(noticed(&plan.notes, "not_established"));
    plan_expecting(THOCK_AMBIGUOUS, played("clone-hero", NULL, 12), &plan);
}

static void settings_decide_whether_the_reported_latency_is_left_out(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"stepmania", "[Options]\nGlobalOffsetSeconds=0\nSoundDrivers=JACK\n", "-0.130000"},
        {"stepmania", "[Options]\nGlobalOffsetSeconds=0\nSoundDrivers=pulse,Null\n", "-0.130000"},
        {"stepmania", "[Options]\nGlobalOffsetSeconds=0\nSoundDrivers=ALSA-sw,JACK\n", "-0.110000"},
        {"etterna", "[Options]\nGlobalOffsetSeconds=0\nSoundDrivers=Pulse\n", "-0.130000"},
        {"itgmania", "[Options]\nGlobalOffsetSeconds=0\nSoundDrivers=Pulse\n", "-0.110000"},
        {"itgmania", "[Options]\nGlobalOffsetSeconds=0\nSoundDrivers=JACK\n", "-0.130000"},
        {"yarg", "{\"AudioCalibration\": 0, \"AccountForHardwareLatency\": false}", "130"},
        {"yarg", "{\"AudioCalibration\": 0}", "110"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        plan_example(cases[row][0], cases[row][1]);
        require(strcmp(plan.changes[0].new_text, cases[row][2]) == 0, "%s got %s for %s",
                cases[row][0], plan.changes[0].new_text, cases[row][1]);
    }
}

static void the_games_own_buffer_is_added_where_its_file_names_it(void **state)
{
    (void)state;
    plan_example(
        "performous",
        "<performous><entry name=\"audio/latency\" type=\"float\" value=\"0.02\"/></performous>");
    assert_string_equal(new_value(&plan, "audio/video_delay"), "0.110000");
    assert_string_equal(new_value(&plan, "audio/controller_delay"), "0.150000");
    assert_string_equal(new_value(&plan, "audio/round-trip"), "0.170000");
}

static void osu_lazer_takes_nothing_out_in_its_windows_mode_on_windows(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"AudioUseExperimentalWasapi = True\r\n", THOCK_ON_WINDOWS ? "-130.0" : "-110.0"},
        {"AudioUseExperimentalWasapi = False\n", "-110.0"},
        {"VolumeMusic = 1.0\n", "-110.0"}};
    thock_profile profile = example_profile();
    const char *path = scratch_write_text("lazer/game.ini", sample_of("osu-lazer")->before);
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        scratch_write_text("lazer/framework.ini", cases[row][0]);
        plan_expecting(THOCK_OK, request_for("osu-lazer", path, &profile), &plan);
        assert_string_equal(plan.changes[0].new_text, cases[row][1]);
    }
}

static void an_old_reported_latency_is_warned_of_only_where_it_is_used(void **state)
{
    (void)state;
    thock_profile profile = example_profile();
    profile.old_reported_ms = profile.reported.ms;
    static const char *const ids[] = {"usc", "quaver"};
    for (size_t uses = 0; uses < THOCK_COUNT(ids); uses++) {
        const char *path = lay_settings(ids[uses], sample_of(ids[uses])->before);
        plan_expecting(THOCK_OK, request_for(ids[uses], path, &profile), &plan);
        assert_int_equal(noticed(&plan.notices, "old_reported_latency"), uses);
    }
}

static void with_no_reported_latency_the_whole_is_used_with_a_warning(void **state)
{
    (void)state;
    thock_profile profile = example_profile();
    profile.reported = (thock_figure){0};
    const char *path = lay_settings("quaver", sample_of("quaver")->before);
    plan_expecting(THOCK_OK, request_for("quaver", path, &profile), &plan);
    assert_string_equal(new_value(&plan, "GlobalAudioOffset"), "-130");
    assert_true(noticed(&plan.notices, "no_reported_latency"));
    assert_true(noticed(&plan.notes, "not_established"));
}

static void quirks_in_the_file_are_warned_of(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"beatoraja", "{\"judgetiming\":0,\"notesDisplayTimingAutoAdjust\":true}", "auto_adjust"},
        {"usdx", "[Game]\nAVDelay=0\n[Advanced]\nSyncTo=Lyrics\n", "sync_to"},
        {"usdx", "[Game]\nTabs=Off\nSorting=Artist\n", "key_added"},
        {"quaver", "[Config]\nGlobalAudioOffset = 0\nstray\n", "damaged"},
        {"quaver", "[Config]\nGlobalAudioOffset = -130.0\n", "misread"},
        {"osu-lazer", "AudioOffset = 0.0 # mine\n", "comment_after_value"},
        {"itgmania", "[Options]\nSoundDrivers=AudioUnit\nAllowW1=Never\n", "partly_removed"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        plan_example(cases[row][0], cases[row][1]);
        require(noticed(&plan.notices, cases[row][2]), "no %s", cases[row][2]);
    }
    plan_expecting(THOCK_OK, played("usc", "InputOffset = -195\n", 12), &plan);
    assert_true(noticed(&plan.notices, "quick_dialog"));
    assert_true(noticed(&plan.notes, "laser_offset"));
}

static void a_key_that_was_not_measured_is_left_alone_and_named(void **state)
{
    (void)state;
    const char *path = lay_settings("usdx", "[Game]\nAVDelay=30\nMicDelay=140\n");
    thock_profile profile = example_profile();
    profile.round_trip = (thock_figure){0};
    plan_expecting(THOCK_OK, request_for("usdx", path, &profile), &plan);
    assert_int_equal(plan.change_count, 1);
    assert_string_equal(plan.kept[0].key, "MicDelay");
    assert_contains(notice_said(&plan.notices, 1), "lower MicDelay by 60 ms");

    profile = (thock_profile){.round_trip = example_profile().round_trip};
    plan_expecting(THOCK_OK, request_for("usdx", path, &profile), &plan);
    assert_string_equal(plan.kept[0].key, "AVDelay");
    assert_string_equal(new_value(&plan, "MicDelay"), "120");

    plan_expecting(THOCK_NOT_MEASURED, request_for("psych", NULL, &profile), &plan);
    plan_expecting(THOCK_NOT_MEASURED, request_for("clone-hero", NULL, &profile), &plan);
    plan_expecting(THOCK_NOT_MEASURED, request_for("godot", NULL, &profile), &plan);
}

/* 650 ms is a pair of Bluetooth headphones. */
static void a_value_is_exported_where_the_range_allows_and_refused_elsewhere(void **state)
{
    (void)state;
    static const struct {
        const char *id;
        double audio_ms;
        thock_status status;
        const char *text;
    } cases[] = {
        {"stepmania", 650, THOCK_OK, "-0.630000"},
        {"yarg", 650, THOCK_OK, "630"},
        {"usc", 650, THOCK_OK, "610"},
        {"fnf", 650, THOCK_OK, "-650"},
        {"osu-lazer", 650, THOCK_OUT_OF_RANGE, "-630 ms, but the game only takes -500 to 500 ms"},
        {"performous", 650, THOCK_OUT_OF_RANGE, "-500 to 500 ms"},
        {"usdx", 650, THOCK_OUT_OF_RANGE, "be -460 ms"},
        {"bemuse", -25, THOCK_OK, "0"},
        {"bemuse", -26, THOCK_OUT_OF_RANGE, "0 ms or more"},
        {"bemuse", -0.4, THOCK_OK, "0"},
        {"psych", 500.4, THOCK_OK, "500"},
        {"psych", 525.4, THOCK_OK, "500"},
        {"psych", 525.5, THOCK_OUT_OF_RANGE, "526"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_profile profile = example_profile();
        profile.audio.ms = cases[row].audio_ms;
        thock_export_request request = request_for(cases[row].id, NULL, &profile);
        if (request.game->kind == THOCK_GAME_FILE)
            request.settings_path = lay_settings(cases[row].id, sample_of(cases[row].id)->before);
        const char *message = plan_expecting(cases[row].status, request, &plan);
        if (cases[row].status == THOCK_OK)
            assert_string_equal(plan.changes[0].new_text, cases[row].text);
        else
            assert_contains(message, cases[row].text);
        assert_int_equal(noticed(&plan.notices, "clamped"),
                         cases[row].audio_ms == -25 || cases[row].audio_ms == 525.4);
    }
}

/* Hits 12 ms late mean that sound, picture and round trip are all 12 ms later than was thought. */
static void a_correction_from_play_moves_the_judging_key_as_a_later_profile_would(void **state)
{
    (void)state;
    thock_profile later = example_profile();
    later.audio.ms += 12;
    later.video.ms += 12;
    later.round_trip.ms += 12;
    static const char *const judging[] = {"AudioOffset",
                                          "GlobalOffsetSeconds",
                                          "GlobalOffsetSeconds",
                                          "GlobalOffsetSeconds",
                                          "GlobalOffsetSeconds",
                                          "GlobalAudioOffset",
                                          "AudioCalibration",
                                          "judgetiming",
                                          "InputOffset",
                                          "audio/controller_delay",
                                          "MicDelay",
                                          "Offset"};
    for (size_t row = 0; row < THOCK_COUNT(judging); row++) {
        const game_sample *sample = &game_samples[row];
        static thock_export_plan anew;
        thock_export_request request = played(sample->id, sample->after, 12);
        plan_expecting(THOCK_OK, request, &plan);
        plan_expecting(THOCK_OK, request_for(sample->id, request.settings_path, &later), &anew);
        assert_int_equal(plan.change_count, 1);
        assert_string_equal(plan.changes[0].key, judging[row]);
        assert_string_equal(plan.changes[0].new_text, new_value(&anew, judging[row]));
    }
}

static void a_correction_starts_from_what_the_game_uses(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"stepmania", "[Options]\nVisualDelaySeconds=0\n", "-0.020000"},
        {"etterna", "[Options]\nVisualDelaySeconds=0\n", "-0.012000"},
        {"performous", "<performous/>", "0.092000"},
        {"usdx", "[game]\navdelay=0\n", "152"},
        {"quaver", "[Config]\nGlobalAudioOffset = -130.0\n", "-12"},
        {"osu-lazer", "AudioOffset = -40,0\n", "-52.0"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        plan_expecting(THOCK_OK, played(cases[row][0], cases[row][1], 12), &plan);
        assert_string_equal(plan.changes[0].new_text, cases[row][2]);
    }
    plan_expecting(THOCK_BAD_FILE, played("osu-lazer", "AudioOffset = NaN\n", 12), &plan);
    plan_expecting(THOCK_OK, played("fnf", NULL, 12), &plan);
    assert_true(plan.changes[0].relative);
    assert_string_equal(plan.changes[0].new_text, "-12");
}

static void no_game_takes_another_games_file(void **state)
{
    (void)state;
    for (const game_sample *game = game_samples; game->id; game++) {
        for (const game_sample *file = game_samples; file->id; file++) {
            /* StepMania and its forks share their keys. */
            bool shared = strcmp(game->after, file->after) == 0;
            plan_expecting(shared ? THOCK_OK : THOCK_BAD_FILE, played(game->id, file->before, 1),
                           &plan);
        }
    }
}

static void lookalikes_and_entries_that_the_game_refuses_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"osu-lazer", ""},
        {"osu-lazer", "Offset = 0\nDimLevel = 80\nSkin = Default\nUsername = me\n"},
        {"osu-lazer", "[Audio]\nAudioOffset = 0\n"},
        {"stepmania", "[Options]\nWindowed=1\nVsync=1\nTheme=dark\n"},
        {"usdx", "[Game]\nDifficulty=Easy\nLanguage=English\nPlayers=1\n"},
        {"yarg", "{\"editor.fontSize\": 12, \"game\": {\"AudioCalibration\": 0}}"},
        {"yarg", "{\"AudioCalibration\": {\"token\": 1}}"},
        {"beatoraja", "{\"playername\": \"player1\", \"bmsroot\": []}"},
        {"performous", "<config><entry name=\"audio/video_delay\"/></config>"},
        {"performous", "<performous><entry name=\"audio/round-trip\" value=\"0\"/></performous>"},
        {"performous",
         "<performous><entry name=\"audio/round-trip\" type=\"float\"/></performous>"},
        {"quaver", "[Config]\nVisualOffset = 0\nVisualOffset = 0\n"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++)
        plan_expecting(THOCK_BAD_FILE, played(cases[row][0], cases[row][1], 1), &plan);
    assert_contains(plan_expecting(THOCK_BAD_FILE, played("usc", "inputoffset = 0\n", 1), &plan),
                    "letter case");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_game_gets_the_worked_example),
        cmocka_unit_test(type_in_games_get_a_value_and_a_place),
        cmocka_unit_test(an_unknown_sign_yields_no_value),
        cmocka_unit_test(settings_decide_whether_the_reported_latency_is_left_out),
        cmocka_unit_test(with_no_reported_latency_the_whole_is_used_with_a_warning),
        cmocka_unit_test(the_games_own_buffer_is_added_where_its_file_names_it),
        cmocka_unit_test(osu_lazer_takes_nothing_out_in_its_windows_mode_on_windows),
        cmocka_unit_test(an_old_reported_latency_is_warned_of_only_where_it_is_used),
        cmocka_unit_test(quirks_in_the_file_are_warned_of),
        cmocka_unit_test(a_key_that_was_not_measured_is_left_alone_and_named),
        cmocka_unit_test(a_value_is_exported_where_the_range_allows_and_refused_elsewhere),
        cmocka_unit_test(a_correction_from_play_moves_the_judging_key_as_a_later_profile_would),
        cmocka_unit_test(a_correction_starts_from_what_the_game_uses),
        cmocka_unit_test(no_game_takes_another_games_file),
        cmocka_unit_test(lookalikes_and_entries_that_the_game_refuses_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

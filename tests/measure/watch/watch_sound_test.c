/* Finding and timing the sound, in simulated games whose truth is known. */
#include "calib/support/array.h"
#include "measure/dsp/resample.h"
#include "measure/watch/result.h"
#include "tests/support/notices.h"
#include "tests/support/test.h"
#include "tests/support/watched_game.h"
#include "ui/notices/notices.h"

enum { RATE = 12000, PRESSES = 12 }; /* low, for speed */

static thock_signal effects[EFFECT_KINDS], band, ticks;
static watched_truth truth;
static watch_result result;
static thock_notices notices;
static thock_error error;

static thock_status watch(watched_game game, const effect_asset *asset)
{
    static game_capture capture;
    game.sample_rate = RATE;
    game.presses = game.presses ? game.presses : PRESSES;
    capture_watched_game(&game, &capture, &truth);
    notices = (thock_notices){0};
    thock_status status = watch_analyze(&capture, asset, &result, &notices, &error);
    capture_free(&capture);
    return status;
}

/* The promise: every press within the uncertainty, and little scatter of thock's own. */
static void check_truth(const char *name, size_t least_found)
{
    double errors_ms[MAX_CUES];
    size_t found = 0;
    for (size_t i = 0; i < result.press_count; i++)
        if (!isnan(result.presses[i].sound_ms))
            errors_ms[found++] = result.presses[i].sound_ms - truth.sound_ms[i];
    thock_summary errors = thock_summarize(errors_ms, found);
    require(found >= least_found && result.uncertainty_ms - result.hidden_start_ms <= 8 &&
                errors.sd < 0.6 && errors.max <= result.uncertainty_ms &&
                -errors.min <= result.uncertainty_ms - result.hidden_start_ms,
            "%s: %zu found, off by %.2f to %.2f ms, ± %.2f", name, found, errors.min, errors.max,
            result.uncertainty_ms);
}

static void expect(const char *name, watched_game game, effect_method method, size_t least_found)
{
    require(watch(game, NULL) == THOCK_OK, "%s: %s", name, error.message);
    require(result.method == method, "%s: method %d", name, result.method);
    check_truth(name, least_found);
    result.uncertainty_ms -= result.hidden_start_ms; /* these sounds hide nothing */
    result.hidden_start_ms = 0;
    check_truth(name, least_found);
}

static void a_sound_out_of_silence_is_timed_whatever_its_pitch(void **state)
{
    (void)state;
    for (effect_kind kind = 0; kind < EFFECT_KINDS; kind++)
        expect("varied pitch",
               (watched_game){.seed = kind,
                              .sounds = {effects[kind]},
                              .pitch_spread = 0.2,
                              .hidden_ms = 80 * (double)kind},
               EFFECT_BY_SILENCE, PRESSES);
}

static void the_recordings_clock_may_drift_jump_or_move_by_blocks(void **state)
{
    (void)state;
    watched_game game = {
        .seed = 1, .sounds = {effects[EFFECT_HIT]}, .hidden_ms = 400, .drift_ppm = 900};
    expect("drift", game, EFFECT_BY_SILENCE, PRESSES);
    game.server_block_ms = 21.33;
    expect("stamps by block", game, EFFECT_BY_SILENCE, PRESSES);
    for (int row = 0; row < 8; row++) {
        game = (watched_game){.seed = 2,
                              .sounds = {effects[EFFECT_HIT]},
                              .hidden_ms = 200,
                              .lost_at_s = 4 + 0.1 * row,
                              .lost_ms = 5.33,
                              .server_block_ms = row % 2 ? 5.33 : 0};
        expect("a lost block", game, EFFECT_BY_SILENCE, PRESSES - 3);
    }
}

static void a_busy_server_widens_the_uncertainty_and_does_not_move_the_figure(void **state)
{
    (void)state;
    watched_game game = {.seed = 4, .sounds = {effects[EFFECT_HIT]}, .server_block_ms = 5.33};
    expect("a quiet server", game, EFFECT_BY_SILENCE, PRESSES);
    double quiet_ms = result.uncertainty_ms;
    game.lost_at_s = 4;
    game.lost_ms = 64;
    expect("many blocks lost at once", game, EFFECT_BY_SILENCE, PRESSES - 3);
    game.lost_ms = 0;
    game.stamps_late_ms = 6;
    expect("late stamps", game, EFFECT_BY_SILENCE, PRESSES - 3);
    assert_true(result.uncertainty_ms > quiet_ms + 1);
    game.stamps_late_ms = 30;
    assert_int_equal(watch(game, NULL), THOCK_AMBIGUOUS);
}

static void a_block_that_may_be_a_slip_is_not_given(void **state)
{
    (void)state;
    watched_game game = {
        .seed = 5, .sounds = {effects[EFFECT_HIT]}, .block_ms = 16, .server_block_ms = 16};
    expect("the server's block", game, EFFECT_BY_SILENCE, PRESSES);
    assert_near(result.block_ms, 16, 0.01);
    game.block_ms = 8;
    expect("half of it", game, EFFECT_BY_SILENCE, PRESSES);
    assert_true(isnan(result.block_ms));
    game = (watched_game){
        .seed = 5, .presses = 24, .sounds = {effects[EFFECT_HIT]}, .block_ms = 128 / 48.0};
    expect("the usual slip", game, EFFECT_BY_SILENCE, 24);
    assert_true(isnan(result.block_ms));
}

static void a_sound_is_learned_under_music(void **state)
{
    (void)state;
    watched_game game = {.seed = 3,
                         .sounds = {effects[EFFECT_HIT]},
                         .music = band,
                         .music_gain = 0.05,
                         .hidden_ms = 310,
                         .block_ms = 23.22};
    expect("a band", game, EFFECT_BY_LEARNING, PRESSES);
    assert_near(result.block_ms, 23.22, 0.01);
    game = (watched_game){
        .seed = 4, .sounds = {effects[EFFECT_WHISPER_HIT]}, .music = ticks, .music_gain = 0.05};
    expect("ticks, with silence between", game, EFFECT_BY_LEARNING, PRESSES - 1);
}

static void a_key_that_does_nothing_gets_no_number(void **state)
{
    (void)state;
    assert_int_equal(watch((watched_game){.seed = 5, .scene = SCENE_MENU}, NULL), THOCK_NO_SIGNAL);
    assert_contains(error.message, "Nothing at all was played");
    assert_contains(notices_advice(&notices).text, "the game received the key");
    assert_false(thock_has_notice(&notices, NOTICE_ADVISE_MUSIC_OFF));
    for (uint64_t seed = 6; seed < 10; seed++) {
        watched_game game = {.seed = seed,
                             .music = seed % 2 ? band : ticks,
                             .music_gain = 0.05,
                             .scene = SCENE_STILL};
        assert_int_equal(watch(game, seed < 8 ? NULL : &(effect_asset){effects[EFFECT_HIT], RATE}),
                         THOCK_NO_SIGNAL);
        assert_contains(notices_advice(&notices).text, "did not answer the key either");
    }
}

static void a_hard_sound_is_right_or_refused(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        effect_kind kind;
        double music_gain, pitch_spread;
    } rows[] = {
        {"two notes", EFFECT_COIN, 0.2, 0},
        {"a swell", EFFECT_SWELL, 0.1, 0},
        {"a masked whisper first", EFFECT_WHISPER_HIT, 0.45, 0},
        {"a masked hum first", EFFECT_HUM_HIT, 0.12, 0},
        {"a varied pitch", EFFECT_THUMP, 0.05, 0.1},
    };
    for (size_t row = 0; row < THOCK_COUNT(rows); row++) {
        watched_game game = {.seed = 10 + row,
                             .presses = 16,
                             .sounds = {effects[rows[row].kind]},
                             .music = band,
                             .music_gain = rows[row].music_gain,
                             .pitch_spread = rows[row].pitch_spread,
                             .hidden_ms = 50};
        thock_status status = watch(game, NULL);
        if (status == THOCK_OK)
            check_truth(rows[row].name, 10);
        else
            assert_contains(notices_advice(&notices).text, "he music off");
    }
}

static void the_uncertainty_spans_a_beginning_that_music_hides(void **state)
{
    (void)state;
    /* The hum is 26 dB below the hit: audible, but lost even in the average. */
    thock_signal sound = make_effect(EFFECT_HUM_HIT, RATE, 1);
    for (size_t i = 0; i < RATE * 40 / 1000; i++)
        sound.samples[i] *= 0.15F;
    watched_game game = {
        .seed = 30, .sounds = {sound}, .music = band, .music_gain = 0.08, .hidden_ms = 30};
    assert_int_equal(watch(game, NULL), THOCK_OK);
    assert_near(result.presses[0].sound_ms - truth.sound_ms[0], 40, 2);
    check_truth("a hidden hum", PRESSES);
    thock_signal_free(&sound);

    game.sounds[0] = effects[EFFECT_HIT];
    game.music_gain = 0.004;
    expect("music too faint to hide anything", game, EFFECT_BY_LEARNING, PRESSES);
    assert_int_equal(watch(game, NULL), THOCK_OK);
    assert_true(result.hidden_start_ms == 0);
}

static void a_file_finds_a_fainter_sound_and_shows_its_silence(void **state)
{
    (void)state;
    enum { SILENT_FRAMES = 540 };
    thock_signal swell = thock_signal_shifted(effects[EFFECT_SWELL], SILENT_FRAMES);
    thock_signal padded = thock_signal_copy(swell, (thock_span){0, thock_signal_span(swell).end});
    effect_asset asset = {thock_resample(padded, 2), 2 * RATE};
    watched_game game = {
        .seed = 20, .sounds = {padded}, .music = band, .music_gain = 0.3, .queue_ms = 20};
    assert_int_equal(watch(game, &asset), THOCK_OK);
    check_truth("its file", PRESSES);
    assert_near(result.shares.silence_ms, ms_from_frames((double)(SILENT_FRAMES + 55), RATE), 1);
    assert_near(result.shares.queue_ms, 20, 0.1);
    assert_int_equal(result.shares.first_to_change, WATCH_SHARE_SILENCE);
    assert_true(noticed(&notices, "leading_silence"));

    assert_int_equal(watch((watched_game){.seed = 21, .sounds = {effects[EFFECT_THUMP]}}, &asset),
                     THOCK_OK);
    assert_true(noticed(&notices, "other_sound") && isnan(result.shares.silence_ms));
    thock_signal_free(&asset.sound);
    thock_signal_free(&padded);
}

static void each_key_may_have_its_own_sound_or_none(void **state)
{
    (void)state;
    watched_game game = {.seed = 22,
                         .presses = 16,
                         .keys = 2,
                         .music = band,
                         .music_gain = 0.02,
                         .sounds = {effects[EFFECT_HIT], effects[EFFECT_WHISPER_HIT]}};
    expect("two sounds", game, EFFECT_BY_LEARNING, 15);
    game = (watched_game){.seed = 23, .presses = 16, .keys = 2, .sounds = {effects[EFFECT_HIT]}};
    expect("one silent key", game, EFFECT_BY_SILENCE, 8);
    assert_true(isnan(result.presses[1].sound_ms) && noticed(&notices, "missing_sounds"));
}

static void a_sound_with_another_cause_is_refused(void **state)
{
    (void)state;
    watched_game game = {
        .seed = 24, .presses = 24, .sounds = {effects[EFFECT_HIT]}, .sounds_on_release = true};
    assert_int_equal(watch(game, NULL), THOCK_AMBIGUOUS);
    assert_contains(error.message, "when the key is released");
    game.sounds_on_release = false;
    for (int late_ms = 650; late_ms < 1100; late_ms += 140) {
        game.hidden_ms = late_ms;
        assert_int_not_equal(watch(game, NULL), THOCK_OK);
        assert_contains(notices_advice(&notices).text, "--gap-ms");
    }
}

static void presses_in_time_with_the_music_are_refused(void **state)
{
    (void)state;
    thock_signal bar = thock_signal_copy(effects[EFFECT_HIT], (thock_span){0, RATE * 3 / 4});
    assert_int_equal(
        watch((watched_game){.seed = 25, .music = bar, .music_gain = 1, .beat_s = 0.75}, NULL),
        THOCK_AMBIGUOUS);
    assert_contains(error.message, "keep time");
    thock_signal_free(&bar);
}

static void a_gate_passes_only_on_whole_and_narrow_evidence(void **state)
{
    (void)state;
    watched_game game = {.seed = 26, .sounds = {effects[EFFECT_HIT]}};
    assert_int_equal(watch(game, NULL), THOCK_OK);
    gate_evidence evidence = watch_evidence(&result, PRESSES);
    assert_int_equal(gate_judge(&evidence, 100, notices_void_gate(&notices)), GATE_PASSED);
    assert_int_equal(gate_judge(&evidence, evidence.figure + 0.5, false), GATE_TOO_CLOSE);
    evidence = watch_evidence(&result, PRESSES + 1);
    assert_int_equal(gate_judge(&evidence, 100, false), GATE_UNCHECKED);
    assert_int_equal(watch(game, &(effect_asset){effects[EFFECT_COIN], RATE}), THOCK_OK);
    assert_true(notices_void_gate(&notices));

    game.spike_ms = 150;
    assert_int_equal(watch(game, NULL), THOCK_OK);
    evidence = watch_evidence(&result, PRESSES);
    assert_true(result.outliers == PRESSES / 4 && noticed(&notices, "outliers"));
    assert_int_equal(gate_judge(&evidence, 100, false), GATE_BEYOND);
}

int main(void)
{
    for (effect_kind kind = 0; kind < EFFECT_KINDS; kind++)
        effects[kind] = make_effect(kind, RATE, 1);
    band = make_music(MUSIC_BAND, RATE, 2);
    ticks = make_music(MUSIC_TICKS, RATE, 3);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_out_of_silence_is_timed_whatever_its_pitch),
        cmocka_unit_test(the_recordings_clock_may_drift_jump_or_move_by_blocks),
        cmocka_unit_test(a_busy_server_widens_the_uncertainty_and_does_not_move_the_figure),
        cmocka_unit_test(a_block_that_may_be_a_slip_is_not_given),
        cmocka_unit_test(a_sound_is_learned_under_music),
        cmocka_unit_test(a_key_that_does_nothing_gets_no_number),
        cmocka_unit_test(a_hard_sound_is_right_or_refused),
        cmocka_unit_test(the_uncertainty_spans_a_beginning_that_music_hides),
        cmocka_unit_test(a_file_finds_a_fainter_sound_and_shows_its_silence),
        cmocka_unit_test(each_key_may_have_its_own_sound_or_none),
        cmocka_unit_test(a_sound_with_another_cause_is_refused),
        cmocka_unit_test(presses_in_time_with_the_music_are_refused),
        cmocka_unit_test(a_gate_passes_only_on_whole_and_narrow_evidence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Faults within one play of a reference. */
#include "tests/support/notices.h"
#include "tests/support/spoilt.h"
#include "tests/support/test.h"

static const double seconds = 1.5;
static const capture_path digital = {.noise_rms = 1e-5};
static const capture_path drifting = {.late_frames = 0.37, .drift_ppm = 150, .noise_rms = 1e-4};
static const capture_path analogue = {.late_frames = 0.6, .noise_rms = 1e-4, .is_analogue = true};

static void each_kind_is_named_and_measured(void **state)
{
    (void)state;
    for (int kind = 0; kind < GLITCH_FAULT; kind++) {
        thock_random random = {(uint64_t)kind};
        material chosen = (material)(kind % (SPEECH + 1));
        capture_path path = kind % 2 ? drifting : digital;
        thock_signal sound = make_material(chosen, seconds, (uint64_t)kind),
                     played = copy_of(sound);
        fault made = random_fault((glitch_kind)kind, sound, &random);
        spoil(&played, made);
        expect_only(compare_capture(played, sound, path, NULL), made, path, material_names[chosen]);
        thock_signal_free(&sound);
    }
}

static void clean_sound_raises_no_alarm(void **state)
{
    (void)state;
    for (int chosen = 0; chosen < MATERIAL_COUNT; chosen++) {
        thock_signal sound = make_material((material)chosen, seconds, 3);
        expect_none(compare_capture(copy_of(sound), sound, chosen % 2 ? drifting : analogue, NULL),
                    material_names[chosen]);
        thock_signal_free(&sound);
    }
}

static void a_starved_engine_delays_the_rest(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, seconds, 1), played = copy_of(sound);
    spoil(&played, (fault){GLITCH_DROPOUT, 30000, 512, .delays = true});
    glitch_result result = compare_capture(played, sound, digital, NULL);
    assert_int_equal(result.log.count, 1);
    assert_int_equal(result.log.items[0].span.first, SPOILT_LEAD_FRAMES + 30000);
    assert_int_equal(result.log.items[0].frames, 512);
    assert_int_equal(result.log.items[0].delay_frames, 512);
    assert_near(result.reference_at_s * SPOILT_RATE, SPOILT_LEAD_FRAMES, 0.01);
    assert_near(result.reference_gain, 0.7, 0.001);
    glitch_result_free(&result);
    thock_signal_free(&sound);
}

static void a_fault_in_the_reference_is_the_sources(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, seconds, 1);
    spoil(&sound, (fault){GLITCH_DROPOUT, 30000, 512, false});
    thock_signal played = copy_of(sound);
    spoil(&played, (fault){GLITCH_SKIP, 20000, 256, false});
    glitch_result result = compare_capture(played, sound, digital, NULL);
    assert_int_equal(result.log.count, 2);
    assert_false(result.log.items[0].in_source);
    assert_true(result.log.items[1].in_source);
    assert_int_equal(result.log.items[1].span.first, SPOILT_LEAD_FRAMES + 30000 - 256);
    glitch_result_free(&result);
    thock_signal_free(&sound);
}

/* The fifth step falls in a faint rumble, where it cannot be placed, and the rest in silence. */
static void a_zipper_that_runs_into_a_decay_keeps_its_interval(void **state)
{
    (void)state;
    enum { AT = 30000, INTERVAL = 1024, FAINT = AT + 4 * INTERVAL, PAUSE_END = AT + 10 * INTERVAL };
    for (int row = 0; row < 6; row++) {
        thock_signal sound = make_material(STRINGS, seconds, 1);
        for (int i = FAINT - INTERVAL / 2; i < PAUSE_END; i++) {
            double rumble = (5e-4 + 2e-4 * row) * sin(2 * THOCK_PI * (i - FAINT + 10) / 600);
            sound.samples[i] = i < FAINT + INTERVAL / 2 ? (float)rumble : 0;
        }
        thock_signal played = copy_of(sound);
        for (int i = AT; i < (int)played.count; i++) {
            int steps = 1 + (i - AT) / INTERVAL;
            played.samples[i] *= (float)pow(0.85, fmin(steps, 5));
        }
        glitch_result result = compare_capture(played, sound, digital, NULL);
        size_t zippers = 0;
        for (size_t i = 0; i < result.log.count; i++)
            if (result.log.items[i].kind == GLITCH_ZIPPER) {
                assert_near(result.log.items[i].frames, INTERVAL, 1);
                zippers++;
            }
        assert_int_equal(zippers, 1);
        glitch_result_free(&result);
        thock_signal_free(&sound);
    }
}

static void a_smooth_fade_is_no_zipper(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, seconds, 2), played = copy_of(sound);
    for (size_t i = 20000; i < played.count; i++)
        played.samples[i] *= (float)fmax(0.2, 1 - (double)(i - 20000) / 8000);
    expect_none(compare_capture(played, sound, digital, NULL), "a fade");
    thock_signal_free(&sound);
}

static void a_slow_fade_in_is_checked_from_its_start(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, seconds, 2);
    for (size_t i = 0; i < sound.count; i++)
        sound.samples[i] *= (float)pow(1000, (double)i / (double)sound.count - 1);
    glitch_result result = compare_capture(copy_of(sound), sound, (capture_path){0}, NULL);
    assert_near(result.reference_at_s * SPOILT_RATE, SPOILT_LEAD_FRAMES, 0.01);
    assert_near(result.unmatched_s, 0, 0);
    expect_none(result, "a fade-in");
    thock_signal_free(&sound);
}

static void a_quick_fade_across_a_hit_is_no_clipping(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        thock_signal sound = make_material(DRUMS, seconds, seed), played = copy_of(sound);
        for (size_t i = 0; i < played.count; i++)
            played.samples[i] *=
                (float)clamp((fabs((double)i - 40000 - 700 * (double)seed) - 6000) / 1440, 0, 1);
        glitch_result result = compare_capture(played, sound, digital, NULL);
        require(!result.log.kind_counts[GLITCH_CLIPPING], "seed %d", (int)seed);
        glitch_result_free(&result);
        thock_signal_free(&sound);
    }
}

static void music_that_a_voice_ducks_has_no_glitch(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        thock_signal sound = make_material(STRINGS, 3, seed), played = copy_of(sound);
        thock_signal voice = make_material(SPEECH, 0.5, seed);
        for (size_t i = 0; i < played.count; i++)
            played.samples[i] *= (float)clamp((fabs((double)i - 72000) - 11400) / 2400, 0.15, 1);
        thock_signal_add(played, thock_signal_shifted(voice, 60000), 1);
        glitch_result result = compare_capture(played, sound, digital, NULL);
        assert_in_range(llround(1000 * result.unmatched_s), 200, 600);
        expect_none(result, "ducked strings");
        thock_signal_free(&voice);
        thock_signal_free(&sound);
    }
}

static void an_engine_that_starves_in_every_other_block_has_each_gap_named(void **state)
{
    (void)state;
    enum { GAPS = 10, BLOCK = 512, AT = 20000 };
    thock_signal sound = make_material(STRINGS, seconds, 3), played = copy_of(sound);
    for (int64_t i = 0; i < GAPS; i++)
        spoil(&played, (fault){GLITCH_DROPOUT, AT + 2 * BLOCK * i, BLOCK, true});
    glitch_result result = compare_capture(played, sound, digital, NULL);
    assert_int_equal(result.log.count, GAPS);
    for (int64_t i = 0; i < GAPS; i++)
        assert_true(is_fault(&result.log.items[i],
                             (fault){GLITCH_DROPOUT, AT + 2 * BLOCK * i, BLOCK, true}, digital));
    glitch_result_free(&result);
    thock_signal_free(&sound);
}

static void a_buffer_that_sticks_is_one_stutter(void **state)
{
    (void)state;
    enum { AT = 20000, UNIT = 1024 };
    thock_signal sound = make_material(STRINGS, 2, 3), played = copy_of(sound);
    for (size_t i = AT; i < AT + 50 * UNIT; i++)
        played.samples[i] = played.samples[i - UNIT];
    glitch_result result = compare_capture(played, sound, drifting, NULL);
    assert_near(thock_span_frames(result.log.items[0].span), 50 * UNIT, 128);
    expect_only(result, (fault){GLITCH_STUTTER, AT, UNIT, false}, drifting, "a stuck buffer");
    thock_signal_free(&sound);
}

static void a_dropout_in_a_faint_tail_is_found(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, seconds, 1);
    for (size_t i = 30000; i < 40000; i++)
        sound.samples[i] *= 0.01F;
    thock_signal played = copy_of(sound);
    fault made = {GLITCH_DROPOUT, 35000, 1024, false};
    spoil(&played, made);
    expect_only(compare_capture(played, sound, digital, NULL), made, digital, "55 dB down");
    thock_signal_free(&sound);
}

static void soft_saturation_is_clipping(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, seconds, 2), played = copy_of(sound);
    for (size_t i = 0; i < played.count; i++)
        played.samples[i] = tanhf(2 * played.samples[i]);
    expect_only(compare_capture(played, sound, digital, NULL), (fault){.kind = GLITCH_CLIPPING},
                digital, "tanh");
    thock_signal_free(&sound);
}

static void a_square_wave_that_loses_its_ripple_is_not_clipped(void **state)
{
    (void)state;
    thock_signal sound = make_tone(0, 1), played = copy_of(sound);
    for (size_t i = 0; i < sound.count; i++) {
        double wave = tanh(3 * sin(0.06 * (double)i + 1e-7 * square((double)i)));
        played.samples[i] = (float)(0.45 * wave);
        sound.samples[i] = (float)(0.45 * wave + 0.02 * square(wave) * sin(2.8 * (double)i));
    }
    expect_none(compare_capture(played, sound, digital, NULL), "a square wave");
    thock_signal_free(&sound);
}

static void another_sound_on_top_is_unmatched_and_no_glitch(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, seconds, 6), played = copy_of(sound);
    thock_signal voice = make_material(SPEECH, 0.25, 1);
    thock_signal_add(played, thock_signal_shifted(voice, 40000), 1);
    thock_notices notices = {0};
    expect_none(compare_capture(played, sound, digital, &notices), "a voice");
    assert_true(noticed(&notices, "unmatched"));
    thock_signal_free(&voice);
    thock_signal_free(&sound);
}

static void the_wrong_reference_is_refused(void **state)
{
    (void)state;
    thock_signal sounds[] = {make_material(STRINGS, 1, 1), make_material(SPEECH, 1, 1)};
    glitch_audio recording = audio_of(&sounds[0], 1), reference = audio_of(&sounds[1], 1);
    glitch_result result;
    thock_error error;
    assert_int_equal(
        glitch_find(&recording, &(glitch_config){.reference = &reference}, &result, NULL, &error),
        THOCK_NO_SIGNAL);
    assert_contains(error.message, "was not found");
    thock_signal_free(&sounds[0]);
    thock_signal_free(&sounds[1]);
}

static void static_is_a_fault_and_what_follows_is_checked(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, seconds, 8), played = copy_of(sound);
    const fault made[] = {{GLITCH_FAULT, 15000, 24000, false}, {GLITCH_SKIP, 55000, 480, false}};
    spoil(&played, made[0]);
    spoil(&played, made[1]);
    glitch_result result = compare_capture(played, sound, drifting, NULL);
    assert_int_equal(result.log.count, 2);
    assert_int_equal(result.log.items[0].kind, GLITCH_FAULT);
    assert_near(result.log.items[0].span.first, SPOILT_LEAD_FRAMES + made[0].at, 256);
    assert_near(result.log.items[0].frames, (double)made[0].frames, 512);
    assert_true(is_fault(&result.log.items[1], made[1], drifting));
    assert_near(result.unmatched_s, 0.5, 0.02);
    glitch_result_free(&result);
    thock_signal_free(&sound);
}

static size_t zippers_in(const int64_t frames[3])
{
    thock_signal sound = make_tone(440, 0.5);
    glitch_audio audio = audio_of(&sound, 1);
    glitch_log log;
    assert_true(glitch_log_init(&log, &audio));
    step_run run = {.count = 3, .last_frame = frames[2], .total_db = -0.9};
    for (size_t i = 0; i < run.count; i++) {
        run.items[i].frame = frames[i];
        run.items[i].gain_db = -0.3;
    }
    end_step_run(&log, 0, &run, false);
    size_t count = log.kind_counts[GLITCH_ZIPPER];
    glitch_log_free(&log);
    thock_signal_free(&sound);
    return count;
}

static void steps_that_lie_far_apart_on_a_grid_are_no_zipper(void **state)
{
    (void)state;
    assert_int_equal(zippers_in((int64_t[]){1000, 1060, 1180}), 1);
    assert_int_equal(zippers_in((int64_t[]){1000, 6400, 6460}), 0);
}

static void a_tone_control_or_shots_over_a_loop_invent_nothing(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, seconds, 9);
    expect_none(compare_capture(copy_of(sound), sound, (capture_path){.bass_boost = 0.6}, NULL),
                "bass");
    for (size_t i = 20000; i < sound.count; i++)
        sound.samples[i] = sound.samples[i - 20000];
    thock_signal played = copy_of(sound);
    add_shots(played, &(thock_random){5});
    expect_none(compare_capture(played, sound, digital, NULL), "shots over a loop");
    thock_signal_free(&sound);
}

/* The filter moves each pure note by its own share of a cycle, which looks like a jump. */
static void beeps_behind_a_tone_control_have_no_breaks(void **state)
{
    (void)state;
    thock_signal sound = make_material(BEEPS, 3, 1009);
    expect_none(compare_capture(copy_of(sound), sound, (capture_path){.bass_boost = 0.6}, NULL),
                "beeps");
    thock_signal_free(&sound);
}

static void a_zipper_is_found_behind_a_tone_control(void **state)
{
    (void)state;
    capture_path path = {.bass_boost = 0.6};
    thock_signal sound = make_material(STRINGS, seconds, 4), played = copy_of(sound);
    fault made = random_fault(GLITCH_ZIPPER, sound, &(thock_random){4});
    spoil(&played, made);
    expect_only(compare_capture(played, sound, path, NULL), made, path, "strings");
    thock_signal_free(&sound);
}

static void a_faint_passage_that_rounds_to_zero_is_no_dropout(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, seconds, 1);
    for (size_t i = 30000; i < 40000; i++)
        sound.samples[i] *= 0.008F;
    thock_signal played = copy_of(sound);
    for (size_t i = 0; i < played.count; i++)
        played.samples[i] = roundf(played.samples[i] * 200) / 32768;
    expect_none(compare_capture(played, sound, (capture_path){0}, NULL), "16 bits, 44 dB down");
    thock_signal_free(&sound);
}

static void a_vibrato_that_fades_in_or_is_panned_has_no_glitch(void **state)
{
    (void)state;
    for (int row = 0; row < 6; row++) {
        thock_signal sound = make_vibrato(430 + 90 * row, 0.7 + 0.5 * row, 4),
                     played = copy_of(sound);
        for (size_t i = 0; i < played.count; i++) {
            double share = (double)i / (double)played.count;
            played.samples[i] *= (float)(row % 2 ? fmin(3 * share, 1) : sin(share * THOCK_PI / 2));
        }
        expect_none(compare_capture(played, sound, digital, NULL), "a vibrato");
        thock_signal_free(&sound);
    }
}

/* A dying sine is like itself any number of cycles later. */
static void a_skip_in_a_ping_is_a_break_of_no_stated_length(void **state)
{
    (void)state;
    thock_signal sound = make_tone(1234.5, 1);
    for (size_t i = 0; i < sound.count; i++)
        sound.samples[i] *= expf(-(float)i / 9000);
    thock_signal played = copy_of(sound);
    spoil(&played, (fault){GLITCH_SKIP, 9000, 256, false});
    glitch_result result = compare_capture(played, sound, digital, NULL);
    assert_int_equal(result.log.count, 1);
    assert_int_equal(result.log.items[0].kind, GLITCH_FAULT);
    assert_int_equal(result.log.items[0].frames, 0);
    assert_near(result.log.items[0].span.first, SPOILT_LEAD_FRAMES + 9000, 16);
    glitch_result_free(&result);
    thock_signal_free(&sound);
}

static void only_an_altered_path_leaves_kinds_unsought(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, seconds, 9);
    glitch_result result =
        compare_capture(copy_of(sound), sound, (capture_path){.bass_boost = 0.6}, NULL);
    assert_int_equal(result.unsought,
                     1U << GLITCH_POP | 1U << GLITCH_CLIPPING | 1U << GLITCH_ZIPPER);
    assert_int_equal(glitch_gate(&result, &(thock_notices){0}), THOCK_OK);
    expect_none(result, "a tone control");
    result = compare_capture(copy_of(sound), sound, drifting, NULL);
    assert_int_equal(result.unsought, 0);
    expect_none(result, "noise and drift");
    thock_signal_free(&sound);
}

/* A string loses its treble, so a low-pass makes it like itself a few cycles later. */
static void strings_behind_a_low_pass_have_no_skips(void **state)
{
    (void)state;
    thock_signal sound = make_material(STRINGS, 20, 0), played = copy_of(sound);
    for (size_t i = 1; i < played.count; i++)
        played.samples[i] += 0.4F * (played.samples[i - 1] - played.samples[i]);
    expect_none(compare_capture(played, sound, (capture_path){0}, NULL), "strings");
    thock_signal_free(&sound);
}

static void a_click_in_other_sound_is_no_pop(void **state)
{
    (void)state;
    enum { FROM = 30000, FRAMES = 12000 };
    thock_signal sound = make_material(STRINGS, 1.5, 1), played = copy_of(sound),
                 other = make_material(STRINGS, 1.5, 2);
    thock_signal_add(played, thock_signal_view(other, span_from(FROM, FRAMES)), 0.8);
    played.samples[FROM + FRAMES / 2] += 1;
    thock_notices notices = {0};
    glitch_result result = compare_capture(played, sound, digital, &notices);
    assert_int_equal(glitch_gate(&result, &notices), THOCK_NOT_MEASURED);
    expect_none(result, "an effect over music");
    thock_signal_free(&sound);
    thock_signal_free(&other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_is_named_and_measured),
        cmocka_unit_test(clean_sound_raises_no_alarm),
        cmocka_unit_test(a_starved_engine_delays_the_rest),
        cmocka_unit_test(a_fault_in_the_reference_is_the_sources),
        cmocka_unit_test(a_zipper_that_runs_into_a_decay_keeps_its_interval),
        cmocka_unit_test(a_smooth_fade_is_no_zipper),
        cmocka_unit_test(a_slow_fade_in_is_checked_from_its_start),
        cmocka_unit_test(a_quick_fade_across_a_hit_is_no_clipping),
        cmocka_unit_test(music_that_a_voice_ducks_has_no_glitch),
        cmocka_unit_test(an_engine_that_starves_in_every_other_block_has_each_gap_named),
        cmocka_unit_test(a_buffer_that_sticks_is_one_stutter),
        cmocka_unit_test(a_dropout_in_a_faint_tail_is_found),
        cmocka_unit_test(soft_saturation_is_clipping),
        cmocka_unit_test(a_square_wave_that_loses_its_ripple_is_not_clipped),
        cmocka_unit_test(another_sound_on_top_is_unmatched_and_no_glitch),
        cmocka_unit_test(the_wrong_reference_is_refused),
        cmocka_unit_test(static_is_a_fault_and_what_follows_is_checked),
        cmocka_unit_test(steps_that_lie_far_apart_on_a_grid_are_no_zipper),
        cmocka_unit_test(a_tone_control_or_shots_over_a_loop_invent_nothing),
        cmocka_unit_test(beeps_behind_a_tone_control_have_no_breaks),
        cmocka_unit_test(a_zipper_is_found_behind_a_tone_control),
        cmocka_unit_test(a_faint_passage_that_rounds_to_zero_is_no_dropout),
        cmocka_unit_test(a_vibrato_that_fades_in_or_is_panned_has_no_glitch),
        cmocka_unit_test(a_skip_in_a_ping_is_a_break_of_no_stated_length),
        cmocka_unit_test(only_an_altered_path_leaves_kinds_unsought),
        cmocka_unit_test(strings_behind_a_low_pass_have_no_skips),
        cmocka_unit_test(a_click_in_other_sound_is_no_pop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

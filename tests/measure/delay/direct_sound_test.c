/* The first arrival, in rooms at 48 kHz. room_coverage_bench tries these in their thousands. */
#include "calib/support/array.h"
#include "measure/delay/deconvolve.h"
#include "measure/delay/onset.h"
#include "tests/support/notices.h"
#include "tests/support/room_trial.h"
#include "tests/support/test.h"

/* Takes over `sound` and `room`. */
static void require_direct_sound(thock_signal sound, test_room room, room_take take,
                                 double within_ms, thock_random *random)
{
    thock_signal heard = record_in_room(sound, &room, take, random);
    offline_outcome outcome = analyze_signals(sound, heard, ROOM_RATE);
    const delay_reading *reading = &outcome.analysis.reading;
    require(outcome.status == THOCK_OK, "%s", outcome.error.message);
    require(room_miss_ms(reading, &room, take) == 0 && reading->uncertainty_ms <= within_ms,
            "%.2f ± %.2f ms, for %g", reading->delay_ms, reading->uncertainty_ms, take.lead_ms);
    assert_int_equal(reading->arrival_count, 1);
    assert_true(delay_is_constant(&outcome.analysis.course));
    thock_signal_free(&heard);
    thock_signal_free(&room.response);
    thock_signal_free(&sound);
}

static void speech_at_400_ms_is_not_early(void **state)
{
    (void)state;
    thock_random random = {1};
    thock_signal speech = new_speech(&random);
    test_room room = new_direct_room(&random);
    require_direct_sound(speech, room, (room_take){400, 30, TREATED_NOT}, 2, &random);
}

static void a_sung_pitch_does_not_ring_ahead_of_its_arrival(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 2; seed++) {
        thock_random random = {seed};
        thock_signal singing = new_singing(&random);
        test_room room = new_direct_room(&random);
        room_take take = {200, 35, seed ? TREATED_BY_AUTOMATIC_GAIN : TREATED_NOT};
        require_direct_sound(singing, room, take, seed ? 60 : 2, &random);
    }
}

static void a_diffuse_room_is_timed_from_its_start(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 2; seed++) {
        thock_random random = {seed};
        test_room room = new_diffuse_room(&random);
        require_direct_sound(new_probe(1, ROOM_RATE, seed), room, (room_take){200, 30, TREATED_NOT},
                             6, &random);
    }
}

/* Takes over `sound` and `room`. A refusal is no miss. */
static bool is_missed(thock_signal sound, test_room room, room_take take, thock_random *random)
{
    thock_signal heard = record_in_room(sound, &room, take, random);
    offline_outcome outcome = analyze_signals(sound, heard, ROOM_RATE);
    bool missed =
        outcome.status == THOCK_OK && room_miss_ms(&outcome.analysis.reading, &room, take) > 0;
    thock_signal_free(&heard);
    thock_signal_free(&room.response);
    thock_signal_free(&sound);
    return missed;
}

typedef struct {
    double reverberation, decay_per_s;
    float direct; /* these two are shares of the echo */
    size_t echo_frame;
} hall_shape;

static test_room new_hall(hall_shape shape, thock_random *random)
{
    test_room hall = {thock_signal_new((thock_span){0, ROOM_RATE}), -0.25, 0.5};
    for (size_t i = 0; i < hall.response.count; i++)
        hall.response.samples[i] = (float)(shape.reverberation * thock_random_normal(random) *
                                           exp(-shape.decay_per_s * (double)i / ROOM_RATE));
    hall.response.samples[0] = shape.direct;
    hall.response.samples[shape.echo_frame] = 1;
    return hall;
}

static void an_arenas_far_wall_is_not_the_direct_sound(void **state)
{
    (void)state;
    thock_random random = {4};
    test_room arena = new_hall((hall_shape){0.06, 2, 0.45F, ROOM_RATE / 4}, &random);
    assert_false(
        is_missed(new_probe(2, ROOM_RATE, 4), arena, (room_take){400, 30, TREATED_NOT}, &random));
}

static const room_take NOISY_CALL = {200, 20, TREATED_BY_AUTOMATIC_GAIN};

static void a_sung_note_does_not_make_a_halls_echo_pass_for_a_cable(void **state)
{
    (void)state;
    static const uint64_t seeds[] = {122, 320};
    for (size_t i = 0; i < THOCK_COUNT(seeds); i++) {
        thock_random random = {seeds[i]};
        thock_signal singing = new_singing(&random);
        test_room hall = new_hall((hall_shape){0.03, 3, 0.7F, ROOM_RATE / 40}, &random);
        require(!is_missed(singing, hall, NOISY_CALL, &random), "seed %d", (int)seeds[i]);
    }
}

static void a_sung_note_whose_start_is_lost_in_a_hall_is_left_open(void **state)
{
    (void)state;
    thock_random random = {206};
    thock_signal singing = new_singing(&random);
    test_room hall = new_hall((hall_shape){0.03, 3, 0.7F, ROOM_RATE / 40}, &random);
    assert_false(is_missed(singing, hall, NOISY_CALL, &random));
}

static void a_sung_note_is_not_late_where_a_room_builds_up(void **state)
{
    (void)state;
    thock_random random = {12};
    thock_signal singing = new_singing(&random);
    test_room room = new_diffuse_room(&random);
    assert_false(is_missed(singing, room, NOISY_CALL, &random));
}

/* A new signal: a chord of plucked strings. */
static thock_signal new_ringing_chord(thock_random *random)
{
    enum { STRINGS = 3, PARTIALS = 20 };
    thock_signal chord = thock_signal_new((thock_span){0, ROOM_RATE});
    double root_hz = thock_random_between(random, 70, 110);
    for (int string = 0; string < STRINGS; string++) {
        double hz = root_hz * (1 + string / 2.0);
        for (int partial = 1; partial <= PARTIALS; partial++) {
            double step = 2 * THOCK_PI * hz * partial / ROOM_RATE;
            double level = thock_random_between(random, -0.1, 0.1) / partial;
            for (size_t i = 0; i < chord.count; i++)
                chord.samples[i] +=
                    (float)(level * cos(step * (double)i) * exp(-partial * (double)i / ROOM_RATE));
        }
    }
    return chord;
}

static void a_chords_pre_echo_does_not_make_it_late(void **state)
{
    (void)state;
    thock_random random = {152};
    thock_signal chord = new_ringing_chord(&random);
    test_room room = new_direct_room(&random);
    assert_false(is_missed(chord, room, (room_take){200, 35, TREATED_BY_AUTOMATIC_GAIN}, &random));
}

/* This room all but cancels the chord's attack, so the rest of it is sought alone. */
static void an_attack_that_is_left_out_is_neither_missing_nor_an_earlier_arrival(void **state)
{
    (void)state;
    thock_random random = {499};
    thock_signal chord = new_ringing_chord(&random);
    test_room room = new_diffuse_room(&random);
    room_take take = {200, 20, TREATED_NOT};
    thock_signal heard = record_in_room(chord, &room, take, &random);
    offline_outcome outcome = analyze_signals(chord, heard, ROOM_RATE);
    assert_int_equal(outcome.status, THOCK_OK);
    assert_near(room_miss_ms(&outcome.analysis.reading, &room, take), 0, 0);
    assert_false(noticed(&outcome.notices, "late_start"));
    thock_signal_free(&heard);
    thock_signal_free(&room.response);
    thock_signal_free(&chord);
}

static thock_signal new_tone(int64_t frames, double radians_per_frame, double decay_frames)
{
    thock_signal tone = thock_signal_new((thock_span){0, frames});
    for (size_t i = 0; i < tone.count; i++)
        tone.samples[i] =
            (float)(0.5 * sin(radians_per_frame * (double)i) * exp(-(double)i / decay_frames));
    return tone;
}

static void a_ping_is_not_timed_by_its_echoes(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        thock_random random = {seed};
        thock_signal ping = new_tone(1500, 0.31, 500);
        test_room room = seed % 2 ? new_diffuse_room(&random) : new_direct_room(&random);
        require(!is_missed(ping, room, (room_take){200, 30, TREATED_NOT}, &random), "seed %d",
                (int)seed);
    }
}

static void a_tone_that_builds_up_in_a_room_is_not_late(void **state)
{
    (void)state;
    for (uint64_t seed = 2; seed <= 32; seed += 10) {
        thock_random random = {seed};
        thock_signal tone = new_tone(ROOM_RATE, 0.0556, INFINITY);
        test_room room = new_diffuse_room(&random);
        require(!is_missed(tone, room, (room_take){400, 30, TREATED_NOT}, &random), "seed %d",
                (int)seed);
    }
}

static void a_thump_is_not_timed_by_a_halls_late_echoes(void **state)
{
    (void)state;
    static const uint64_t seeds[] = {4, 19, 22, 37};
    for (size_t i = 0; i < THOCK_COUNT(seeds); i++) {
        thock_random random = {seeds[i]};
        room_take take = {i % 2 ? 40 : 400, 30, TREATED_NOT};
        test_room hall = new_hall((hall_shape){0.05, 2, 1, 0}, &random);
        thock_signal thump = new_tone(ROOM_RATE / 4, 0.04, 4000);
        require(!is_missed(thump, hall, take, &random), "seed %d", (int)seeds[i]);
    }
}

static void a_beeps_faint_start_is_heard_through_noise(void **state)
{
    (void)state;
    static const uint64_t seeds[] = {43, 68, 84, 106};
    for (size_t i = 0; i < THOCK_COUNT(seeds); i++) {
        thock_random random = {seeds[i]};
        test_room room = seeds[i] % 2 ? new_direct_room(&random) : new_diffuse_room(&random);
        room_take take = {400, thock_random_between(&random, 5, 35),
                          (recording_treatment)(seeds[i] % 3)};
        thock_signal beep = new_tone(ROOM_RATE / 4, 0.04, INFINITY);
        require(!is_missed(beep, room, take, &random), "seed %d", (int)seeds[i]);
    }
}

static void a_blips_faint_lead_in_does_not_hide_an_earlier_start(void **state)
{
    (void)state;
    for (uint64_t seed = 5; seed <= 9; seed += 2) {
        thock_random random = {seed};
        test_room room = new_diffuse_room(&random);
        thock_signal blip = thock_signal_new((thock_span){0, 3000});
        for (size_t i = 0; i < blip.count; i++)
            blip.samples[i] = (float)(sin(0.04 * (double)i) *
                                      (0.02 + 0.5 * exp(-pow(((double)i - 1200) / 250, 2))));
        require(!is_missed(blip, room, (room_take){200, 30, TREATED_NOT}, &random), "seed %d",
                (int)seed);
    }
}

/* A new signal with no treble but the step at which it starts. */
static thock_signal new_cut_rumble(thock_random *random)
{
    const double pace = 0.1;
    thock_signal rumble = thock_signal_new((thock_span){0, ROOM_RATE / 2});
    double lows[4] = {0};
    for (int i = -ROOM_RATE / 2; i < ROOM_RATE / 2; i++) {
        double sample = 0.3 * thock_random_normal(random) / sqrt(pace);
        for (size_t pole = 0; pole < THOCK_COUNT(lows); pole++)
            sample = lows[pole] += pace * (sample - lows[pole]);
        if (i >= 0)
            rumble.samples[i] = (float)(sample * fmin(1, 4 - 8.0 * i / ROOM_RATE));
    }
    return rumble;
}

static void the_start_of_the_recording_is_no_arrival(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed < 10; seed += 8) {
        thock_random random = {seed};
        thock_signal sound = new_cut_rumble(&random);
        test_room room = new_diffuse_room(&random);
        require_direct_sound(sound, room, (room_take){23, 35, TREATED_NOT}, 6, &random);
    }
}

static void nothing_comes_before_its_cause(void **state)
{
    (void)state;
    enum { LAG = 20000 };
    thock_random random = {3};
    thock_signal singing = new_singing(&random);
    thock_signal heard =
        thock_signal_copy(thock_signal_shifted(singing, LAG), (thock_span){0, 2 * ROOM_RATE});
    for (size_t i = 0; i < heard.count; i++)
        heard.samples[i] += (float)(3e-3 * thock_random_normal(&random));
    delay_deconvolution result;
    assert_true(delay_deconvolve(&(delay_pair){singing, heard, ROOM_RATE}, LAG, &result));
    double noise = delay_level_in(&result.path, (thock_span){LAG - 14400, LAG - 7200});
    assert_near(delay_level_in(&result.path, (thock_span){LAG - 2400, LAG - 48}), 0, 1.3 * noise);
    assert_true(delay_level_in(&result.path, (thock_span){LAG, LAG + 48}) > 4 * noise);
    delay_deconvolution_free(&result);
    thock_signal_free(&heard);
    thock_signal_free(&singing);
}

/* An envelope at 1 kHz, so that a lag is a ms. Its strongest peak is 1, at lag 0. */
static void the_first_arrival_is_sure_or_left_open(void **state)
{
    (void)state;
    enum { PEAKS = 2, BEFORE = 400, FRAMES = 500 };
    static const struct {
        const char *name;
        double floor, likeness;
        struct {
            int lag;
            float level;
        } peaks[PEAKS];
        int64_t direct, earliest, hidden;
    } cases[] = {
        {"alone", 0.001, 0, {{0, 1}, {0, 1}}, 0, 0, 0},
        {"18 dB down", 0.001, 0, {{-30, 0.125F}, {0, 1}}, -30, -30, -30},
        {"22 dB down", 0.001, 0, {{-30, 0.08F}, {0, 1}}, 0, 0, 0},
        {"no sharp start", 0.001, 0, {{-30, 0.08F}, {-20, 0.25F}}, 0, -20, -20},
        {"within 6 dB", 0.001, 0, {{-30, 0.2F}, {-20, 0.55F}}, -30, -30, -30},
        {"a hall", 0.001, 0, {{-80, 0.15F}, {-40, 0.35F}}, -80, -80, -80},
        {"another path", 0.001, 0, {{-80, 0.15F}, {-40, 0.15F}}, 0, 0, 0},
        {"a note's copy", 0.001, 0.9, {{-16, 0.2F}, {-8, 0.6F}}, 0, -16, -16},
        {"in the noise", 0.05, 0, {{-30, 0.2F}, {0, 1}}, 0, 0, -30},
        {"deep in it", 0.15, 0, {{0, 1}, {0, 1}}, 0, 0, -150},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        float levels[FRAMES];
        for (size_t i = 0; i < FRAMES; i++)
            levels[i] = (float)cases[row].floor;
        levels[BEFORE] = 1;
        for (size_t i = 0; i < PEAKS; i++)
            levels[BEFORE + cases[row].peaks[i].lag] = cases[row].peaks[i].level;
        delay_response response = {.envelope = {levels, -BEFORE, FRAMES}, .sample_rate = 1000};
        delay_onset onset = delay_find_onset(&response, 0, cases[row].likeness, DELAY_NO_EDGE);
        require(onset.direct == cases[row].direct && onset.earliest == cases[row].earliest &&
                    onset.hidden == cases[row].hidden,
                "%s: %d, %d, %d", cases[row].name, (int)onset.direct, (int)onset.earliest,
                (int)onset.hidden);
    }
}

static void a_click_where_the_recording_starts_is_only_a_candidate(void **state)
{
    (void)state;
    float levels[100] = {[20] = 0.8F, [50] = 1};
    delay_response response = {.envelope = {levels, -50, 100}, .sample_rate = 1000};
    assert_int_equal(delay_find_onset(&response, 0, 0, DELAY_NO_EDGE).direct, -30);
    delay_onset onset = delay_find_onset(&response, 0, 0, -30);
    assert_true(onset.direct == 0 && onset.earliest == -30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speech_at_400_ms_is_not_early),
        cmocka_unit_test(a_sung_pitch_does_not_ring_ahead_of_its_arrival),
        cmocka_unit_test(a_diffuse_room_is_timed_from_its_start),
        cmocka_unit_test(an_arenas_far_wall_is_not_the_direct_sound),
        cmocka_unit_test(a_sung_note_does_not_make_a_halls_echo_pass_for_a_cable),
        cmocka_unit_test(a_sung_note_whose_start_is_lost_in_a_hall_is_left_open),
        cmocka_unit_test(a_sung_note_is_not_late_where_a_room_builds_up),
        cmocka_unit_test(a_chords_pre_echo_does_not_make_it_late),
        cmocka_unit_test(an_attack_that_is_left_out_is_neither_missing_nor_an_earlier_arrival),
        cmocka_unit_test(a_tone_that_builds_up_in_a_room_is_not_late),
        cmocka_unit_test(a_ping_is_not_timed_by_its_echoes),
        cmocka_unit_test(a_thump_is_not_timed_by_a_halls_late_echoes),
        cmocka_unit_test(a_beeps_faint_start_is_heard_through_noise),
        cmocka_unit_test(a_blips_faint_lead_in_does_not_hide_an_earlier_start),
        cmocka_unit_test(the_start_of_the_recording_is_no_arrival),
        cmocka_unit_test(nothing_comes_before_its_cause),
        cmocka_unit_test(the_first_arrival_is_sure_or_left_open),
        cmocka_unit_test(a_click_where_the_recording_starts_is_only_a_candidate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

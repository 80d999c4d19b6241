/* The first arrival, in rooms at 48 kHz. room_coverage_bench tries these in their thousands. */
#include "calib/support/array.h"
#include "measure/delay/onset.h"
#include "tests/support/room_trial.h"
#include "tests/support/test.h"

typedef struct {
    double reverberation, decay_per_s;
    float direct; /* a share of the echo */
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

static test_room new_arena(thock_random *random)
{
    return new_hall((hall_shape){0.06, 2, 0.45F, ROOM_RATE / 4}, random);
}

static test_room new_echoing_hall(thock_random *random)
{
    return new_hall((hall_shape){0.03, 3, 0.7F, ROOM_RATE / 40}, random);
}

static test_room new_live_hall(thock_random *random)
{
    return new_hall((hall_shape){0.05, 2, 1, 0}, random);
}

static thock_signal new_hiss(thock_random *random)
{
    return new_probe(1.5, ROOM_RATE, thock_random_bits(random));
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

static thock_signal new_tone(int64_t frames, double radians_per_frame, double decay_frames)
{
    thock_signal tone = thock_signal_new((thock_span){0, frames});
    for (size_t i = 0; i < tone.count; i++)
        tone.samples[i] =
            (float)(0.5 * sin(radians_per_frame * (double)i) * exp(-(double)i / decay_frames));
    return tone;
}

static thock_signal new_ping(thock_random *random)
{
    return new_tone(1500, thock_random_between(random, 1, 1.1) * 0.31, 500);
}

static thock_signal new_held_note(thock_random *random)
{
    return new_tone(ROOM_RATE, thock_random_between(random, 1, 1.1) * 0.0556, INFINITY);
}

static thock_signal new_thump(thock_random *random)
{
    return new_tone(ROOM_RATE / 4, thock_random_between(random, 1, 1.1) * 0.04, 4000);
}

static thock_signal new_beep(thock_random *random)
{
    return new_tone(ROOM_RATE / 4, thock_random_between(random, 1, 1.1) * 0.04, INFINITY);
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

/* A new signal: a phrase that is spoken twice, under a treble hiss that never repeats. */
static thock_signal new_refrain(thock_random *random)
{
    thock_signal voice = new_speech(random), refrain = new_probe(2.7, ROOM_RATE, 1);
    for (int pass = 0; pass < 4; pass++)
        for (size_t i = refrain.count; i-- > 1;)
            refrain.samples[i] = (refrain.samples[i] - refrain.samples[i - 1]) / 2;
    thock_signal_add(refrain, voice, 1);
    thock_signal_add(refrain, thock_signal_shifted(voice, (int64_t)voice.count), 1);
    thock_signal_free(&voice);
    return refrain;
}

#define REFUSED 0

static void each_sound_in_each_room_has_its_stated_outcome(void **state)
{
    (void)state;
    const room_take quiet = {400, 30, TREATED_NOT}, call = {200, 20, TREATED_BY_AUTOMATIC_GAIN};
    const struct {
        const char *name;
        thock_signal (*sound)(thock_random *);
        test_room (*room)(thock_random *);
        room_take take;
        uint64_t seed;
        double widest_ms;
    } rows[] = {
        {"the probe in a diffuse room", new_hiss, new_diffuse_room, quiet, 0, 6},
        {"the probe on a call", new_hiss, new_direct_room, call, 1, 1},
        {"the probe before an arena's far wall", new_hiss, new_arena, quiet, 4, 260},
        {"speech in a room", new_speech, new_direct_room, quiet, 1, 2},
        {"singing in a room", new_singing, new_direct_room, {200, 35, TREATED_NOT}, 0, 2},
        {"singing under automatic gain",
         new_singing,
         new_direct_room,
         {200, 35, TREATED_BY_AUTOMATIC_GAIN},
         1,
         60},
        {"singing whose echo is as sharp as a cable", new_singing, new_echoing_hall, call, 122,
         170},
        {"singing whose start is lost in a hall", new_singing, new_echoing_hall, call, 206, 170},
        {"singing that does not fade", new_singing, new_direct_room, call, 12, 70},
        {"a refrain that is no second path", new_refrain, new_direct_room, call, 1, 1},
        {"singing where a room builds up", new_singing, new_diffuse_room, call, 12, 170},
        {"a chord that rings on unchanged",
         new_ringing_chord,
         new_direct_room,
         {200, 35, TREATED_BY_AUTOMATIC_GAIN},
         152,
         REFUSED},
        {"a chord whose attack a room cancels",
         new_ringing_chord,
         new_diffuse_room,
         {200, 20, TREATED_NOT},
         499,
         REFUSED},
        {"a ping in a room", new_ping, new_direct_room, quiet, 0, REFUSED},
        {"a ping in a diffuse room", new_ping, new_diffuse_room, quiet, 1, REFUSED},
        {"a held note", new_held_note, new_diffuse_room, quiet, 2, REFUSED},
        {"a thump in a live hall", new_thump, new_live_hall, quiet, 4, REFUSED},
        {"a beep in a room", new_beep, new_direct_room, quiet, 43, 35},
        {"a beep in a diffuse room", new_beep, new_diffuse_room, call, 68, REFUSED},
        {"a rumble just after the recording starts",
         new_cut_rumble,
         new_diffuse_room,
         {23, 35, TREATED_NOT},
         1,
         6},
    };
    size_t failures = 0;
    for (size_t row = 0; row < THOCK_COUNT(rows); row++) {
        thock_random random = {rows[row].seed};
        thock_signal sound = rows[row].sound(&random);
        test_room room = rows[row].room(&random);
        thock_signal heard = record_in_room(sound, &room, rows[row].take, &random);
        offline_outcome outcome = analyze_signals(sound, heard, ROOM_RATE);
        const delay_reading *reading = &outcome.analysis.reading;
        bool holds = outcome.status != THOCK_OK
                         ? rows[row].widest_ms == REFUSED
                         : reading->uncertainty_ms <= rows[row].widest_ms &&
                               room_miss_ms(reading, &room, rows[row].take) == 0 &&
                               delay_is_constant(&outcome.analysis.course) &&
                               !is_falsely_warned(&outcome);
        if (!holds)
            print_error("%s: %.2f ± %.2f ms for %g. %s\n", rows[row].name, reading->delay_ms,
                        reading->uncertainty_ms, rows[row].take.lead_ms, outcome.error.message);
        failures += !holds;
        thock_signal_free(&heard);
        thock_signal_free(&room.response);
        thock_signal_free(&sound);
    }
    assert_int_equal(failures, 0);
}

/* The opening is too faint to rule the later delay out, so the later part's ± would be wrong. */
static void a_step_behind_a_faint_opening_does_not_give_the_start(void **state)
{
    (void)state;
    const room_take take = {200, 3, TREATED_BY_AUTOMATIC_GAIN};
    thock_random random = {14};
    thock_signal sound = new_hiss(&random),
                 played = thock_signal_copy(sound, thock_signal_span(sound));
    test_room room = new_diffuse_room(&random);
    thock_signal_fill(thock_signal_view(played, (thock_span){21000, (int64_t)sound.count}),
                      thock_signal_shifted(sound, 30 * ROOM_RATE / 1000));
    thock_signal_replace(&played, record_in_room(played, &room, take, &random));
    offline_outcome outcome = analyze_signals(sound, played, ROOM_RATE);
    assert_int_equal(outcome.status, THOCK_OK);
    assert_near(room_miss_ms(&outcome.analysis.reading, &room, take), 0, 0);
    thock_signal_free(&room.response);
    thock_signal_free(&played);
    thock_signal_free(&sound);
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
    assert_true(delay_deconvolve(&(delay_pair){singing, heard, ROOM_RATE}, LAG,
                                 thock_span_around(LAG, 0), &result));
    double noise = delay_level_in(&result.path, (thock_span){LAG - 14400, LAG - 7200});
    assert_near(delay_level_in(&result.path, (thock_span){LAG - 2400, LAG - 48}), 0, 1.3 * noise);
    assert_true(delay_level_in(&result.path, (thock_span){LAG, LAG + 48}) > 4 * noise);
    delay_response_free(&result.wide);
    delay_response_free(&result.lone);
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
        double floor, periodicity;
        struct {
            int lag;
            float level;
        } peaks[PEAKS];
        int64_t direct, earliest, masked;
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
        delay_onset onset = delay_find_onset(&response, 0, cases[row].periodicity, DELAY_NO_EDGE);
        require(onset.direct == cases[row].direct && onset.earliest == cases[row].earliest &&
                    onset.masked == cases[row].masked,
                "%s: %d, %d, %d", cases[row].name, (int)onset.direct, (int)onset.earliest,
                (int)onset.masked);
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
        cmocka_unit_test(each_sound_in_each_room_has_its_stated_outcome),
        cmocka_unit_test(a_step_behind_a_faint_opening_does_not_give_the_start),
        cmocka_unit_test(nothing_comes_before_its_cause),
        cmocka_unit_test(the_first_arrival_is_sure_or_left_open),
        cmocka_unit_test(a_click_where_the_recording_starts_is_only_a_candidate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

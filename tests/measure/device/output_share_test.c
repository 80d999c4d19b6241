#include "calib/support/array.h"
#include "calib/support/random.h"
#include "measure/device/output_share.h"
#include "tests/support/test.h"

static audio_stream_info claiming(double output_ms, double input_ms, double queue_ms)
{
    return (audio_stream_info){.sample_rate = 48000,
                               .buffer_frames = 96,
                               .reported_output_ms = output_ms,
                               .reported_input_ms = input_ms,
                               .queue_ms = queue_ms};
}

static void the_estimate_rests_only_on_claims_that_can_be_true(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double output_ms, input_ms, queue_ms, estimate_ms, min_ms;
    } cases[] = {{"both claims fit", 10, 4, 8, 18, 6},
                 {"no claim", NAN, 4, 0, 15, 0},
                 {"the input gives its capacity", 20, 20, 12, 25, 10},
                 {"the output claims too much", 50, 4, 50, 15, 0}};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        audio_stream_info stream =
            claiming(cases[row].output_ms, cases[row].input_ms, cases[row].queue_ms);
        audio_drop_impossible_reports(&stream, 30, NULL);
        audio_output_share share = audio_estimate_output_ms(&stream, 30, 0.5);
        require(share.estimate == cases[row].estimate_ms && share.min == cases[row].min_ms &&
                    share.max == 30.5,
                "%s: %g, from %g to %g", cases[row].name, share.estimate, share.min, share.max);
    }
}

static void the_bounds_hold_whatever_the_driver_claims(void **state)
{
    (void)state;
    thock_random random = {3};
    for (int trial = 0; trial < 2000; trial++) {
        double queue_ms = thock_random_between(&random, 0, 100);
        double output_ms = queue_ms + thock_random_between(&random, 0, 200);
        double round_trip_ms = output_ms + thock_random_between(&random, 0, 30);
        audio_stream_info stream = claiming(queue_ms + thock_random_between(&random, 0, 300),
                                            thock_random_between(&random, 0, 100), queue_ms);
        audio_drop_impossible_reports(&stream, round_trip_ms, NULL);
        audio_output_share share = audio_estimate_output_ms(&stream, round_trip_ms, 0);
        require(share.min <= output_ms && output_ms <= share.max && share.min <= share.estimate &&
                    share.estimate <= share.max,
                "trial %d: %g is not in %g to %g", trial, output_ms, share.min, share.max);
    }
}

/* Seen on PipeWire with blocks of 200 frames in a server's 256. */
static void uneven_callbacks_widen_the_upper_bound(void **state)
{
    (void)state;
    audio_stream_info stream = claiming(28.2, 4, 25);
    stream.unevenness_ms = 1.4;
    assert_true(audio_estimate_output_ms(&stream, 52.35, 0.7).max >= 54.13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_rests_only_on_claims_that_can_be_true),
        cmocka_unit_test(uneven_callbacks_widen_the_upper_bound),
        cmocka_unit_test(the_bounds_hold_whatever_the_driver_claims)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

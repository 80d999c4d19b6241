#include "calib/support/array.h"
#include "calib/support/random.h"
#include "calib/support/units.h"
#include "measure/device/timing.h"
#include "tests/support/test.h"

enum { RATE = 48000 };

typedef struct {
    const char *name;
    int cycle_frames, buffer_frames, block_frames; /* the server takes the first each cycle */
    double stall_s;                                /* after the first cycle */
    int flag_every;                                /* cycles; 0: never */
    stream_state truth;
    double by_s;
} server;

/* When it first leaves STREAM_UNSETTLED, and for what. */
static stream_state first_verdict(const server *setup, double *at_s)
{
    steadiness watch = {0};
    thock_random random = {5};
    audio_block block = {.frames = (size_t)setup->block_frames};
    for (int cycle = 0, room = 0; cycle < 2000; cycle++) {
        *at_s = (double)cycle * setup->cycle_frames / RATE + (cycle > 0) * setup->stall_s;
        block.began_ns = ns_from_s(100 + *at_s + thock_random_between(&random, 0, 0.002));
        block.xrun = setup->flag_every && cycle % setup->flag_every == 0;
        room = (int)fmin(room + setup->cycle_frames, setup->buffer_frames);
        for (; room >= setup->block_frames; room -= setup->block_frames) {
            stream_state state = steadiness_add(&watch, &block, RATE, false);
            if (state != STREAM_UNSETTLED)
                return state;
            block.first_frame += setup->block_frames;
        }
    }
    return STREAM_UNSETTLED;
}

static void a_stream_settles_only_if_its_frames_count_time(void **state)
{
    (void)state;
    static const server cases[] = {
        {"short cycles", 256, 2160, 432, 0, 0, STREAM_STEADY, 0.45},
        {"bursts that the buffer holds", 2048, 4320, 864, 0, 0, STREAM_STEADY, 0.55},
        {"a stall at the start", 256, 2160, 432, 1.5, 0, STREAM_STEADY, 2},
        {"half of each cycle is lost, unflagged", 1024, 512, 128, 0, 0, STREAM_RUNNING_DRY, 0.8},
        {"an eighth is lost, unflagged", 1024, 896, 128, 0, 0, STREAM_RUNNING_DRY, 0.8},
        {"flags that go on", 256, 2160, 256, 0, 10, STREAM_RUNNING_DRY, 0.6},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        double at_s;
        stream_state found = first_verdict(&cases[row], &at_s);
        require(found == cases[row].truth && at_s <= cases[row].by_s &&
                    at_s >= cases[row].stall_s + 0.2,
                "%s: state %d after %.2f s", cases[row].name, found, at_s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_settles_only_if_its_frames_count_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

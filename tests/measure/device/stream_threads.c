#include "calib/os/clock.h"
#include "measure/device/live.h"
#include "tests/support/test.h"

#include <stdatomic.h>

enum { TAKE_FRAMES = 9600, PULSE_FRAME = 1000 };

/* Four blocks of 256 frames, and 4 ms. */
enum { VIRTUAL_ROUND_TRIP_FRAMES = 1216 };

static void render_slowly(void *user, const audio_block *block, float *output)
{
    int64_t place = PULSE_FRAME - block->first_frame;
    if (place >= 0 && place < (int64_t)block->frames)
        output[place] = 0.5F;
    else if (block->first_frame > PULSE_FRAME + VIRTUAL_ROUND_TRIP_FRAMES)
        thock_os_sleep_ms(2);
    *(_Atomic int64_t *)user = block->first_frame + (int64_t)block->frames;
}

/* A reader that pairs the input with what `render` kept would otherwise slip by a block. */
static void frames_count_only_once_rendered_and_the_input_shares_their_count(void **state)
{
    (void)state;
    _Atomic int64_t rendered = 0;
    live_config config = {.route = {.output = AUDIO_VIRTUAL_DEVICE},
                          .input = AUDIO_NEEDS_INPUT,
                          .render = render_slowly,
                          .user = (void *)&rendered};
    live_run *stream;
    assert_int_equal(live_open(&config, &stream, NULL, NULL), THOCK_OK);
    assert_int_equal(live_wait_until_settled(stream, NULL), THOCK_OK);
    assert_int_equal(live_begin(stream, NULL), THOCK_OK);

    static float heard[TAKE_FRAMES];
    bool counted_early = false;
    for (size_t frames = 0; frames < TAKE_FRAMES; thock_os_sleep_ms(0.3)) {
        int64_t counted = live_progress(stream).frames;
        counted_early |= counted > rendered;
        frames += live_read(stream, heard + frames, TAKE_FRAMES - frames);
    }
    assert_true(live_info(stream).simulated);
    live_close(stream);
    assert_false(counted_early);
    assert_near(heard[PULSE_FRAME + VIRTUAL_ROUND_TRIP_FRAMES], 0.25, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_count_only_once_rendered_and_the_input_shares_their_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

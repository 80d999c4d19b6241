#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "tests/support/test.h"

#include <stdatomic.h>
#include <thock/mixer.h>

enum { VOICES = 20000, IN_FLIGHT = 24, BLOCK = 16 };

typedef struct {
    thock_mixer *mixer;
    atomic_bool stopping;
    int64_t block_count;
    double sum;
} audio_thread;

static void render_until_stopped(void *user)
{
    audio_thread *audio = user;
    for (float block[BLOCK]; !audio->stopping; thock_os_sleep_ms(0.01)) {
        thock_mixer_render(audio->mixer, block, BLOCK, audio->block_count++);
        for (size_t i = 0; i < BLOCK; i++)
            audio->sum += block[i];
    }
}

static void every_voice_sounds_once_and_has_one_receipt(void **state)
{
    (void)state;
    static const float one = 1;
    static bool seen[VOICES + 1];
    audio_thread audio = {0};
    assert_int_equal(thock_mixer_create(&(thock_mixer_config){0}, &audio.mixer), THOCK_OK);
    thock_thread *thread = thock_os_start_thread(render_until_stopped, &audio);

    size_t repeats = 0;
    for (size_t played = 0, receipts = 0; receipts < VOICES; thock_os_sleep_ms(0.01)) {
        for (; played < VOICES && played - receipts < IN_FLIGHT; played++)
            thock_mixer_play_at(audio.mixer, &(thock_sound){.samples = &one, .frames = 1},
                                THOCK_NEXT_BLOCK, 1, NULL);
        for (thock_receipt receipt; thock_mixer_take_receipt(audio.mixer, &receipt); receipts++) {
            repeats += seen[receipt.voice];
            seen[receipt.voice] = true;
        }
    }
    audio.stopping = true;
    thock_os_join_thread(thread);
    assert_int_equal(repeats, 0);
    assert_near(audio.sum, VOICES, 0);
    thock_mixer_destroy(audio.mixer);
}

/* A sanitizer reports any read of samples that were freed too soon. */
static void samples_may_be_freed_once_their_voice_has_ended(void **state)
{
    (void)state;
    enum { SOUNDS = 400, FRAMES = 20 * BLOCK };
    audio_thread audio = {0};
    assert_int_equal(thock_mixer_create(NULL, &audio.mixer), THOCK_OK);
    thock_thread *thread = thock_os_start_thread(render_until_stopped, &audio);

    size_t torn_positions = 0;
    for (size_t sound = 0; sound < SOUNDS; sound++) {
        float *samples = calloc(FRAMES, sizeof *samples);
        uint64_t voice = 0;
        thock_mixer_play_at(audio.mixer, &(thock_sound){.samples = samples, .frames = FRAMES},
                            THOCK_NEXT_BLOCK, 1, &voice);
        for (size_t look = 0; !thock_mixer_has_ended(audio.mixer, voice); look++) {
            if (look == sound % 8)
                thock_mixer_stop(audio.mixer, voice);
            thock_mixer_position position = thock_mixer_get_position(audio.mixer);
            torn_positions += position.frame != position.block_ns * BLOCK;
            thock_os_sleep_ms(0.01);
        }
        for (size_t i = 0; i < FRAMES; i++)
            ((volatile float *)samples)[i] = 1;
        free(samples);
    }
    audio.stopping = true;
    thock_os_join_thread(thread);
    assert_int_equal(torn_positions, 0);
    assert_near(audio.sum, 0, 0);
    thock_mixer_destroy(audio.mixer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_voice_sounds_once_and_has_one_receipt),
        cmocka_unit_test(samples_may_be_freed_once_their_voice_has_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

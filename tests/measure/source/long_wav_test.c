/* A WAV header counts bytes in 32 bits. The file here is a hole but for its ends, so it takes no
 * room on the disk. */
#include "measure/source/sound_file.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <unistd.h>

static void a_wav_past_4_gib_is_read_to_its_end(void **state)
{
    (void)state;
    enum { HEADER_BYTES = 44, FRAMES = 100 };
    static const char list_chunk[] = "LIST\4\0\0\0INFO";
    const int64_t frames = (INT64_C(1) << 31) + FRAMES, end = HEADER_BYTES + 2 * frames;
    const char *path = scratch_path("long.wav");
    assert_int_equal(sound_write(path, (float[FRAMES]){0}, FRAMES, 1, 48000, NULL), THOCK_OK);
    int descriptor = open(path, O_WRONLY);
    assert_int_equal(pwrite(descriptor, "\0\x40", 2, end - 2), 2);

    for (size_t tail_bytes = 0; tail_bytes < sizeof list_chunk;
         tail_bytes += sizeof list_chunk - 1) {
        assert_int_equal(pwrite(descriptor, list_chunk, tail_bytes, end), tail_bytes);
        sound_file *file;
        sound_format format;
        assert_int_equal(sound_open(path, &file, &format, NULL), THOCK_OK);
        assert_int_equal(format.frames, frames);
        float last;
        sound_read_channel(file, 0, (thock_signal){&last, frames - 1, 1});
        assert_near(last, 0.5, 0);
        sound_close(file);
    }
    assert_int_equal(close(descriptor), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_wav_past_4_gib_is_read_to_its_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A file is read to its true end, and a whole one is never called cut short. */
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "measure/delay/probe.h"
#include "tests/support/notices.h"
#include "tests/support/scratch.h"
#include "tests/support/sound_files.h"
#include "tests/support/test.h"

#include <sndfile.h>

enum { RATE = 16000, FRAMES = 3 * RATE, WAV_HEADER_BYTES = 44, WAV_BYTES = 2 * FRAMES };
enum { SILENT_FRAMES = RATE / 4, LEAD_OF_LAME = 1105 };

/* It starts and ends in silence, so that its frames differ in size under a variable bit rate. */
static const float *sound(void)
{
    static float samples[FRAMES];
    probe_generator probe;
    probe_start(&probe, RATE, 7);
    if (samples[SILENT_FRAMES] == 0)
        for (size_t i = SILENT_FRAMES; i < FRAMES - SILENT_FRAMES; i++)
            samples[i] = 0.5F * probe_next(&probe);
    return samples;
}

static const char *saved(const char *name)
{
    const char *path = scratch_path(name);
    assert_int_equal(sound_write(path, sound(), FRAMES, 1, RATE, NULL), THOCK_OK);
    return path;
}

static const char *saved_as(int format, int rate)
{
    const char *path = scratch_path("encoded");
    SNDFILE *file =
        sf_open(path, SFM_WRITE, &(SF_INFO){.samplerate = rate, .channels = 1, .format = format});
    assert_int_equal(sf_writef_float(file, sound(), FRAMES), FRAMES);
    assert_int_equal(sf_close(file), 0);
    return path;
}

/* Of the error in the copy that starts at `frame`, against the sound's own. */
static double error_share(whole_sound copy, size_t frame)
{
    double error = 0, energy = 0;
    const float *truth = sound();
    assert_true(copy.format.frames >= (int64_t)(frame + FRAMES));
    for (size_t i = 0; i < FRAMES; i++) {
        error += pow(copy.samples[frame + i] - truth[i], 2);
        energy += pow(truth[i], 2);
    }
    return error / energy;
}

static void assert_only_warning(const whole_sound *read, const char *code, const char *name)
{
    require(read->notices.count == (code != NULL) && (!code || noticed(&read->notices, code)),
            "%s: %zu warnings: %s", name, read->notices.count, notice_said(&read->notices, 0));
}

static void put_size(void *to, uint64_t size)
{
    for (size_t i = 0; i < 4; i++)
        ((unsigned char *)to)[i] = (unsigned char)(size >> 8 * i);
}

static void a_wav_is_read_to_its_end_whatever_its_header_says(void **state)
{
    (void)state;
    static const char zeros[100], id3v1[128] = "TAGtitle";
    static const char unfinished[] = "unfinished_header";
    static const struct {
        const char *name;
        uint32_t riff_size, data_size;
        file_piece tail;
        const char *warning;
    } cases[] = {
        {"whole", 36 + WAV_BYTES, WAV_BYTES, {"", 0}, NULL},
        {"never finished", 36, 0, {"", 0}, unfinished},
        {"all zero", 0, 0, {"", 0}, unfinished},
        {"stale", 36 + 2 * RATE, 2 * RATE, {"", 0}, unfinished},
        {"only its data size is stale", 36 + WAV_BYTES, 2 * RATE, {"", 0}, unfinished},
        {"piped by ffmpeg", 0xffffffff, 0xffffffff, {"", 0}, unfinished},
        {"piped by sox", 0x7ffff024, 0x7ffff000, {"", 0}, unfinished},
        {"piped by arecord", 0x80000024, 0x80000000, {"", 0}, unfinished},
        {"cut", 36 + 2 * WAV_BYTES, 2 * WAV_BYTES, {"", 0}, "truncated"},
        {"with a list", 48 + WAV_BYTES, WAV_BYTES, {"LIST\4\0\0\0INFO", 12}, NULL},
        {"with an odd, uncounted chunk",
         36 + WAV_BYTES,
         WAV_BYTES,
         {"note\5\0\0\0hello", 13},
         NULL},
        {"cut in its list", 144 + WAV_BYTES, WAV_BYTES, {"LIST\x64\0\0\0INFO", 12}, NULL},
        {"tagged", 36 + WAV_BYTES, WAV_BYTES, {id3v1, sizeof id3v1}, NULL},
        {"padded", 36 + WAV_BYTES, WAV_BYTES, {zeros, sizeof zeros}, NULL},
    };
    file_piece wav = piece_of_file(saved("whole.wav"));
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        put_size((char *)wav.content + 4, cases[i].riff_size);
        put_size((char *)wav.content + WAV_HEADER_BYTES - 4, cases[i].data_size);
        whole_sound read = read_whole_sound(scratch_join("case.wav", wav, cases[i].tail));
        require(read.format.frames == FRAMES && error_share(read, 0) < 1e-8, "%s: %lld frames",
                cases[i].name, (long long)read.format.frames);
        assert_only_warning(&read, cases[i].warning, cases[i].name);
    }
}

/* The samples go on after a header that was written for their first copy alone. */
static void every_plain_encoding_survives_a_stale_header(void **state)
{
    (void)state;
    static const struct {
        int format;
        size_t sample_bytes;
    } cases[] = {{SF_FORMAT_WAV | SF_FORMAT_PCM_U8, 1},
                 {SF_FORMAT_WAV | SF_FORMAT_ULAW, 1},
                 {SF_FORMAT_WAVEX | SF_FORMAT_PCM_24, 3},
                 {SF_FORMAT_WAV | SF_FORMAT_FLOAT | SF_ENDIAN_BIG, 4},
                 {SF_FORMAT_RF64 | SF_FORMAT_PCM_16, 2},
                 {SF_FORMAT_AIFF | SF_FORMAT_PCM_24, 3},
                 {SF_FORMAT_AIFF | SF_FORMAT_PCM_16 | SF_ENDIAN_LITTLE, 2}};
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        const char *path = saved_as(cases[i].format, RATE);
        assert_int_equal(read_whole_sound(path).notices.count, 0);
        file_piece whole = piece_of_file(path);
        size_t size = FRAMES * cases[i].sample_bytes;
        file_piece samples = {(const char *)whole.content + whole.size - size, size};
        whole_sound read = read_whole_sound(scratch_join("stale", whole, samples));
        require(read.format.frames == FRAMES + FRAMES && error_share(read, FRAMES) < 1e-3,
                "format %x", (unsigned)cases[i].format);
        assert_only_warning(&read, "unfinished_header", path);
    }
    file_piece blocks = piece_of_file(saved_as(SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM, RATE));
    assert_contains(refusal_of_sound(scratch_join("stale", blocks, blocks)), "true length");
}

/* Its first frame holds the tag and no sound. */
static file_piece without_tag(file_piece mp3)
{
    const unsigned char *bytes = mp3.content;
    size_t at = 4;
    while (bytes[at] != bytes[0] || bytes[at + 1] != bytes[1])
        at++;
    return (file_piece){bytes + at, mp3.size - at};
}

static void an_mp3_with_no_tag_is_read_to_its_end_with_a_warning(void **state)
{
    (void)state;
    const char *path = saved("tagged.mp3");
    whole_sound read = read_whole_sound(path);
    assert_int_equal(read.format.frames, FRAMES);
    assert_near(error_share(read, 0), 0, 0.1);
    assert_only_warning(&read, NULL, "tagged");

    file_piece mp3 = piece_of_file(path), bare = without_tag(mp3);
    read = read_whole_sound(scratch_write("bare", bare.content, bare.size));
    assert_near(error_share(read, LEAD_OF_LAME), 0, 0.1);
    assert_only_warning(&read, "codec_delay", "untagged");

    read = read_whole_sound(scratch_join("joined.mp3", mp3, mp3));
    assert_in_range(read.format.frames, 2 * FRAMES, 2 * FRAMES + RATE / 4);
    assert_near(error_share(read, 0), 0, 0.1);
    assert_false(noticed(&read.notices, "truncated"));
}

static void an_mp3_inside_a_wav_is_whole_and_has_its_codecs_delay(void **state)
{
    (void)state;
    file_piece bare = without_tag(piece_of_file(saved("inner.mp3")));
    unsigned char header[WAV_HEADER_BYTES];
    memcpy(header, piece_of_file(saved("outer.wav")).content, sizeof header);
    header[20] = 0x55;
    for (size_t i = 0; i < 4; i++) {
        header[4 + i] = (unsigned char)((bare.size + sizeof header - 8) >> 8 * i);
        header[40 + i] = (unsigned char)(bare.size >> 8 * i);
    }
    whole_sound read =
        read_whole_sound(scratch_join("mp3.wav", (file_piece){header, sizeof header}, bare));
    assert_near(error_share(read, LEAD_OF_LAME), 0, 0.1);
    assert_only_warning(&read, "codec_delay", "inside a WAV");
}

static void a_chained_ogg_is_read_through_every_stream(void **state)
{
    (void)state;
    file_piece vorbis = piece_of_file(saved("one.ogg"));
    file_piece opus = piece_of_file(saved_as(SF_FORMAT_OGG | SF_FORMAT_OPUS, RATE));
    whole_sound read = read_whole_sound(scratch_join("chain.ogg", opus, vorbis));
    assert_int_equal(read.format.frames, 2 * FRAMES);
    assert_near(error_share(read, FRAMES), 0, 0.2);
    assert_only_warning(&read, NULL, "chained");

    file_piece cut = {vorbis.content, vorbis.size - 100};
    read = read_whole_sound(scratch_join("restarted.ogg", cut, vorbis));
    assert_in_range(read.format.frames, FRAMES + RATE, 2 * FRAMES - 1);
    assert_near(error_share(read, (size_t)read.format.frames - FRAMES), 0, 0.2);
    assert_only_warning(&read, "damaged", "restarted");

    char *spoilt = (char *)piece_of_file(scratch_path("one.ogg")).content;
    spoilt[vorbis.size * 2 / 3] ^= 1;
    read = read_whole_sound(scratch_write("spoilt.ogg", spoilt, vorbis.size));
    assert_only_warning(&read, "damaged", "spoilt");

    file_piece faster = piece_of_file(saved_as(SF_FORMAT_OGG | SF_FORMAT_VORBIS, 2 * RATE));
    assert_contains(refusal_of_sound(scratch_join("mixed.ogg", vorbis, faster)), "after 3.0 s");
}

static void a_cut_file_says_so_and_keeps_its_timing(void **state)
{
    (void)state;
    static const char *const names[] = {"a.wav", "a.aiff", "a.flac", "a.ogg", "a.mp3"};
    for (size_t i = 0; i < THOCK_COUNT(names); i++) {
        const char *path = saved(names[i]);
        whole_sound whole = read_whole_sound(path);
        assert_only_warning(&whole, NULL, names[i]);
        file_piece bytes = piece_of_file(path);
        whole_sound cut = read_whole_sound(scratch_write("cut", bytes.content, bytes.size * 3 / 4));
        assert_only_warning(&cut, "truncated", names[i]);
        assert_true(cut.format.frames > RATE);
        assert_memory_equal(cut.samples, whole.samples, RATE * sizeof(float));
    }
}

static void reading_in_any_order_gives_the_same_samples(void **state)
{
    (void)state;
    enum { READS = 40, MAX_READ_FRAMES = 3000 };
    file_piece ogg = piece_of_file(saved("a.ogg"));
    const char *paths[] = {saved("a.flac"), saved("a.mp3"), scratch_join("chain.ogg", ogg, ogg),
                           scratch_write("cut.ogg", ogg.content, ogg.size - 100),
                           saved_as(SF_FORMAT_WAV | SF_FORMAT_GSM610, RATE)};
    thock_random random = {1};
    for (size_t i = 0; i < THOCK_COUNT(paths); i++) {
        whole_sound whole = read_whole_sound(paths[i]);
        thock_signal truth = {whole.samples, 0, (size_t)whole.format.frames};
        sound_file *file;
        assert_int_equal(sound_open(paths[i], &file, &whole.format, NULL), THOCK_OK);
        for (int read = 0; read < READS; read++) {
            float direct[MAX_READ_FRAMES], cached[MAX_READ_FRAMES];
            size_t count = thock_random_below(&random, MAX_READ_FRAMES);
            int64_t first = (int64_t)thock_random_below(&random, truth.count + RATE) - RATE / 2;
            sound_read(file, first, count, direct);
            sound_read_channel(file, 0, (thock_signal){cached, first, count});
            for (size_t at = 0; at < count; at++) {
                float sample = thock_signal_at(truth, first + (int64_t)at);
                require(fabsf(direct[at] - sample) < 1e-6F && fabsf(cached[at] - sample) < 1e-6F,
                        "%s: frame %lld + %zu", paths[i], (long long)first, at);
            }
        }
        sound_close(file);
    }
}

static void a_damaged_header_is_read_or_refused(void **state)
{
    (void)state;
    enum { TRIES = 100, KEPT_BYTES = 6000, HEADER_BYTES = 80 };
    static const char *const names[] = {"a.wav", "a.aiff", "a.mp3"};
    thock_random random = {2};
    size_t opened = 0;
    for (size_t i = 0; i < THOCK_COUNT(names); i++) {
        file_piece whole = piece_of_file(saved(names[i]));
        for (int try = 0; try < TRIES; try++) {
            unsigned char bytes[KEPT_BYTES];
            memcpy(bytes, whole.content, sizeof bytes);
            for (int change = 0; change < 3; change++)
                bytes[thock_random_below(&random, HEADER_BYTES)] =
                    (unsigned char)thock_random_bits(&random);
            sound_file *file;
            sound_format format;
            thock_error error;
            const char *path = scratch_write("damaged", bytes, sizeof bytes);
            if (sound_open(path, &file, &format, &error) != THOCK_OK) {
                assert_contains(error.message, path);
                continue;
            }
            float last;
            sound_read_channel(file, format.channels - 1,
                               (thock_signal){&last, format.frames - 1, 1});
            assert_true(isfinite(last));
            sound_close(file);
            opened++;
        }
    }
    assert_in_range(opened, TRIES, THOCK_COUNT(names) * TRIES - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wav_is_read_to_its_end_whatever_its_header_says),
        cmocka_unit_test(every_plain_encoding_survives_a_stale_header),
        cmocka_unit_test(an_mp3_with_no_tag_is_read_to_its_end_with_a_warning),
        cmocka_unit_test(an_mp3_inside_a_wav_is_whole_and_has_its_codecs_delay),
        cmocka_unit_test(a_chained_ogg_is_read_through_every_stream),
        cmocka_unit_test(a_cut_file_says_so_and_keeps_its_timing),
        cmocka_unit_test(reading_in_any_order_gives_the_same_samples),
        cmocka_unit_test(a_damaged_header_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/support/osu.h"

#include "calib/support/random.h"
#include "calib/support/text.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <lzma.h>
#include <md5.h>

enum { HARD_ROCK = 16, MIRROR = 1 << 30, ROOM_PER_NOTE = 96, SPARE_ROOM = 4096 };

static void put(thock_bytes *to, const void *bytes, size_t size)
{
    memcpy(to->data + to->size, bytes, size);
    to->size += size;
}

static void put_integer(thock_bytes *to, uint64_t value, size_t size)
{
    for (; size > 0; size--, value >>= 8)
        put(to, &(uint8_t){(uint8_t)value}, 1);
}

static void put_string(thock_bytes *to, const char *text)
{
    put_integer(to, 0x0b | strlen(text) << 8, 2);
    put(to, text, strlen(text));
}

#define PUT_TEXT(to, ...) \
    ((to)->size += (size_t)snprintf((to)->data + (to)->size, 200, __VA_ARGS__))

static void put_packed(thock_bytes *to, const char *text, size_t size)
{
    lzma_options_lzma options = {.dict_size = 1 << 16,
                                 .lc = 3,
                                 .pb = 2,
                                 .mode = LZMA_MODE_FAST,
                                 .nice_len = 32,
                                 .mf = LZMA_MF_HC4};
    lzma_stream stream = LZMA_STREAM_INIT;
    assert_int_equal(lzma_alone_encoder(&stream, &options), LZMA_OK);
    stream.next_in = (const uint8_t *)text;
    stream.avail_in = size;
    stream.next_out = (uint8_t *)to->data + to->size + 4;
    stream.avail_out = size + 200;
    assert_int_equal(lzma_code(&stream, LZMA_FINISH), LZMA_STREAM_END);
    put_integer(to, stream.total_out, 4);
    to->size += (size_t)stream.total_out;
    lzma_end(&stream);
}

static void write_notes(const made_play *play, thock_bytes *chart, thock_bytes *frames)
{
    thock_random random = {play->seed};
    double beat_ms = thock_random_between(&random, 340, 480), note_ms = 1000;
    long written_ms = -1;
    PUT_TEXT(frames, "0|256|-500|0,-1|256|-500|0,");
    for (size_t i = 0; i < play->notes; i++) {
        bool is_stream = play->step_ms > 0;
        note_ms += is_stream ? play->step_ms
                             : round(beat_ms / 2 * (double)(1 + thock_random_below(&random, 3)));
        bool opens_phrase = play->phrase > 0 && i % play->phrase == 0;
        note_ms += opens_phrase ? 1000 : 0;
        int column = is_stream ? 0 : (int)thock_random_below(&random, 4);
        int x = 64 + 128 * column, y = is_stream ? 0 : (int)thock_random_below(&random, 384);
        PUT_TEXT(chart, "%d,%d,%.0f,1,0,0:0:0:0:\r\n", x, y, note_ms);
        if (opens_phrase)
            continue;

        double error_ms = play->late_ms + play->sd_ms * thock_random_normal(&random);
        long press_ms = lround(fmax(note_ms + error_ms * play->rate, (double)written_ms));
        if (play->is_mania)
            PUT_TEXT(frames, "%ld|%d|9|0,20|0|9|0,", press_ms - written_ms,
                     1 << (play->mods & MIRROR ? 3 - column : column));
        else
            PUT_TEXT(frames, "%ld|%d.25|%d|%d,20|%d|%d|0,", press_ms - written_ms, x,
                     play->mods & HARD_ROCK ? 384 - y : y, i % 2 ? 10 : 5, x, y);
        written_ms = press_ms + 20;
    }
    PUT_TEXT(frames, "-12345|0|0|77,");
}

made_files make_play(made_play play)
{
    play.notes = play.notes ? play.notes : 300;
    play.rate = play.rate > 0 ? play.rate : 1;
    size_t room = play.notes * ROOM_PER_NOTE + SPARE_ROOM;
    made_files made = {.chart = {malloc(room), 0}, .replay = {malloc(room), 0}};
    thock_bytes frames = {malloc(room), 0}, *replay = &made.replay;
    require(made.chart.data && replay->data && frames.data, "out of memory");
    PUT_TEXT(&made.chart,
             "osu file format v14\r\n[General]\r\nMode: %d\r\n[Metadata]\r\nTitle:Song %" PRIu64
             "\r\n[Difficulty]\r\nCircleSize:4\r\nOverallDifficulty:8\r\n[HitObjects]\r\n",
             play.is_mania ? OSU_MANIA : OSU_STANDARD, play.seed);
    write_notes(&play, &made.chart, &frames);
    uint8_t md5[MD5_DIGEST_LENGTH];
    MD5_CTX context;
    MD5Init(&context);
    MD5Update(&context, (const uint8_t *)made.chart.data, made.chart.size);
    MD5Final(md5, &context);
    for (size_t i = 0; i < sizeof md5; i++)
        thock_append_to(made.md5, sizeof made.md5, "%02x", md5[i]);

    put_integer(replay, play.is_mania ? OSU_MANIA : OSU_STANDARD, 1);
    put_integer(replay, play.is_lazer ? 30000016 : 20240101, 4);
    put_string(replay, made.md5);
    put_string(replay, play.player ? play.player : "player");
    put_string(replay, "");
    put_integer(replay, play.notes, 19); /* every note got 300 */
    put_integer(replay, play.mods, 4);
    put_integer(replay, 0, 1);
    put_integer(replay, (uint64_t)((play.time_s + 62135596800) * 1e7), 8);
    put_packed(replay, frames.data, frames.size);
    put_integer(replay, 0, 8);
    const char *json = play.lazer_json ? play.lazer_json : "{\"mods\": []}";
    if (play.is_lazer)
        put_packed(replay, json, strlen(json));
    free(frames.data);
    return made;
}

void free_made_files(made_files *files)
{
    free(files->chart.data);
    free(files->replay.data);
}

static void store_by_hash(const char *home, thock_bytes bytes)
{
    char hash[17];
    thock_print_to(hash, sizeof hash, "%016" PRIx64,
                   lzma_crc64((const uint8_t *)bytes.data, bytes.size, 0));
    char name[256];
    thock_print_to(name, sizeof name, "%s/files/%.1s/%.2s/%s", home, hash, hash, hash);
    (void)scratch_write(name, bytes.data, bytes.size);
}

void store_play(const char *home, made_play play)
{
    made_files made = make_play(play);
    if (play.is_lazer) {
        store_by_hash(home, made.chart);
        store_by_hash(home, made.replay);
    } else {
        char name[256];
        thock_print_to(name, sizeof name, "%s/Songs/%" PRIu64 " Song/%s.osu", home, play.seed / 4,
                       made.md5);
        (void)scratch_write(name, made.chart.data, made.chart.size);
        thock_print_to(name, sizeof name, "%s/Data/r/%s-%.0f.osr", home, made.md5,
                       (play.time_s + 11644473600) * 1e7);
        (void)scratch_write(name, made.replay.data, made.replay.size);
    }
    free_made_files(&made);
}

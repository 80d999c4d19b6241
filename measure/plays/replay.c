/* The format is that of ppy/osu, osu.Game/Scoring/Legacy/LegacyScoreDecoder.cs. */
#include "measure/plays/osu_files.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <jansson.h>
#include <lzma.h>
#include <stdlib.h>
#include <string.h>

enum { LAZER_VERSION = 30000000, FIRST_VERSION_WITH_JSON = 30000001, STRING_MARK = 0x0b };

enum {
    MOD_EASY = 1 << 1,
    MOD_HARD_ROCK = 1 << 4,
    MOD_DOUBLE_TIME = 1 << 6,
    MOD_HALF_TIME = 1 << 8,
    MOD_MIRROR = 1 << 30,
    /* Relax, Autoplay, Autopilot, Random, Cinema and Target: not the player's, or not the chart. */
    MODS_UNKNOWN = 1 << 7 | 1 << 11 | 1 << 13 | 7 << 21
};

/* Lazer's mods that leave every note where the chart and the bits above put it. */
static const char KNOWN_ACRONYMS[] = " AC AL BL CL CO DC DT EZ FI FL HD HR HT MR NC NF NR NS PF SD "
                                     "SG SO ST SV2 TC TD ";

/* The games use a dictionary of 2 MB. An hour at 240 frames a second unpacks to 22 MB. */
enum {
    MAX_DECODER_BYTES = 80 << 20,
    MAX_FRAME_BYTES = 32 << 20,
    MAX_JSON_BYTES = 1 << 16,
    MAX_PRESSES = 1 << 18
};

static const double SEED_FRAME_DELTA = -12345;
static const double TICKS_PER_S = 1e7, YEAR_1_TO_1970_S = 62135596800;

/* Once `failed` is set, every read gives nothing. */
typedef struct {
    const uint8_t *at;
    size_t left;
    bool failed;
} byte_reader;

static byte_reader take(byte_reader *reader, uint64_t size)
{
    reader->failed |= size > reader->left;
    byte_reader part = {reader->at, reader->failed ? 0 : (size_t)size, reader->failed};
    reader->at += part.left;
    reader->left -= part.left;
    return part;
}

static uint64_t take_integer(byte_reader *reader, size_t size)
{
    byte_reader part = take(reader, size);
    uint64_t value = 0;
    while (part.left > 0)
        value = value << 8 | part.at[--part.left];
    return value;
}

static byte_reader take_string(byte_reader *reader)
{
    uint64_t mark = take_integer(reader, 1), length = 0;
    reader->failed |= mark != 0 && mark != STRING_MARK;
    for (uint64_t shift = 0, byte = 128; mark && byte & 128 && shift < 35; shift += 7) {
        byte = take_integer(reader, 1);
        length |= (byte & 127) << shift;
    }
    return take(reader, length);
}

/* From 32 hexadecimal digits, in lower case. */
static bool parse_md5(const char *digits, chart_md5 *md5)
{
    static const char HEX[] = "0123456789abcdef";
    for (size_t i = 0; i < 2 * sizeof md5->bytes; i++) {
        const char *digit = digits[i] ? strchr(HEX, digits[i]) : NULL;
        if (!digit)
            return false;
        md5->bytes[i / 2] = (uint8_t)((i % 2 ? md5->bytes[i / 2] << 4 : 0) | (int)(digit - HEX));
    }
    return true;
}

/* Returns the version. */
static uint64_t read_start(byte_reader *reader, osu_replay *replay)
{
    *replay = (osu_replay){.mode = (int)take_integer(reader, 1)};
    uint64_t version = take_integer(reader, 4);
    byte_reader md5 = take_string(reader);
    replay->is_lazer = version >= LAZER_VERSION;
    reader->failed |=
        md5.left != 2 * sizeof replay->chart || !parse_md5((const char *)md5.at, &replay->chart);
    return version;
}

bool starts_as_lazer_replay(const uint8_t *start, size_t size)
{
    byte_reader reader = {start, size, false};
    osu_replay replay;
    (void)read_start(&reader, &replay);
    return !reader.failed && replay.is_lazer;
}

/* Returns the mods. */
static uint64_t read_score(byte_reader *reader, osu_replay *replay)
{
    byte_reader player = take_string(reader);
    memcpy(replay->player, player.at, min_size(player.left, sizeof replay->player - 1));
    (void)take_string(reader);

    /* 300, 100, 50, MAX and 200. In standard the last two count combos instead. */
    double hits = 0;
    for (int kind = 0; kind < 5; kind++) {
        double count = (double)take_integer(reader, 2);
        hits += kind < 3 || replay->mode == OSU_MANIA ? count : 0;
    }
    replay->hit_share = hits / fmax(hits + (double)take_integer(reader, 2), 1);
    (void)take(reader, 7); /* score, combo, and whether that was full */

    uint64_t mods = take_integer(reader, 4);
    replay->rate = mods & MOD_DOUBLE_TIME ? 1.5 : mods & MOD_HALF_TIME ? 0.75 : 1;
    replay->is_hard = (mods & MOD_HARD_ROCK) != 0;
    replay->is_easy = (mods & MOD_EASY) != 0;
    replay->is_mirrored = (mods & MOD_MIRROR) != 0;
    (void)take_string(reader);
    replay->time_s = (double)take_integer(reader, 8) / TICKS_PER_S - YEAR_1_TO_1970_S;
    return mods;
}

bool parse_replay_header(const uint8_t *bytes, size_t size, osu_replay *replay)
{
    byte_reader reader = {bytes, size, false};
    (void)read_start(&reader, replay);
    (void)read_score(&reader, replay);
    return !reader.failed;
}

/* A length, and that much LZMA. The caller frees the text; NULL if it is damaged or too long. */
static char *unpack_block(byte_reader *reader, size_t max_bytes, size_t *size)
{
    byte_reader block = take(reader, take_integer(reader, 4));
    lzma_stream stream = LZMA_STREAM_INIT;
    lzma_ret outcome = lzma_alone_decoder(&stream, MAX_DECODER_BYTES);
    stream.next_in = block.at;
    stream.avail_in = block.left;
    char *text = NULL, *grown;
    size_t capacity = 0;
    for (*size = 0; outcome == LZMA_OK && *size < max_bytes; *size = (size_t)stream.total_out) {
        size_t wanted = min_size(2 * *size + 4096, max_bytes);
        if (!(grown = thock_grow(text, &capacity, wanted, 1)))
            break;
        text = grown;
        stream.next_out = (uint8_t *)text + *size;
        stream.avail_out = wanted - *size;
        outcome = lzma_code(&stream, LZMA_FINISH);
    }
    lzma_end(&stream);
    if (outcome == LZMA_STREAM_END)
        return text;
    free(text);
    return NULL;
}

static replay_status read_lazer_mods(byte_reader *reader, osu_replay *replay)
{
    size_t size;
    (void)take(reader, 8); /* the online id */
    char *text = unpack_block(reader, MAX_JSON_BYTES, &size);
    json_t *score = text ? json_loadb(text, size, 0, NULL) : NULL;
    free(text);
    replay_status status = score ? REPLAY_READ : REPLAY_DAMAGED;
    const json_t *mods = json_object_get(score, "mods");
    for (size_t i = 0; i < json_array_size(mods); i++) {
        const json_t *mod = json_array_get(mods, i);
        const json_t *speed = json_object_get(json_object_get(mod, "settings"), "speed_change");
        const char *acronym = json_string_value(json_object_get(mod, "acronym"));
        char word[8];
        thock_print_to(word, sizeof word, " %s ", acronym ? acronym : "?");
        replay->rate = speed ? json_number_value(speed) : replay->rate;
        replay->is_mirrored |= strcmp(word, " MR ") == 0;
        if (!strstr(KNOWN_ACRONYMS, word) || replay->rate < 0.5 || replay->rate > 2)
            status = REPLAY_UNKNOWN;
    }
    json_decref(score);
    return status;
}

typedef struct {
    const char *text;
    size_t length;
} frame_field;

enum { DELTA, X, Y, KEYS, FRAME_FIELDS };

/* NaN if it is none. Most are short and whole, and strtod would take most of the time. */
static double number_in(frame_field field)
{
    double value = 0;
    size_t at = 0;
    for (; at < field.length && at < 9 && field.text[at] >= '0' && field.text[at] <= '9'; at++)
        value = 10 * value + (field.text[at] - '0');
    bool is_whole = at > 0 && at == field.length;
    return is_whole || thock_parse_number(field.text, field.length, &value) ? value : NAN;
}

static bool split_frame(const char *text, const char *end, frame_field fields[FRAME_FIELDS])
{
    for (int i = 0; i < FRAME_FIELDS; i++) {
        const char *bar = i == KEYS ? end : memchr(text, '|', (size_t)(end - text));
        if (!bar)
            return false;
        fields[i] = (frame_field){text, (size_t)(bar - text)};
        text = bar < end ? bar + 1 : end;
    }
    return true;
}

typedef struct {
    osu_replay *replay;
    size_t capacity, frames;
    double ms;
    uint32_t held;
} frame_reader;

static bool add_press(frame_reader *reader, const frame_field *fields, int column)
{
    osu_replay *replay = reader->replay;
    osu_press *presses =
        thock_grow(replay->presses, &reader->capacity, replay->press_count + 1, sizeof *presses);
    if (!presses)
        return false;
    replay->presses = presses;
    presses[replay->press_count++] =
        replay->mode == OSU_MANIA
            ? (osu_press){.ms = reader->ms, .column = column}
            : (osu_press){reader->ms, (float)clamp(number_in(fields[X]), -1e4, 1e4),
                          (float)clamp(number_in(fields[Y]), -1e4, 1e4), 0};
    return replay->press_count < MAX_PRESSES;
}

static bool read_frame(frame_reader *reader, const frame_field *fields)
{
    osu_replay *replay = reader->replay;
    double delta_ms = number_in(fields[DELTA]);
    if (delta_ms == SEED_FRAME_DELTA)
        return true;
    reader->ms += delta_ms;
    if (!(fabs(reader->ms) <= OSU_MAX_MS))
        return false;
    /* Stable begins with two frames that only carry the time skipped. */
    if ((reader->frames++ < 2 && number_in(fields[X]) == 256 && number_in(fields[Y]) == -500) ||
        reader->ms < replay->end_ms)
        return true;
    replay->end_ms = reader->ms;

    bool is_mania = replay->mode == OSU_MANIA;
    double mask = number_in(fields[is_mania ? X : KEYS]);
    if (!(mask >= 0 && mask < 1 << OSU_MAX_COLUMNS))
        return false;
    uint32_t held = (uint32_t)mask & (is_mania ? UINT32_MAX : 3), pressed = held & ~reader->held;
    reader->held = held;
    for (int column = 0; pressed; column++, pressed >>= 1)
        if (pressed & 1 && !add_press(reader, fields, column))
            return false;
    return true;
}

static bool read_frames(const char *text, size_t size, osu_replay *replay)
{
    frame_reader reader = {.replay = replay};
    replay->end_ms = -OSU_MAX_MS;
    for (size_t at = 0; at < size;) {
        const char *comma = memchr(text + at, ',', size - at), *end = comma ? comma : text + size;
        frame_field fields[FRAME_FIELDS];
        if (split_frame(text + at, end, fields) && !read_frame(&reader, fields))
            return false;
        at = (size_t)(end - text) + 1;
    }
    return true;
}

replay_status parse_replay(const uint8_t *bytes, size_t size, osu_replay *replay)
{
    byte_reader reader = {bytes, size, false};
    uint64_t version = read_start(&reader, replay);
    uint64_t mods = read_score(&reader, replay);
    if (reader.failed)
        return REPLAY_DAMAGED;
    if ((replay->mode != OSU_STANDARD && replay->mode != OSU_MANIA) || mods & MODS_UNKNOWN)
        return REPLAY_UNKNOWN;

    size_t frame_bytes;
    char *frames = unpack_block(&reader, MAX_FRAME_BYTES, &frame_bytes);
    replay_status status =
        frames && read_frames(frames, frame_bytes, replay) ? REPLAY_READ : REPLAY_DAMAGED;
    free(frames);
    if (status == REPLAY_READ && version >= FIRST_VERSION_WITH_JSON)
        status = read_lazer_mods(&reader, replay);
    /* In standard, Mirror has settings of its own. */
    if (status == REPLAY_READ && replay->is_mirrored && replay->mode != OSU_MANIA)
        status = REPLAY_UNKNOWN;
    if (status != REPLAY_READ) {
        free(replay->presses);
        replay->presses = NULL;
        replay->press_count = 0;
    }
    return status;
}

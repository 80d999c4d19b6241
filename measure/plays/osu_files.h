/* osu!'s two files, as far as timing a press needs them: a replay (.osr) and its chart (.osu). */
#ifndef MEASURE_PLAYS_OSU_FILES_H
#define MEASURE_PLAYS_OSU_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    OSU_STANDARD = 0,
    OSU_MANIA = 3,
    OSU_MAX_COLUMNS = 20,
    OSU_MAX_MS = 24 * 3600 * 1000,
    OSU_MAX_FILE_BYTES = 16 << 20, /* of a replay or a chart; an hour's play takes 2 MB */
    OSU_PLAYER_BYTES = 64
};

typedef struct {
    uint8_t bytes[16];
} chart_md5;

typedef struct {
    double ms; /* in the chart's time, with the game's offsets applied */
    float x, y;
    int column; /* 0 in standard */
} osu_press;

typedef struct {
    int mode;
    bool is_lazer;
    chart_md5 chart;
    char player[OSU_PLAYER_BYTES];
    double time_s;    /* Unix time */
    double hit_share; /* of the notes that the game judged */
    double rate;
    bool is_hard, is_easy, is_mirrored;

    osu_press *presses; /* in order of time; the caller frees them */
    size_t press_count;
    double end_ms;
} osu_replay;

typedef enum { REPLAY_READ, REPLAY_DAMAGED, REPLAY_UNKNOWN /* its mode or a mod */ } replay_status;

/* Whether a file that starts so is one of lazer's own replays. */
enum { REPLAY_START_BYTES = 39 };
bool starts_as_lazer_replay(const uint8_t *start, size_t size);

/* All but the presses, and lazer's own list of mods. */
bool parse_replay_header(const uint8_t *bytes, size_t size, osu_replay *replay);

/* It holds presses only after REPLAY_READ. */
replay_status parse_replay(const uint8_t *bytes, size_t size, osu_replay *replay);

typedef struct {
    double ms;
    float x, y;
} osu_note;

typedef struct {
    int mode;
    double overall_difficulty, circle_size; /* in mania, the second is the number of columns */
    char title[96];
    osu_note *notes; /* in order of time, without spinners; the caller frees them */
    size_t note_count;
} osu_chart;

bool starts_as_chart(const char *start, size_t size);

/* It holds notes only after true. */
bool parse_chart(const char *text, size_t size, osu_chart *chart);

#endif

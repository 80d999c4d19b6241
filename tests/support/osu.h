/* Made-up osu! charts, and plays of them with a known error. */
#ifndef TESTS_SUPPORT_OSU_H
#define TESTS_SUPPORT_OSU_H

#include "calib/file/file.h"
#include "measure/plays/osu_files.h"

/* {0} is 300 notes of standard, on an uneven rhythm, hit exactly by "player" on stable. */
typedef struct {
    uint64_t seed; /* of the chart and the hand */
    bool is_mania, is_lazer;
    size_t notes;
    double step_ms; /* an even stream on one spot instead */
    size_t phrase;  /* of so many notes in that stream: a rest, then one that is not played */
    double late_ms, sd_ms;
    uint32_t mods;
    const char *lazer_json; /* its score's, with the mods */
    double rate;            /* that the mods imply */
    const char *player;
    double time_s;
} made_play;

typedef struct {
    thock_bytes chart, replay;
    char md5[33];
} made_files;

made_files make_play(made_play play);
void free_made_files(made_files *files);

/* Puts both files where the game would, below the scratch folder `home`. */
void store_play(const char *home, made_play play);

#endif

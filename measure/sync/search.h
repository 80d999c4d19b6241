/* Finds what flashes with what sound, and times each hit. It holds a minute at a time. */
#ifndef MEASURE_SYNC_SEARCH_H
#define MEASURE_SYNC_SEARCH_H

#include "measure/effect/search.h"
#include "measure/figure/course.h"
#include "measure/picture/grid.h"

enum { SYNC_MAX_TRACKS = 8, SYNC_LEAST_HITS = 6 };

/* Pictures and sound on one timeline, each read forwards. */
typedef struct {
    bool (*read_picture)(void *user, picture_grid *picture); /* false at the end */
    /* Fills `to`, which is silent, with one track in mono. Frame 0 is at time 0. */
    void (*read_sound)(void *user, size_t track, thock_signal to);
    void *user;
    size_t track_count;
    double sample_rates[SYNC_MAX_TRACKS];
    bool is_dated_by_present; /* its pictures are the game's own frames, not a recorder's */
} sync_source;

/* From the least to the most that a search can come to. */
typedef enum {
    SYNC_SILENT,
    SYNC_UNRELATED,
    SYNC_ONLY_MOVEMENT, /* things move in time with the sound, and none flashes */
    SYNC_UNTIMED,       /* a place flashes with sounds that cannot be timed */
    SYNC_FOUND,
    SYNC_NO_MEMORY
} sync_outcome;

/* One place, and the sound that goes with it. */
typedef struct {
    picture_place place;
    picture_grid frame; /* of one flash */
    size_t track;
    delay_sample *hits; /* in order; the owner frees them */
    size_t hit_count, hit_capacity;
    size_t flash_count; /* timed or not */
    double from_s;      /* the place was watched from then on */
    double frame_ms;    /* the recorder's; 0 for pictures that are dated by their present */
    double period_ms;   /* of a beat that fits as well at each repeat; NaN if there is none */
    double doubt_ms;    /* of the sound's start */
    effect_method method;
} sync_pairing;

/* Gives the pairing with the most hits, and the last picture's time. */
sync_outcome sync_search(const sync_source *source, sync_pairing *pairing, double *seconds);

#endif

/* Saved calibrations, one for each output, in the user's settings folder.
 *
 * These functions read and write files: any thread but the audio callback's. None keeps a
 * pointer, `error` may be NULL, and a failure leaves the output and the files as they were. */
#ifndef THOCK_PROFILE_H
#define THOCK_PROFILE_H

#include <stddef.h>
#include <stdint.h>
#include <thock/status.h>

enum {
    THOCK_PROFILE_TEXT_BYTES = 256, /* of a name, in UTF-8, with its closing zero */
    THOCK_PROFILE_MICROPHONE_BYTES = 192,
    THOCK_PROFILE_MAX_MS = 10000 /* no figure lies further from zero */
};

/* Where a figure comes from. The values are fixed; new ones are added at the end. */
typedef enum {
    THOCK_METHOD_NONE = 0, /* not measured: the figure is absent */
    THOCK_METHOD_MANUAL,   /* typed in */
    THOCK_METHOD_TAPS,
    THOCK_METHOD_MICROPHONE,
    THOCK_METHOD_DIAL,
    THOCK_METHOD_LOOPBACK,
    THOCK_METHOD_DRIVER
} thock_method;

/* Positive is late. An absent figure is all zero. */
typedef struct {
    thock_method method;
    double ms;
    double margin_ms; /* half of the 95% interval (99.9% from a loopback); 0: it has none */
} thock_figure;

/* Start from {0}. Empty text and a zero rate or buffer mean "unknown". */
typedef struct {
    char name[THOCK_PROFILE_TEXT_BYTES]; /* any text */
    thock_figure audio;      /* sample handed to the driver until heard, plus the key's delay */
    thock_figure video;      /* frame presented until seen, plus the key's delay */
    thock_figure bias;       /* the player's own habit, already taken out of both offsets */
    thock_figure reported;   /* the output latency that a game is told */
    thock_figure round_trip; /* output plus input, from a loopback */
    char output[THOCK_PROFILE_TEXT_BYTES];
    char host_api[THOCK_PROFILE_TEXT_BYTES];
    char display[THOCK_PROFILE_TEXT_BYTES];
    char input[THOCK_PROFILE_TEXT_BYTES]; /* what the player tapped on, such as "keyboard" */
    double sample_rate;
    uint32_t buffer_frames;
    char date[32]; /* of the last save, in UTC: 2026-01-31T18:05:00Z */
    /* Not zero, and equal to reported.ms, if that figure lacks the sound server's share, as those
     * of thock's first release do. Loading sets it; a new figure needs no change here. */
    double old_reported_ms;
    char microphone[THOCK_PROFILE_MICROPHONE_BYTES]; /* the input of the round trip */
    uint32_t round_trip_starts; /* how many starts of the stream its margin covers */
    /* The part of each figure that waited in the measuring program's own queue; 0 is unknown. */
    double audio_queue_ms, reported_queue_ms, round_trip_queue_ms;
} thock_profile;

/* A NULL name means the only profile there is, or else the one named "default".
 * THOCK_NOT_FOUND lists the profiles that exist. THOCK_BAD_FILE, THOCK_TOO_LARGE and
 * THOCK_NEWER_VERSION name the file. */
THOCK_API thock_status thock_profile_load(const char *name, thock_profile *profile,
                                          thock_error *error);

/* As thock_profile_load, but a name that is not in use yet gives an empty profile. */
THOCK_API thock_status thock_profile_load_or_new(const char *name, thock_profile *profile,
                                                 thock_error *error);

/* The latest profile made on the output of that name. THOCK_NOT_FOUND if there is none, and
 * THOCK_AMBIGUOUS for a name such as "default" or "pulse", which could stand for any device:
 * ask the player then. */
THOCK_API thock_status thock_profile_match(const char *output, thock_profile *profile,
                                           thock_error *error);

/* Saves under profile->name with today's date, whole or not at all. A file that does not load is
 * never overwritten: that gives the errors of thock_profile_load. THOCK_BAD_ARGUMENT for an empty
 * name, text that is not UTF-8, or a figure beyond THOCK_PROFILE_MAX_MS. */
THOCK_API thock_status thock_profile_save(const thock_profile *profile, thock_error *error);

/* Changes any field but the name. A status other than THOCK_OK leaves the file as it was. It must
 * not save or remove a profile itself. */
typedef thock_status thock_profile_change(thock_profile *profile, void *user, thock_error *error);

/* Loads a profile as thock_profile_load_or_new does, calls `change` and saves the result. Other
 * writers wait meanwhile, so that two programs which change one profile lose nothing. Gives
 * THOCK_IO_ERROR after waiting ten seconds for another. */
THOCK_API thock_status thock_profile_update(const char *name, thock_profile_change *change,
                                            void *user, thock_error *error);

/* A file that does not load is not deleted, but renamed to end in ".kept". */
THOCK_API thock_status thock_profile_remove(const char *name, thock_error *error);

/* `problem` is NULL, or says why the file did not load; `profile` then holds only the name.
 * Both last for the call. */
typedef void thock_profile_visitor(const thock_profile *profile, const thock_error *problem,
                                   void *user);

/* Visits each profile. Having none is no error. */
THOCK_API thock_status thock_profile_list(thock_profile_visitor *visit, void *user,
                                          thock_error *error);

/* The method as a profile spells it, such as "taps". The text is static. */
THOCK_API const char *thock_method_name(thock_method method);

#endif

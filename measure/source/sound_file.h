/* Sound files of every kind, read to their true end and on their own timeline (see media.h).
 * Samples are floats, interleaved, full scale at ±1. */
#ifndef MEASURE_SOURCE_SOUND_FILE_H
#define MEASURE_SOURCE_SOUND_FILE_H

#include "calib/support/error.h"
#include "measure/dsp/signal.h"

#include <stdint.h>

enum { SOUND_MIN_RATE = 1000, SOUND_MAX_RATE = 768000 };

/* Of MP3 and plain AAC: LAME's is 1,105, or 2,257 with its tag's frame, and Apple's 2,112. */
enum { SOUND_LONGEST_LEAD_FRAMES = 2304 };

typedef struct {
    const char *path;
    double sample_rate;
    size_t channels;
    int64_t frames;
    size_t sample_bytes; /* as stored; 0 for a lossy codec */
} sound_format;

typedef struct {
    double lead_ms;      /* an encoder's lead that is not marked makes all up to this much late */
    double rounding_ms;  /* of the timestamps that placed the sound */
    double ends_early_s; /* at least this long before the picture ends */
    size_t jumps;        /* of the timestamps: silence was put in, or sound was cut */
    bool is_cut, is_damaged;
    bool has_lost_time; /* an unknown length of sound is missing from its middle */
    bool has_unfinished_header, has_non_numbers;
} sound_faults;

void sound_notify_of(const sound_faults *faults, const char *path, thock_notices *notices);

/* How far any time in the file may be from the truth: add it to the ±. THOCK_AMBIGUOUS, with the
 * reason, if there is no bound. */
thock_status sound_time_uncertainty(const sound_faults *faults, const char *path,
                                    double *uncertainty_ms, thock_error *error);

typedef struct sound_file sound_file;

/* An empty, foreign or unseekable file is an error that names it. Keeps `path`. */
thock_status sound_open(const char *path, sound_file **file, sound_format *format,
                        thock_error *error);
void sound_close(sound_file *file);

/* Fills `samples` with `frames` frames from `first_frame` on. What lies outside the file, cannot
 * be decoded or is not a number is silence. Reading on from the last read is the fast way. */
void sound_read(sound_file *file, int64_t first_frame, size_t frames, float *samples);

/* Likewise for one channel, counted from 0. The last million frames or so are kept, so that
 * reading each channel in turn, or stepping back a little, decodes nothing twice. */
void sound_read_channel(sound_file *file, size_t channel, thock_signal to);

/* Tells of the faults that were found so far. */
void sound_warn_of_damage(const sound_file *file, thock_notices *notices);

/* sound_time_uncertainty of those. Ask once the reading is done. */
thock_status sound_file_uncertainty(const sound_file *file, double *uncertainty_ms,
                                    thock_error *error);

/* The kind is chosen by the name's ending: .flac, .aiff, .ogg or .mp3, and otherwise 16-bit WAV.
 * The file is replaced whole or not at all. */
thock_status sound_write(const char *path, const float *samples, size_t frames, size_t channels,
                         double sample_rate, thock_error *error);

const char *sound_library_version(void);

#endif

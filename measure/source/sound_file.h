/* Sound files, through libsndfile. Samples are floats, interleaved, full scale at ±1. */
#ifndef MEASURE_SOURCE_SOUND_FILE_H
#define MEASURE_SOURCE_SOUND_FILE_H

#include "calib/support/error.h"
#include "measure/dsp/signal.h"

#include <stdint.h>

enum { SOUND_MIN_RATE = 1000, SOUND_MAX_RATE = 768000 };

typedef struct sound_file sound_file;

typedef struct {
    const char *path;
    double sample_rate;
    size_t channels;
    int64_t frames;
    size_t sample_bytes; /* as stored; 0 for a lossy codec */
} sound_format;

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

/* Warns of what was found so far: `truncated`, `not_a_number`. */
void sound_warn_of_damage(const sound_file *file, thock_warnings *warnings);

/* The kind is chosen by the name's ending: .flac, .aiff or .ogg, and otherwise 16-bit WAV. */
thock_status sound_write(const char *path, const float *samples, size_t frames, size_t channels,
                         double sample_rate, thock_error *error);

const char *sound_library_version(void);

#endif

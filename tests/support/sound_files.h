/* Sound files made and read whole. What these return stays valid until the test program ends. */
#ifndef TESTS_SUPPORT_SOUND_FILES_H
#define TESTS_SUPPORT_SOUND_FILES_H

#include "measure/source/sound_file.h"

typedef struct {
    sound_format format;
    float *samples; /* interleaved */
    thock_notices notices;
} whole_sound;

/* Fails the test if the file does not open. */
whole_sound read_whole_sound(const char *path);

/* The message with which the file is refused. */
const char *refusal_of_sound(const char *path);

typedef struct {
    const void *content;
    size_t size;
} file_piece;

file_piece piece_of_file(const char *path);
const char *scratch_join(const char *name, file_piece first, file_piece second);

#endif

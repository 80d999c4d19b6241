/* The ffmpeg program, run on one local file. */
#ifndef MEASURE_SOURCE_FFMPEG_H
#define MEASURE_SOURCE_FFMPEG_H

#include "calib/support/error.h"
#include "measure/os/process.h"
#include "measure/source/container.h"

typedef struct {
    const char *path;
    const sound_container *container;
    thock_program program;
    bool is_running;
    FILE *log;
    int64_t log_at; /* of the next line to read */
} ffmpeg_run;

/* Runs "ffmpeg -copyts BEFORE… -i PATH AFTER…", so that all keeps the file's own timestamps. Both
 * lists end with NULL, and `before` may be NULL. An output named "pipe:1" is read from
 * run->program. Whether or not it fails, the caller closes `run`. */
thock_status ffmpeg_start(ffmpeg_run *run, const char *path, const sound_container *container,
                          const char *const *before, const char *const *after, thock_error *error);

enum { FFMPEG_LINE_BYTES = 512 };

/* The next whole line that it has logged so far, cut to fit. Each holds its level, as "[error] ".
 */
bool ffmpeg_log_line(ffmpeg_run *run, char line[FFMPEG_LINE_BYTES]);

/* For when all of its output has been read. A failure gives ffmpeg's reason, or says what to
 * install. The log stays readable. */
thock_status ffmpeg_finish(ffmpeg_run *run, thock_error *error);

/* Kills it, if it still runs. */
void ffmpeg_close(ffmpeg_run *run);

#endif

/* A file that ffmpeg reads: its tracks, and their sound on the file's own timeline. Time 0 is the
 * first picture where there is one. Sound is placed by its timestamps, so a track that starts late
 * begins with silence, and a hole stays a hole. */
#ifndef MEASURE_SOURCE_MEDIA_H
#define MEASURE_SOURCE_MEDIA_H

#include "measure/os/process.h"
#include "measure/picture/picture.h"
#include "measure/source/container.h"
#include "measure/source/sound_file.h"

/* The ffmpeg program, run on one local file. */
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
 * run->program.output. Whether or not it fails, the caller closes `run`. */
thock_status ffmpeg_start(ffmpeg_run *run, const char *path, const sound_container *container,
                          const char *const *before, const char *const *after, thock_error *error);

enum { FFMPEG_LINE_BYTES = 512 };

/* The next whole line that it has logged so far, cut to fit. It holds its level, as "[error] ". */
bool ffmpeg_log_line(ffmpeg_run *run, char line[FFMPEG_LINE_BYTES]);

/* For when all of its output has been read. A failure gives ffmpeg's reason, or says what to
 * install. The log stays readable. */
thock_status ffmpeg_finish(ffmpeg_run *run, thock_error *error);

/* Kills it, if it still runs. */
void ffmpeg_close(ffmpeg_run *run);

enum { MEDIA_MAX_TRACKS = 8 }; /* any more are passed over */

typedef struct {
    char codec[32];
    double sample_rate;
    double packet_s, sound_s; /* the timestamps of its first packet, and of its first sample */
    double packet_frames;
    bool skips_lead; /* the first packet says how much of it is the encoder's */
} media_track;

typedef struct {
    const char *path;
    const sound_container *container;
    double seconds; /* as the file states; NaN if it does not */
    bool has_picture;
    double picture_s; /* the first picture's timestamp: subtract it from every other */
    media_track tracks[MEDIA_MAX_TRACKS];
    size_t track_count;
} media_file;

/* Keeps `path`. THOCK_BAD_FILE if it has no sound track, or its container has no `demuxer`. */
thock_status media_survey(const char *path, media_file *media, thock_error *error);

/* One pass over one track. */
typedef struct {
    sound_format format; /* `frames` counts those read so far */
    sound_faults faults; /* whole only after media_sound_finish */
    const media_file *media;
    const media_track *track;
    ffmpeg_run run;
    int64_t silent_frames; /* still to come before the track's own */
} media_sound;

/* The track's `index` counts from 0. Keeps `media`. Whether or not it fails, the caller closes its
 * run. */
thock_status media_sound_start(const media_file *media, size_t index, media_sound *sound,
                               thock_error *error);

/* Interleaved. Fewer than `frames` means the end; then call media_sound_finish. */
size_t media_sound_read(media_sound *sound, float *samples, size_t frames);
thock_status media_sound_finish(media_sound *sound, thock_error *error);

/* One pass over a video's pictures, upright and shrunk to grids, each at its own timestamp. */
typedef struct {
    const media_file *media;
    ffmpeg_run run;
    double aspect; /* the picture's width over its height; NaN until the first picture */
    bool is_damaged;
} video_reader;

/* Keeps `media`. Whether or not it fails, the caller closes its run. */
thock_status video_start(const media_file *media, video_reader *video, thock_error *error);

/* False at the end; then call ffmpeg_finish on its run. Times count from the first picture. */
bool video_read(video_reader *video, picture_grid *picture);

#endif

/* A file that ffmpeg reads: its tracks, and their sound on the file's own timeline. Time 0 is the
 * first picture where there is one. Sound is placed by its timestamps, so a track that starts late
 * begins with silence, and a hole stays a hole. */
#ifndef MEASURE_SOURCE_MEDIA_H
#define MEASURE_SOURCE_MEDIA_H

#include "measure/source/ffmpeg.h"
#include "measure/source/sound_format.h"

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
    bool has_picture;
    double picture_s; /* the first picture's timestamp: subtract it from every other */
    media_track tracks[MEDIA_MAX_TRACKS];
    size_t track_count;
} media_file;

/* Keeps `path`. THOCK_BAD_FILE if it has no sound track, or is of a kind that ffmpeg is not given.
 */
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

/* The track's `index` counts from 0. Keeps `media`. Whether or not it fails, the caller closes
 * `sound`. */
thock_status media_sound_start(const media_file *media, size_t index, media_sound *sound,
                               thock_error *error);

/* Interleaved. Fewer than `frames` means the end; then call media_sound_finish. */
size_t media_sound_read(media_sound *sound, float *samples, size_t frames);
thock_status media_sound_finish(media_sound *sound, thock_error *error);
void media_sound_close(media_sound *sound);

#endif

/* One pass over a video's pictures, upright and shrunk to grids, each at its own timestamp. */
#ifndef MEASURE_SOURCE_VIDEO_H
#define MEASURE_SOURCE_VIDEO_H

#include "measure/picture/grid.h"
#include "measure/source/media.h"

typedef struct {
    const media_file *media;
    ffmpeg_run run;
    double seconds; /* as the file states; NaN until the first picture, or if it does not */
    double aspect;  /* the picture's width over its height; NaN likewise */
    bool is_damaged;
} video_reader;

/* Keeps `media`. Whether or not it fails, the caller closes `video`. */
thock_status video_start(const media_file *media, video_reader *video, thock_error *error);

/* False at the end; then call ffmpeg_finish on its run. Times count from the first picture. */
bool video_read(video_reader *video, picture_grid *picture);
void video_close(video_reader *video);

#endif

/* One file's pass through the glitch detectors, and the two ways to search with it. */
#ifndef MEASURE_GLITCH_SEARCH_H
#define MEASURE_GLITCH_SEARCH_H

#include "measure/glitch/alone/music.h"
#include "measure/glitch/config.h"
#include "measure/glitch/reference/follower.h"

enum { ROOM_FRAMES = MUSIC_BLOCK_FRAMES + 2 * MUSIC_MARGIN_FRAMES };

#define GLITCH_AUDIBLE_SHARE 0.01 /* of a channel's peak */

typedef struct {
    channel_range range;
    bool is_followed;
    bool is_no_tone; /* it looked like one, but could not be followed */
    follower follow;
    music_search music;
} channel_search;

/* One file's search. The channels go through it side by side, so that it is decoded once. */
typedef struct {
    const glitch_audio *audio;
    const glitch_config *config;
    rivals *field;
    const thock_interpolator *interpolator;
    double first_share, last_share; /* of the whole job, for its progress */
    channel_search *channels;
    glitch_log log;
    int64_t late_start_frame; /* where the reference comes in after a silent opening; else 0 */
    float room[ROOM_FRAMES];
} file_search;

/* Tells the progress; false if the user cancels. */
bool search_goes_on(const file_search *search, double share);
thock_status search_measure_ranges(file_search *search);
double search_peak(const file_search *search);
void search_prepare_follower(file_search *search, int channel, double peak);
/* Takes the followers through the file, and with `by_itself` the detectors that need no model. */
thock_status search_scan(file_search *search, bool by_itself);

/* Searches as a tone or as music, whichever the sound turns out to be. */
thock_status search_by_itself(file_search *search);
/* Searches for what differs from `source`, the sound that was played. */
thock_status search_against(file_search *search, file_search *source);

#endif

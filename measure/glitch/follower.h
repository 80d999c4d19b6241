/* Follows one channel of a recording along its source, a reference or a steady tone, and hands each
 * piece to a segmenter once its alignment is settled. */
#ifndef MEASURE_GLITCH_FOLLOWER_H
#define MEASURE_GLITCH_FOLLOWER_H

#include "measure/glitch/search.h"
#include "measure/glitch/segmenter.h"

enum { FOLLOWER_LOOKAHEAD_FRAMES = 2 * VIEW_FRAMES }; /* it reads this far past its goal */

/* After follower_init, the fields before the blank line say what to follow. It must not move. */
typedef struct follower {
    comparison pair;
    playback model; /* at first, its channel, step and tone */
    segmenter cut;
    search_room *room;                /* may be shared with other followers, as may the next */
    int64_t *far_frames;              /* as in search_query */
    const struct follower *neighbour; /* another channel's, whose timing is likely; may be NULL */

    usual_error usual;
    int64_t judged_steps, altered_steps;
    double turned, swept; /* radians by which a tone has wandered: of late, and in all its swings */
    int64_t since;        /* the last break */
    int64_t handed;       /* the segmenter has all before it */
    int64_t clear_until;  /* the model was last heard clearly just before it */
    int64_t cursor;
    int64_t next_search, wait_frames; /* while searches fail, they come ever more seldom */
    double failed_share;              /* of the error: the most on which these began */
} follower;

void follower_init(follower *follow, const glitch_audio *recording, int channel, search_room *room,
                   glitch_log *log);

/* Follows the recording up to `frame`, or somewhat further. Allocates nothing. */
void follower_advance(follower *follow, int64_t frame);

/* Follows and names the rest. */
void follower_finish(follower *follow);

/* Whether this channel is far better explained by its own model than by its neighbour's timing and
 * polarity, where both were last heard clearly. */
bool follower_differs(const follower *follow);

#endif

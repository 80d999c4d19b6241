/* What was found in a recording, and what it points to. */
#ifndef MEASURE_GLITCH_RESULT_H
#define MEASURE_GLITCH_RESULT_H

#include "measure/glitch/follower.h"

typedef enum { GLITCH_IN_MUSIC, GLITCH_IN_TONE, GLITCH_AGAINST_REFERENCE } glitch_mode;

typedef enum {
    GLITCHES_NONE,
    GLITCHES_FEW, /* too few to show a pattern */
    GLITCHES_REGULAR,
    GLITCHES_INTERMITTENT
} glitch_recurrence;

typedef struct {
    glitch_mode mode;
    double sample_rate, duration_s;
    int channels;
    size_t frame_bytes;       /* of all channels; 0 in a lossy format */
    int64_t own_block_frames; /* the user's engine's; 0 if not given */
    glitch_log log;

    double tone_hz;                        /* the strongest partial; else NaN */
    double reference_at_s, reference_gain; /* of its first play; else NaN */
    int64_t reference_plays;
    double match_db; /* the sound over what differs from its source, on the worst channel; or NaN */
    double reference_s, reference_unheard_s; /* its length, and the part that never played; or 0 */
    double unmatched_s; /* sound that could not be judged, on the worst channel */
    double rests_s;     /* with no source: silences that may be dropouts */
    checked_span gaps[CHECKED_LISTED_GAPS]; /* the first of either */
    size_t gap_count;
    double started_s; /* where it came in, after silence in place of its opening; else NaN */
    double stopped_s; /* where the sound fell silent, or the recording ended, too soon; else NaN */
    bool is_live;     /* so it is asked for from where it came in */
    double unrecorded_s; /* live: time in which the stream itself stood still */

    glitch_recurrence recurrence;
    double period_s;   /* NaN unless regular */
    uint32_t unsought; /* a bit for each kind that cannot be told in this recording */
} glitch_result;

glitch_result glitch_empty_result(const glitch_audio *recording, glitch_mode mode);

void glitch_list_gaps(glitch_result *result, const thock_span *gaps, size_t count);

/* Takes in a follower that has finished. */
void glitch_add_channel(glitch_result *result, const follower *follow);

/* Sorts the log, works out the recurrence, and warns of what may have hidden a glitch. */
void glitch_conclude(glitch_result *result, thock_notices *notices);
void glitch_result_free(glitch_result *result);

/* A codec or a filter blurs a silence's edges. Of 434 lengths, the worst was 255 frames off. */
enum { GLITCH_BLUR_FRAMES = 300 };

/* That many frames where it applies to an entry's length; else 0. */
int64_t glitch_length_uncertainty(const glitch_result *result, const glitch *found);

gate_evidence glitch_evidence(const glitch_result *result);

#endif

/* What any recording can prove by itself: dropouts, exact repeats and clipping.
 *
 * Each search finds its candidates in a block, and judges them by the sound around them. It
 * prefers a miss to a false alarm: rests, loops and square waves look much like these faults. */
#ifndef MEASURE_GLITCH_MUSIC_H
#define MEASURE_GLITCH_MUSIC_H

#include "measure/figure/gate.h"
#include "measure/glitch/log.h"

enum {
    MUSIC_BLOCK_FRAMES = 16384,
    MUSIC_MARGIN_FRAMES = 256, /* a block is read with this much on each side */
    MUSIC_HASH_BITS = 14,
};

#define MUSIC_MAX_GAP_S 0.25 /* a longer silence may be a rest */
#define MUSIC_IDLE_S 1.0     /* a recorder may run this long before the sound, and after it */

typedef struct {
    double peak;
    double quantum; /* the smallest step between two samples */
} channel_range;

/* Where a sound has rests or exact repeats of its own, one more proves little. Only those that are
 * a whole block long then stand. A silence that is not proved a dropout is left unchecked. */
typedef struct {
    int64_t natural[GLITCH_KIND_COUNT];    /* judged to be the sound's own */
    int64_t weak[GLITCH_KIND_COUNT];       /* logged as faint */
    thock_span rests[CHECKED_LISTED_GAPS]; /* the first of those silences, in order */
    size_t rest_count;
    int64_t rest_frames, rests_end;
} music_doubts;

/* One channel's search. Set the fields before the blank line, and zero the rest. */
typedef struct {
    const glitch_audio *audio;
    int channel;
    channel_range range;
    glitch_log *log;
    music_doubts *doubts;
    bool has_holes; /* so any exact silence that cuts into the sound is a dropout */

    int64_t silence_end, repeat_end; /* what lies before these has been judged */
    int64_t plateau_end, natural_end[GLITCH_KIND_COUNT];
    int64_t sound_end, loud_end; /* so far; 0 before the first sound */
    struct {
        uint32_t check, frame;
    } last_seen[1 << MUSIC_HASH_BITS]; /* by a hash of the last few samples */
} music_search;

/* Each is given the blocks in order: `block` is `span` with its margins. */
void find_silences(music_search *search, thock_signal block, thock_span span);
void find_repeats(music_search *search, thock_signal block, thock_span span);
void find_plateaus(music_search *search, thock_signal block, thock_span span);
void find_rests(music_search *search, thock_signal block, thock_span span); /* after silences */

/* Whether `frames` is within `slack_frames` of a size that engines mix in. */
bool is_block_length(int64_t frames, int64_t slack_frames, double sample_rate);

typedef enum { PROOF_NONE, PROOF_WEAK, PROOF_SURE } music_proof;

/* Counts a candidate, and logs it if there is some proof. */
void music_report(music_search *search, glitch found, music_proof proof);

/* Joins it to those that it overlaps, as on a second channel. */
void music_add_rest(music_doubts *doubts, thock_span rest);

/* Drops the faint entries of each kind that the sound also has by nature. */
void music_drop_doubted(music_doubts *doubts, glitch_log *log);

/* Whether the sound moves in a few jumps, as a square, saw or stepped wave does. */
bool is_stepped(thock_signal signal);

#endif

/* The second pass: names what lies between the segments that a segmenter found. It reads no sound,
 * and keeps no state. Lengths and places are in the recording's frames. */
#ifndef MEASURE_GLITCH_SEGMENTS_H
#define MEASURE_GLITCH_SEGMENTS_H

#include "measure/glitch/log.h"

enum {
    SEAM_FRAMES = 64,        /* a filter rings this long around a break */
    FILTER_FRAMES = 96,      /* and moves a note about this far */
    MAX_REPEAT_FRAMES = 8192 /* the longest buffer that engines submit */
};

typedef enum {
    SEGMENT_MATCHED,
    SEGMENT_COVERED,  /* the source may be there, under other sound */
    SEGMENT_REPLACED, /* other sound, and little of the source */
    SEGMENT_REPEATED, /* the recording plays its own last frames again and again */
    SEGMENT_SILENT    /* though the source is due */
} segment_content;

typedef struct {
    segment_content content;
    thock_span span;
    double delay; /* the sum of the jumps so far, which drift does not move */
    int restarts; /* so far, of polarity or of a tone's phases: breaks that no delay explains */
    int channel;  /* of the reference, or GLITCH_MIXED_DOWN */
    double gain;  /* at its end */
    double echo_frames, echo_gain; /* a second copy: how much later, and its gain over the first */
    double source_first, source_end; /* the place in the source */
    bool follows_silence;            /* the last jump came in a pause */
    bool is_guess; /* it came in a held note, so that it may be whole cycles longer or shorter */

    /* Matched. */
    double heard, error;  /* energies */
    int64_t clear_frames; /* in which the source stood above the error */
    bool has_faded;       /* by its end */

    /* Covered or replaced. */
    double other_power;                /* at its loudest */
    double expected, product, scatter; /* the source's energy; its product with what was heard; and
                                          that product by block, squared */
    bool is_replaced;                  /* the source is surely not under that other sound */

    int64_t repeat_frames; /* repeated: how many */
} segment;

typedef struct {
    double sample_rate;
    double cycle_frames;  /* of a tone, which hides any number of them; else 0 */
    double length_frames; /* of a reference; else 0 */
    thock_span sounding;  /* of a reference, from its first audible frame to its last */
    bool dies_away;       /* it is no longer than an effect, and far quieter towards its end */
    bool may_be_effect;   /* it is as short, and ends quietly, as a bar of drums does too */
    bool is_tone;         /* it is steady, so that a jump may be any number of cycles off */
    int own_channel;      /* of the reference; GLITCH_MIXED_DOWN if any will do */
    int64_t proof_frames; /* that must be heard clearly before the first segment counts */
    bool is_altered;      /* by a codec or a filter */
} naming_rules;

/* What lies between one trusted segment and the next. */
typedef struct {
    size_t next; /* the index of that segment; the count if there is none */
    bool has_glitch, starts_play;
    glitch found;
    thock_span unchecked;
} seam;

/* `list[0]` is trusted, unless `is_opening`: then the list starts with the recording. */
seam name_seam(const naming_rules *rules, const segment *list, size_t count, bool is_opening);

/* Whether a matched segment is a glitch in itself: a second copy, or another channel's sound. */
bool name_segment(const naming_rules *rules, const segment *matched, glitch *found);

#endif

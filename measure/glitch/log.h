/* The glitches found so far: one entry a fault, in bounded memory. */
#ifndef MEASURE_GLITCH_LOG_H
#define MEASURE_GLITCH_LOG_H

#include "measure/glitch/audio.h"

typedef enum {
    GLITCH_DROPOUT,
    GLITCH_STUTTER,
    GLITCH_SKIP,
    GLITCH_POP,
    GLITCH_CLIPPING,
    GLITCH_ZIPPER,
    GLITCH_DOUBLE_TRIGGER,
    GLITCH_FAULT, /* the sound broke, or was replaced, in a way that has no name here */
    GLITCH_LOST_CHANNEL,
    GLITCH_SWAP,
    GLITCH_INVERTED_CHANNEL,
    GLITCH_LATE_CHANNEL,
    GLITCH_MONO,
    GLITCH_KIND_COUNT
} glitch_kind;

enum {
    GLITCH_MAX_LISTED = 10000, /* later ones are only counted */
    GLITCH_MAX_WAVEFORMS = 24,
    GLITCH_WAVEFORM_POINTS = 400,
};

/* The lowest and highest sample in each step. */
typedef struct {
    int64_t first_frame, step_frames;
    float min[GLITCH_WAVEFORM_POINTS], max[GLITCH_WAVEFORM_POINTS];
} glitch_waveform;

typedef struct {
    glitch_kind kind;
    thock_span span;   /* in the recording; empty for a skip */
    int64_t frames;    /* the length, or what repeats, was lost, or lies between steps or copies */
    uint32_t channels; /* bit 0 is the first */
    size_t order;      /* in which it was found, from 0 */
    bool in_source;
    bool is_faint;           /* a codec, a filter or the music itself could have made it */
    bool recurs;             /* it is one of a regular series */
    int64_t delay_frames;    /* how much later the sound runs afterwards */
    int64_t distance_frames; /* stutter: how far back the repeated sound was first heard */
    double cycle_frames;     /* skip in a tone: any number of these may be lost besides; else 0 */
    int64_t count;           /* clipping: the samples cut, or 0 if it is soft; zipper: the steps */
    double peak;             /* pop: its size; clipping: the ceiling */
    double gain_db;          /* zipper, or a pop that is a gain step: the change; a second copy's */
    const glitch_waveform *waveform; /* may be NULL; belongs to the log */
} glitch;

typedef struct {
    const glitch_audio *audio;
    glitch *items;
    size_t listed;
    size_t count, kind_counts[GLITCH_KIND_COUNT], in_source_count;
    size_t faint_counts[GLITCH_KIND_COUNT];
    glitch_waveform *waveforms;
} glitch_log;

/* False when memory runs out. Nothing else allocates. */
bool glitch_log_init(glitch_log *log, const glitch_audio *audio);
void glitch_log_free(glitch_log *log);

/* Adds the glitch, or joins it to the entry that the same fault has on another channel. */
void glitch_log_add(glitch_log *log, int channel, glitch found);

static inline void glitch_log_add_span(glitch_log *log, int channel, glitch_kind kind,
                                       thock_span span)
{
    glitch_log_add(log, channel, (glitch){kind, span, .frames = span.end - span.first});
}

/* Puts the entries in order of time, after the last one was added. */
void glitch_log_sort(glitch_log *log);

/* `kinds` has a bit for each. */
void glitch_log_drop_faint(glitch_log *log, uint32_t kinds);

#endif

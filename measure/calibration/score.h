/* The check's hits, judged and scored as a rhythm game would. */
#ifndef MEASURE_CALIBRATION_SCORE_H
#define MEASURE_CALIBRATION_SCORE_H

#include "measure/calibration/sounds.h"

#include <stdbool.h>

typedef enum { HIT_PERFECT, HIT_GREAT, HIT_GOOD, HIT_MISS, HIT_GRADES } hit_grade;

/* The largest error that gets that grade. */
double hit_window_ms(hit_grade grade);
hit_grade grade_hit(double error_ms);

/* {0} is the start. Its times count from the piece's first beat, with the offset applied. */
typedef struct {
    bool is_hit[PIECE_NOTES];
    double error_ms[PIECE_NOTES]; /* positive is late */
    size_t judged;                /* the notes before this were hit, or have gone by */
} check_hits;

/* A tap takes the next note if that is within half a beat; any other is ignored. */
void check_tap(check_hits *hits, double at_ms);
void check_pass_time(check_hits *hits, double now_ms);

typedef struct {
    double percent; /* of the notes judged so far */
    size_t counts[HIT_GRADES];
    size_t combo;
} check_score;

/* With every hit `later_ms` later than it was. */
check_score score_check(const check_hits *hits, double later_ms);

#endif

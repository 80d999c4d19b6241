#include "measure/calibration/score.h"

#include <math.h>

/* Near those of StepMania's Judge 4: 22.5, 45 and 90 ms. */
static const struct {
    double window_ms, percent;
} GRADES[HIT_GRADES] = {{25, 100}, {50, 70}, {100, 30}, {INFINITY, 0}};

static const double REACH_MS = CALIBRATION_BEAT_MS / 2.0;

double hit_window_ms(hit_grade grade)
{
    return GRADES[grade].window_ms;
}

hit_grade grade_hit(double error_ms)
{
    hit_grade grade = HIT_PERFECT;
    while (fabs(error_ms) > GRADES[grade].window_ms)
        grade++;
    return grade;
}

static double next_error_ms(const check_hits *hits, double at_ms)
{
    return at_ms - piece_beat_ms(PIECE_BAR_BEATS + hits->judged);
}

void check_pass_time(check_hits *hits, double now_ms)
{
    while (hits->judged < PIECE_NOTES && next_error_ms(hits, now_ms) > REACH_MS)
        hits->judged++;
}

void check_tap(check_hits *hits, double at_ms)
{
    check_pass_time(hits, at_ms);
    if (hits->judged == PIECE_NOTES || next_error_ms(hits, at_ms) < -REACH_MS)
        return;
    hits->error_ms[hits->judged] = next_error_ms(hits, at_ms);
    hits->is_hit[hits->judged++] = true;
}

check_score score_check(const check_hits *hits, double later_ms)
{
    check_score score = {0};
    for (size_t note = 0; note < hits->judged; note++) {
        hit_grade grade =
            hits->is_hit[note] ? grade_hit(hits->error_ms[note] + later_ms) : HIT_MISS;
        score.percent += GRADES[grade].percent / (double)hits->judged;
        score.counts[grade]++;
        score.combo = grade == HIT_MISS ? 0 : score.combo + 1;
    }
    return score;
}

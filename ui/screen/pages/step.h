/* The step page. step.c runs it, and step_draw.c and step_check.c draw it. */
#ifndef UI_SCREEN_PAGES_STEP_H
#define UI_SCREEN_PAGES_STEP_H

#include "ui/results/calibration_words.h"
#include "ui/screen/pages/pages.h"

typedef struct {
    calibration_phase phase; /* as last seen */
    bool paused_by_focus;
    bool drew_cue;
    int64_t finished_ns;
    tap_choice pad_choice; /* a single step starts at once, so it learns the button as it runs */
    bool pressed_another;
    bool is_dragging; /* the dial, which the pointer last turned at `drag_ms` */
    double drag_ms;
} step_view;

static inline bool step_is_under_way(calibration_phase phase)
{
    return phase == PHASE_PREPARING || phase == PHASE_RUNNING;
}

static inline bool step_needs_device(const app *ui)
{
    return !ui->sound.output && ((const step_view *)ui->state)->phase != PHASE_FINISHED;
}

/* The ball of the sight step, which in the dial can stand in for the flash. */
typedef struct {
    double height;       /* 0 at the floor, 1 at the top of the bounce that spans the rest */
    double opacity;      /* it fades once the beats are over */
    double since_cue_ms; /* since the latest bounce or flash; infinite if there was none of late */
} step_ball;

step_ball step_ball_at(const calibration_flow *flow, int64_t frame_ns);

void step_page_draw(app *ui, scene *frame, box area);

/* The running check, and from the top of *area both scores of a finished one. */
void step_draw_check(const app *ui, scene *frame, box area, const char *lead, double since_tap_ms);
void step_draw_scores(scene *frame, box *area, const step_result *result);

#endif

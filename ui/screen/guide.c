#include "ui/screen/guide.h"

void guide_pass_step(guide *way)
{
    if (way->step == STEP_CHECK || way->step == STEP_DIAL || way->comparison.is_timing_pictures)
        way->steps_done = true;
    else
        way->step = way->step == STEP_SIGHT || way->check_comes_next ? STEP_CHECK : STEP_SIGHT;
}

void guide_start_at(guide *way, calibration_step step)
{
    way->profile_known = true;
    way->steps_done = way->check_comes_next = false;
    way->step = step;
}

#include "ui/screen/guide.h"

guide_stop guide_next_stop(const guide *way)
{
    if (!way->output_known)
        return ASK_OUTPUT;
    if (!way->set_up_known)
        return ASK_SET_UP;
    if (way->steps_done)
        return SHOW_RESULT;
    return way->step == STEP_SOUND && !way->microphone_asked ? ASK_MICROPHONE : RUN_STEP;
}

void guide_pass_step(guide *way)
{
    if (way->step == STEP_CHECK)
        way->steps_done = true;
    else
        way->step++;
}

void guide_start_at(guide *way, calibration_step step)
{
    way->set_up_known = true;
    way->steps_done = false;
    way->step = step;
}

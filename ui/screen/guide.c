#include "ui/screen/guide.h"

guide_stop guide_next_stop(const guide *way)
{
    if (!way->output_known)
        return ASK_OUTPUT;
    if (!way->set_up_known)
        return ASK_SET_UP;
    if (way->steps_done)
        return SHOW_RESULT;
    if (way->step == STEP_SOUND && !way->microphone_asked)
        return ASK_MICROPHONE;
    return way->step != STEP_DIAL && way->button.id == NO_TAP_BUTTON ? ASK_BUTTON : RUN_STEP;
}

void guide_pass_step(guide *way)
{
    if (way->step == STEP_CHECK || way->step == STEP_DIAL)
        way->steps_done = true;
    else
        way->step = way->step == STEP_SIGHT || way->check_comes_next ? STEP_CHECK : STEP_SIGHT;
}

void guide_start_at(guide *way, calibration_step step)
{
    way->set_up_known = true;
    way->steps_done = way->check_comes_next = false;
    way->step = step;
}

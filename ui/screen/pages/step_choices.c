#include "ui/screen/pages/step_choices.h"

#include "measure/calibration/grade.h"
#include "ui/screen/pages/pages.h"

step_choices step_choices_for(const step_result *result)
{
    if (result->error.status != THOCK_OK)
        return (step_choices){2, {CHOICE_AGAIN, CHOICE_GO_ON}, {"Try again", "Skip this step"}};
    if (result->step == STEP_DIAL && !result->dial_unmoved)
        return (step_choices){2, {CHOICE_GO_ON, CHOICE_TAKE_BACK}, {"Use it", "Keep what I had"}};
    if (result->step == STEP_CHECK && grade_check(result) == CHECK_FAILED)
        return (step_choices){3,
                              {CHOICE_APPLY_RESIDUAL, CHOICE_REDO_SOUND, CHOICE_GO_ON},
                              {"Correct the offset", "Redo the sound step", "Leave it"}};
    if (result->step != STEP_CHECK && grade_offset(result->figure) == GRADE_TOO_EARLY)
        return (step_choices){2, {CHOICE_AGAIN, CHOICE_TAKE_BACK}, {"Try again", "Skip this step"}};
    if (result->step == STEP_CHECK ? grade_check(result) == CHECK_HABIT_ONLY
                                   : result->step == STEP_SOUND && result->bias.method)
        return (step_choices){
            2, {CHOICE_GO_ON, CHOICE_OWN_FEEL}, {"Keep the true delay", "Use my own feel"}};
    return (step_choices){1, {CHOICE_GO_ON}, {"Continue"}};
}

void step_choose(app *ui, step_choice choice)
{
    calibration_flow *flow = calibrator_flow(ui->sound);
    if (choice == CHOICE_AGAIN || choice == CHOICE_TAKE_BACK)
        flow_take_back_step(flow);
    if (choice == CHOICE_OWN_FEEL)
        flow_use_own_feel(flow);
    if (choice == CHOICE_APPLY_RESIDUAL)
        flow_apply_residual(flow);

    if (choice == CHOICE_REDO_SOUND) {
        guide_start_at(&ui->guide, STEP_SOUND);
        ui->guide.check_comes_next = true;
    } else if (choice != CHOICE_AGAIN) {
        guide_pass_step(&ui->guide);
    }
    follow_guide(ui);
}

/* From where the player stands to the page that comes next. */
#include "ui/screen/pages/pages.h"

void follow_guide(app *ui)
{
    static const page *const PAGES[] = {[ASK_OUTPUT] = &output_page,
                                        [ASK_SET_UP] = &profiles_page,
                                        [ASK_MICROPHONE] = &microphone_page,
                                        [ASK_BUTTON] = &button_page,
                                        [RUN_STEP] = &step_page,
                                        [SHOW_RESULT] = &result_page};
    app_go(ui, PAGES[guide_next_stop(&ui->guide)]);
}

/* Every page. */
#ifndef UI_SCREEN_PAGES_PAGES_H
#define UI_SCREEN_PAGES_PAGES_H

#include "ui/screen/app.h"

extern const page home_page;
extern const page more_page;

/* The calibration by taps, in order. */
extern const page output_page;
extern const page profiles_page;
extern const page profile_page;
extern const page microphone_page;
extern const page button_page;
extern const page step_page;
extern const page result_page;
extern const page name_page;
extern const page games_page;
extern const page game_page;

/* The comparison of two outputs without taps, in order. */
extern const page compare_microphone_page;
extern const page compare_output_page;
extern const page compare_listen_page;
extern const page compare_result_page;
extern const page compare_name_page;

extern const page clocks_page;
extern const page loopback_page;
extern const page settings_page;
extern const page trouble_page;

/* Asked over another page. */
extern const page leave_question;
extern const page quit_question;

#endif

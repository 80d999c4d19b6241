/* Every page. Each is defined in the file of its name. */
#ifndef UI_SCREEN_PAGES_PAGES_H
#define UI_SCREEN_PAGES_PAGES_H

#include "ui/screen/app.h"

extern const page home_page;

/* The guided way, in order. */
extern const page output_page;
extern const page profiles_page;
extern const page profile_page;
extern const page microphone_page;
extern const page step_page;
extern const page result_page;
extern const page name_page;
extern const page games_page;
extern const page game_page;

extern const page clocks_page;
extern const page loopback_page;
extern const page settings_page;
extern const page trouble_page;

#endif

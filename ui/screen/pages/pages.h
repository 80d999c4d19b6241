/* Every page, the ways between them, and all that a page needs to draw itself. */
#ifndef UI_SCREEN_PAGES_PAGES_H
#define UI_SCREEN_PAGES_PAGES_H

#include "ui/screen/chrome.h"
#include "ui/screen/playback.h"

extern const page home_page;
extern const page add_page;
extern const page switch_page; /* carries out ui->picked.switching */
extern const page follow_page;
extern const page name_page; /* carries out ui->picked.naming */

extern const page profiles_page;
extern const page profile_page; /* these two are about ui->guide.profile */
extern const page type_in_page;

extern const page games_page;
extern const page game_page; /* these two are about ui->picked.game */
extern const page game_folder_page;

/* The calibration by taps, in order. */
extern const page output_page;
extern const page microphone_page;
extern const page button_page;
extern const page step_page;
extern const page result_page;

/* The comparison of two outputs without taps, in order. */
extern const page compare_microphone_page;
extern const page compare_output_page;
extern const page compare_listen_page;
extern const page compare_result_page;
extern const page compare_picture_page;

extern const page more_page;
extern const page video_page; /* reads ui->picked.video, or asks for one */
extern const page clocks_page;
extern const page loopback_page;
extern const page trouble_page;

extern const page quit_question; /* asked over another page */

/* To the next page of the calibration, once a page has put its answer into ui->guide. */
void app_go_on(app *ui);

/* Goes back or forward to `step`, for a saved profile or to do it again. */
void guide_start_at(guide_state *guide, calibration_step step);

/* Takes the status of a call that put its reason into ui->failure. A failure leads to the trouble
 * page, which offers the current page again. */
bool app_succeeds(app *ui, thock_status status);

/* Both ask before a result is lost. */
void app_leave(app *ui);
void app_close(app *ui);

void app_drop_file(app *ui, const char *path);

#endif

/* The output that the pages play on. */
#ifndef UI_SCREEN_PLAYBACK_H
#define UI_SCREEN_PLAYBACK_H

#include "ui/screen/app.h"

/* Closes the output, looks at the devices afresh, and settles on the one that was asked for, the
 * one that games use, or else the virtual one. */
thock_status playback_find_output(app *ui, thock_error *error);
thock_status playback_find_output_in(app *ui, const audio_devices *devices, thock_error *error);

/* Keeps ui->output.games_output up to date, and says whether it changed. Cheap unless it did. */
bool playback_follow_system(app *ui);

/* `device` is one of `devices`. */
picked_device playback_pick(const audio_devices *devices, const audio_device *device);

/* It is opened by the next playback_open. */
void playback_choose_output(app *ui, const audio_devices *devices, const audio_device *device);
thock_status playback_choose_output_of(app *ui, const thock_profile *profile, thock_error *error);

/* These open the output if need be. On failure, ui->output.trouble says why. */
bool playback_open(app *ui);
void playback_test_click(app *ui);
void playback_turn_volume(app *ui, int by); /* with a test click */

/* Keeps an open output going. If it is lost, ui->output.trouble says so. */
void playback_poll(app *ui, int64_t now_ns);

/* Saves what the steps found, with the display and the keys that they used. */
thock_status playback_save(app *ui, const char *name, thock_error *error);

#endif

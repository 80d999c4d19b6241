/* The output that the pages play on. */
#ifndef UI_SCREEN_PLAYBACK_H
#define UI_SCREEN_PLAYBACK_H

#include "ui/screen/app.h"

/* Settles on the output that was asked for, the one that games use or, with no sound card, the
 * virtual one. */
thock_status playback_find_output(app *ui, thock_error *error);

/* `device` is one of `devices`. It is opened by the next playback_open. */
void playback_choose_output(app *ui, const audio_devices *devices, const audio_device *device);

/* Both open the output if need be. On failure, ui->sound_trouble says why. */
bool playback_open(app *ui);
void playback_test_click(app *ui);

/* Keeps an open output going. If it is lost, ui->sound_trouble says so. */
void playback_poll(app *ui, int64_t now_ns);

/* Saves what the steps found, with the display and the keys that they used. */
thock_status playback_save(app *ui, const char *name, thock_error *error);

#endif

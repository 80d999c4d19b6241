/* The outputs or the inputs, as a menu. */
#ifndef UI_SCREEN_PAGES_DEVICE_LIST_H
#define UI_SCREEN_PAGES_DEVICE_LIST_H

#include "ui/screen/app.h"

typedef struct {
    audio_devices devices;
    const audio_device *shown[AUDIO_MAX_DEVICES];
    int count;
} device_list;

/* Closes the output, since a new device is seen only then, and looks afresh. It leaves out
 * monitors, and the virtual device unless that is in use. On failure it goes to the trouble page
 * and returns false. */
bool device_list_look(app *ui, device_list *found, audio_direction direction);

/* Puts the focus on the device of that name, if it is there. */
void device_list_focus(app *ui, const device_list *found, const char *name);

/* A row for each, with its index in `shown` as its item, and a key to look again. `ticked` gets a
 * tick, and may be NULL. */
void device_list_add_rows(const app *ui, button_list *list, const device_list *found,
                          void (*action)(app *ui), const audio_device *ticked);

#endif

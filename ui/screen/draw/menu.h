/* A scrolling list with one row in focus. */
#ifndef UI_SCREEN_DRAW_MENU_H
#define UI_SCREEN_DRAW_MENU_H

#include "ui/screen/draw/scene.h"

typedef struct {
    const char *title;
    const char *detail; /* a second line, or NULL */
    const char *note;   /* before the value, or NULL */
    const char *value;  /* at the right, or NULL */
    const char *prompt; /* makes the title a text field, and shows while that is empty */
    colour tint;        /* of the note, or else of the value; 0 is the usual */
    bool adjustable;    /* the value has arrows beside it */
    bool pressable;
} menu_row;

/* {0} starts at the top. */
typedef struct {
    int focus;
    int first; /* the top row shown */
} menu;

typedef struct {
    menu_row (*row_at)(const void *context, int index);
    const void *context;
    int count;
    bool has_focus;
} menu_source;

/* From the top of *area, and cuts off what it uses. */
void menu_draw(scene *frame, menu *list, box *area, const menu_source *source);

#endif

/* A scrolling list with one row in focus, and a row of buttons that works alike. */
#ifndef UI_SCREEN_DRAW_MENU_H
#define UI_SCREEN_DRAW_MENU_H

#include "ui/screen/draw/scene.h"

typedef struct {
    const char *title;
    const char *detail; /* a second line, or NULL */
    const char *value;  /* at the right, or NULL */
    bool adjustable;    /* the value has arrows beside it */
    const char *prompt; /* makes the title a text field, and shows while that is empty */
    colour tint;        /* of the value; 0 is the usual */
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
void menu_draw_from(scene *frame, menu *list, box *area, const menu_source *source);

/* Moves the focus. True when the event chooses the row in focus. */
bool menu_act(menu *list, int count, const input_event *event);

void menu_draw(scene *frame, menu *list, box area, const menu_row *rows, int count);

/* What `count` rows like `row` need in order not to scroll. */
double menu_height(const menu_row *row, int count);

/* The buttons are cut off the bottom of *area. Any of the four directions moves the focus. */
bool choices_act(menu *list, int count, const input_event *event);
void choices_draw(scene *frame, const menu *list, box *area, const char *const *labels, int count);

#endif

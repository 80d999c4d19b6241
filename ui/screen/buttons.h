/* A page lists its buttons once. From that list come the rows, the large choices at its foot, the
 * keys named along the bottom, and what each press does. */
#ifndef UI_SCREEN_BUTTONS_H
#define UI_SCREEN_BUTTONS_H

#include "calib/support/error.h"
#include "ui/screen/draw/scene.h"

typedef struct app app;
typedef struct page page;

/* With no action, page or turn, it only names input that the page takes for itself. */
typedef struct {
    const char *label;
    void (*action)(app *ui);
    const page *opens;             /* after the action */
    void (*turn)(app *ui, int by); /* by ← and →, or ↑ and ↓ for a key */
    int item;                      /* tells apart buttons with one action */
    control key;          /* CONTROL_LEFT stands for ← and →, CONTROL_UP for ↑ and ↓ */
    const char *key_name; /* NULL: the input layer's */
    bool unnamed;         /* its key works, but is not shown */
    bool writes;          /* the second half of a double press does not reach it */

    /* For a row; each may be left out. */
    const char *detail; /* a second line */
    const char *note;   /* before the value */
    const char *value;  /* at the right, between arrows if the row turns */
    const char *prompt; /* makes the label a text field, and shows while that is empty */
    colour tint;        /* of the note, or else of the value */
} button;

enum { MAX_ROWS = 2048, MAX_CHOICES = 5, MAX_KEYS = 8, MAX_HINTS = MAX_CHOICES + MAX_KEYS + 3 };

typedef struct {
    button rows[MAX_ROWS], choices[MAX_CHOICES], keys[MAX_KEYS];
    int row_count, choice_count, key_count;
    const char *enter_label; /* what Enter is said to do; NULL: "OK" */
    char text[32768];
    size_t text_used;
} button_list;

/* {0} is on the first row, or on the first choice where there is no row. */
typedef struct {
    int row, choice;
    int top_row; /* the first one shown */
    bool on_choices;
} button_focus;

void buttons_clear(button_list *list);

/* ADD_CHOICE(list, "Save", save, .writes = true). The first choice is the page's main one, and
 * Enter on a row with no action of its own presses it. */
#define ADD_ROW(list, ...) buttons_add_row(list, (button){.label = __VA_ARGS__})
#define ADD_CHOICE(list, ...) buttons_add_choice(list, (button){.label = __VA_ARGS__})
#define ADD_KEY(list, key, ...) buttons_add_key(list, key, (button){.label = __VA_ARGS__})
void buttons_add_row(button_list *list, button row);
void buttons_add_choice(button_list *list, button choice);
void buttons_add_key(button_list *list, control key, button keyed);

/* Text that lasts as long as the list. */
const char *buttons_text(button_list *list, const char *format, ...) THOCK_PRINTF(2, 3);

const button *buttons_with_key(const button_list *list, control key);

/* Moves the focus, and returns the button that the event presses or turns, or NULL. */
const button *buttons_find(const button_list *list, button_focus *focus, const input_event *event);

/* The keys to name. The last has no label. */
void buttons_hints(const button_list *list, const button_focus *focus, button hints[MAX_HINTS + 1]);

/* Each cuts what it uses off *area. */
void buttons_draw_rows(scene *frame, box *area, const button_list *list, button_focus *focus);
void buttons_draw_choices(scene *frame, box *area, const button_list *list,
                          const button_focus *focus);

#endif

/* A number that is typed into the row in focus. */
#ifndef UI_SCREEN_PAGES_NUMBER_FIELD_H
#define UI_SCREEN_PAGES_NUMBER_FIELD_H

#include "ui/screen/app.h"

/* {0} is empty. */
typedef struct {
    char typed[8];
    int row;
} number_field;

/* For a page's `take`. True if the event edited the field; *value_ms is then its number, or NaN if
 * it holds none. Any arrow empties it. */
bool number_field_take(app *ui, number_field *field, const input_event *event, double *value_ms);

/* What is being typed into that row, or else `value`. */
const char *number_field_text(button_list *list, const number_field *field, int row,
                              const char *value);

#endif

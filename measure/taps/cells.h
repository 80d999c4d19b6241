/* Rows and cells of a table as spreadsheets save it. */
#ifndef MEASURE_TAPS_CELLS_H
#define MEASURE_TAPS_CELLS_H

#include <stdbool.h>
#include <stddef.h>

/* Points into the text; trimmed, and without its quotes. */
typedef struct {
    const char *text;
    size_t length;
} table_cell;

typedef struct {
    const char *at, *end;
    size_t line;    /* of `at`, from 1 */
    char separator; /* ' ' stands for any run of blanks, and '\0' for a single column */
} table_cursor;

/* Takes one cell. False if it was the last of its row; the cursor is then on the next row. */
bool table_take_cell(table_cursor *cursor, table_cell *cell);

/* A cursor over the next line alone, which is taken. */
table_cursor table_take_line(table_cursor *cursor);

/* Compares its letters and digits, in either case, with `word`: "Tap (ms)" spells "tapms". */
bool cell_spells(table_cell cell, const char *word);

/* What the numbers of a table show of their marks. Start from {0}. */
typedef struct {
    char decimal;   /* '.' or ',' once a number has proved it */
    char undecided; /* seen only as in 1,200, which may be a thousand or a fraction */
    bool mixed;     /* both were proved */
} number_marks;

void marks_learn(number_marks *marks, table_cell cell);

/* Any mark but `decimal` must group thousands. A unit "ms" may follow. */
bool cell_number(table_cell cell, char decimal, double *value);

#endif

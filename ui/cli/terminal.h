/* Words for a person. Control characters other than \n are never passed on. */
#ifndef UI_CLI_TERMINAL_H
#define UI_CLI_TERMINAL_H

#include "ui/fields/fields.h"

/* To stdout, as given. */
void cli_print(const char *format, ...) THOCK_PRINTF(1, 2);

/* To stdout, wrapped between words, each line indented, and with a line end. */
void cli_paragraph(int indent, const char *format, ...) THOCK_PRINTF(2, 3);

/* Likewise, with `label` in the first line's indent. */
void cli_labelled(const char *label, int indent, const char *format, ...) THOCK_PRINTF(3, 4);

/* A labelled line for each main field that has a value, or with `details` for each field that has
 * a label. A list is a table of its items' main fields. */
void print_fields(const json_t *object, const field *table, bool details);
void print_field(const json_t *object, const field *row, int indent); /* one such line */
void print_table(field_list items, const field *table);

/* From now on all of those print nothing, so that stdout holds the JSON alone. */
void cli_hide_text(void);

/* How wide the text is on a line. */
int cli_columns(const char *text);

/* One line to stderr. */
void cli_tell(const char *format, ...) THOCK_PRINTF(1, 2);

/* Rewrites one line on stderr, if that is a terminal. Any other output clears it. */
void cli_progress(const char *format, ...) THOCK_PRINTF(1, 2);
void cli_clear_progress(void);

/* From now on, only cli_tell and cli_progress reach stderr. */
void cli_hide_chatter(void);

#endif

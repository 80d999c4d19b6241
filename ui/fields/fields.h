/* A result's fields, listed once. The list gives its JSON; the text and the report's tables are
 * drawn from that JSON by the same list, so a saved result reads as a fresh one does.
 *
 *     #define STEP_ROWS(X)                                                        \
 *         X(at_s, NUMBER, step->at_s, "At", UNIT_S, .margin = &STEP.at_margin_s)  \
 *         X(at_margin_s, NUMBER, step->margin_s, NULL, UNIT_S)
 *     DECLARE_FIELDS(STEP, STEP_ROWS);                                  in the header
 *     DEFINE_FIELDS(STEP, STEP_ROWS, step_json(const delay_step *step)) in its source
 *     field_number(json, &STEP.at_s)                                    to read one back
 *
 * A row is the key, the kind, the value, and then the members of `field` from `label` on. */
#ifndef UI_FIELDS_FIELDS_H
#define UI_FIELDS_FIELDS_H

#include "calib/support/summary.h"
#include "ui/fields/prose.h"

#include <jansson.h>
#include <stdbool.h>

typedef enum {
    FIELD_NUMBER,  /* a double; NaN is null */
    FIELD_COUNT,   /* any integer */
    FIELD_TEXT,    /* any bytes; NULL is null */
    FIELD_FLAG,    /* a bool */
    FIELD_RANGE,   /* (lowest, highest) */
    FIELD_SUMMARY, /* a thock_summary */
    FIELD_OBJECT,  /* a new json_t, whose fields are `inner` if it is shown; NULL is null */
    FIELD_PART,    /* likewise, but its fields join this object's; NULL adds none */
    FIELD_LIST     /* (count, the new json_t of item `i`); a NULL item is passed over */
} field_kind;

typedef enum { UNIT_NONE, UNIT_MS, UNIT_S, UNIT_FRAMES, UNIT_PPM, UNIT_DB, UNIT_HZ } field_unit;

typedef struct field {
    const char *key; /* NULL ends a table */
    field_kind kind;
    const char *label; /* NULL: in the JSON alone */
    field_unit unit;
    const struct field *margin; /* its ±, in the same object; that sets the decimals shown */
    const struct field *inner;  /* the table of an object, a part, or a list's items */
    int decimals;               /* shown where there is no ±; 0: the unit's */
    bool with_spread;           /* of a summary, as a table's last column */
    bool is_main;               /* shown without --details, and as a headline in the report */
    bool is_optional;           /* left out of the JSON, rather than null */
} field;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, signatures and pairs */
#define FIELD_MEMBER(key, ...) field key;
#define FIELD_SLOT(key, ...) char key;
#define DECLARE_FIELDS(NAME, ROWS)                         \
    extern const union NAME##_fields {                     \
        struct {                                           \
            ROWS(FIELD_MEMBER)                             \
        };                                                 \
        field rows[sizeof(struct {ROWS(FIELD_SLOT)}) + 1]; \
    } NAME

#define FIELD_ROW(name, type, value, ...) {.key = #name, .kind = FIELD_##type, __VA_ARGS__},
#define FIELD_PUT(name, type, value, ...) \
    FIELD_PUT_##type(fields_object, &fields_table->name, value);
#define DEFINE_FIELDS(NAME, ROWS, signature)                      \
    const union NAME##_fields NAME = {.rows = {ROWS(FIELD_ROW)}}; \
    json_t *signature                                             \
    {                                                             \
        const union NAME##_fields *fields_table = &(NAME);        \
        json_t *fields_object = json_object();                    \
        ROWS(FIELD_PUT)                                           \
        return fields_object;                                     \
    }
#define DEFINE_PRIVATE_FIELDS(NAME, ROWS, signature) \
    static json_t *signature;                        \
    DEFINE_FIELDS(NAME, ROWS, signature)

#define FIELD_BOTH(first, second) first, second
#define FIELD_FIRST(first, second) (first)
#define FIELD_SECOND(first, second) (second)
#define FIELD_PUT_NUMBER(to, row, value) field_put(to, row, json_in_unit(value, (row)->unit))
#define FIELD_PUT_COUNT(to, row, value) field_put(to, row, json_integer((json_int_t)(value)))
#define FIELD_PUT_TEXT(to, row, value) field_put(to, row, json_text(value))
#define FIELD_PUT_FLAG(to, row, value) field_put(to, row, json_boolean(value))
#define FIELD_PUT_RANGE(to, row, pair) field_put(to, row, json_range(FIELD_BOTH pair, (row)->unit))
#define FIELD_PUT_SUMMARY(to, row, value) field_put(to, row, json_summary_in(value, (row)->unit))
#define FIELD_PUT_OBJECT field_put
#define FIELD_PUT_PART field_put
#define FIELD_PUT_LIST(to, row, pair)                                    \
    do {                                                                 \
        json_t *fields_list = json_array();                              \
        for (size_t i = 0, items = FIELD_FIRST pair; i < items; i++)     \
            (void)json_array_append_new(fields_list, FIELD_SECOND pair); \
        field_put(to, row, fields_list);                                 \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each of these returns a new reference. */
json_t *json_number(double value, int decimals); /* null for NaN or infinity */
json_t *json_in_unit(double value, field_unit unit);
json_t *json_text(const char *text); /* any bytes, made valid UTF-8; null for NULL */
json_t *json_range(double lowest, double highest, field_unit unit);
json_t *json_summary_in(thock_summary summary, field_unit unit); /* null for n = 0 */

static inline const char *text_or_null(const char *text)
{
    return text[0] ? text : NULL;
}

/* Takes `value`. */
void field_put(json_t *object, const field *row, json_t *value);

/* Reading back. A field that is absent, or of the wrong kind, reads as NaN, NULL or empty. */
json_t *field_value(const json_t *object, const field *row);
double number_of(const json_t *value); /* NaN unless thock could have written it */
double field_number(const json_t *object, const field *row); /* a summary's is its median */
const char *field_text(const json_t *object, const field *row, const char *otherwise);
bool field_flag(const json_t *object, const field *row);
double field_lowest(const json_t *object, const field *row); /* of a range */
double field_highest(const json_t *object, const field *row);

/* The start of a list: only so much of any is shown. */
typedef struct {
    const json_t *array;
    size_t count;    /* to be shown */
    size_t left_out; /* after those */
} field_list;

field_list field_items(const json_t *object, const field *row, size_t most);
json_t *item_at(field_list list, size_t index);

/* A field of an item; with no `row`, the item itself. */
double item_number(field_list list, size_t index, const field *row);
const char *item_text(field_list list, size_t index, const field *row); /* "" if there is none */

/* The fields that are shown, in order, with those of parts and inner objects in their places: the
 * main ones, or with `details` all that have a label. */
typedef struct {
    const json_t *object;
    const field *row;
} shown_field;

enum { MOST_SHOWN_FIELDS = 96 };

size_t fields_shown(const json_t *object, const field *table, bool details,
                    shown_field shown[MOST_SHOWN_FIELDS]);

/* A field in words, rounded so that the truth stays within what is shown. */
typedef struct {
    char value[320]; /* "62.77 ± 0.56"; "" if there is none */
    const char *unit;
    char spread[128]; /* of a summary: "SD 1.20, from 0.10 to 7.00" */
} field_words;

field_words field_in_words(const json_t *object, const field *row);
const char *unit_name(field_unit unit);
prose field_heading(const field *column); /* "Delay, ms" */

#endif

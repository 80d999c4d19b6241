#include "calib/support/number.h"
#include "ui/screen/pages/parts.h"

#include <string.h>

bool number_field_take(app *ui, number_field *field, const input_event *event, double *value_ms)
{
    if (event->source != SOURCE_WINDOW && ui->page.typing == app_on_pad(ui))
        app_set_typing(ui, !app_on_pad(ui));
    bool edits = event->control == CONTROL_TYPE || event->control == CONTROL_ERASE;
    if ((event->control >= CONTROL_UP && event->control <= CONTROL_CONFIRM) ||
        (edits && field->row != ui->page.focus.row))
        field->typed[0] = '\0';
    if (!edits)
        return false;
    field->row = ui->page.focus.row;
    size_t length = strlen(field->typed);
    if (event->control == CONTROL_ERASE && length > 0)
        field->typed[--length] = '\0';
    for (const char *letter = event->text; *letter; letter++) {
        bool fits = (*letter >= '0' && *letter <= '9') || (length == 0 && *letter == '-') ||
                    (strchr(".,", *letter) && !strpbrk(field->typed, ".,"));
        if (fits && length + 1 < sizeof field->typed) {
            field->typed[length++] = *letter;
            field->typed[length] = '\0';
        }
    }
    if (!thock_parse_number(field->typed, length, value_ms))
        *value_ms = NAN;
    return length > 0 || event->control == CONTROL_ERASE;
}

const char *number_field_text(button_list *list, const number_field *field, int row,
                              const char *value)
{
    return field->typed[0] && field->row == row ? buttons_text(list, "%s ms", field->typed)
                                                : buttons_text(list, "%s", value);
}

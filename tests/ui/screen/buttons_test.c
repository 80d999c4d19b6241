/* Which button a key, a controller or a pointer reaches. */
#include "tests/support/test.h"
#include "ui/screen/buttons.h"

static void act(app *ui)
{
    (void)ui;
}

static void turn(app *ui, int by)
{
    (void)ui;
    (void)by;
}

static void each_control_reaches_the_button_that_is_listed_for_it(void **state)
{
    (void)state;
    static button_list list;
    ADD_ROW(&list, "game", act);
    ADD_ROW(&list, "offset", .turn = turn);
    ADD_CHOICE(&list, "apply", act);
    ADD_CHOICE(&list, "undo", act);
    ADD_KEY(&list, CONTROL_BACK, "home", act);
    static const struct {
        control pressed;
        int pointed_at;
        const char *reached;
    } steps[] = {
        {CONTROL_CONFIRM, NO_ROW, "game"},
        {CONTROL_RIGHT, NO_ROW, ""},
        {CONTROL_DOWN, NO_ROW, ""},
        {CONTROL_RIGHT, NO_ROW, "offset"},
        {CONTROL_CONFIRM, NO_ROW, "apply"},
        {CONTROL_DOWN, NO_ROW, ""},
        {CONTROL_LEFT, NO_ROW, ""},
        {CONTROL_SPACE, NO_ROW, "undo"},
        {CONTROL_R, NO_ROW, ""},
        {CONTROL_BACK, NO_ROW, "home"},
        {CONTROL_DOWN, NO_ROW, ""},
        {CONTROL_CONFIRM, NO_ROW, "game"},
        {CONTROL_POINT, 1, ""},
        {CONTROL_LEFT, NO_ROW, "offset"},
        {CONTROL_CONFIRM, 0, "game"},
    };
    button_focus focus = {0};
    for (size_t step = 0; step < SDL_arraysize(steps); step++) {
        input_event event = {.control = steps[step].pressed,
                             .row = steps[step].pointed_at,
                             .placed = steps[step].pointed_at != NO_ROW};
        const button *found = buttons_find(&list, &focus, &event);
        const char *label = found ? found->label : "";
        require(strcmp(label, steps[step].reached) == 0, "step %d reached \"%s\"", (int)step,
                label);
    }
    buttons_clear(&list);
    assert_null(
        buttons_find(&list, &focus, &(input_event){.control = CONTROL_DOWN, .row = NO_ROW}));
    assert_null(
        buttons_find(&list, &focus, &(input_event){.control = CONTROL_CONFIRM, .row = NO_ROW}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_control_reaches_the_button_that_is_listed_for_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

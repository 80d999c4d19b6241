/* Cards that interrupt: before a result is lost, and after a failure. */
#include "ui/screen/chrome.h"
#include "ui/screen/pages/pages.h"

static const char LOSS[] = "What you have measured so far will be lost.";

static void skip_to_saving(app *ui)
{
    ui->guide.output_known = ui->guide.steps_done = true;
    app_go_on(ui);
}

/* Staying comes first and is also what Back does, so no button pressed twice loses anything. */
static void list_answers(const app *ui, button_list *list, button go)
{
    ADD_CHOICE(list, "Stay", app_dismiss);
    buttons_add_choice(list, go);
    if (app_has_new_offsets(ui) && ui->page.current != &result_page)
        ADD_CHOICE(list, "Save first", skip_to_saving);
    ADD_KEY(list, CONTROL_BACK, "Stay", app_dismiss);
}

static void leave_buttons(const app *ui, button_list *list)
{
    list_answers(ui, list, (button){"Leave", .opens = &home_page});
}

static void draw_leave(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    chrome_card(frame, chrome_page(ui, frame).body, "Leave without saving?", LOSS);
}

const page leave_question = {.name = "Leave", .buttons = leave_buttons, .draw = draw_leave};

static void quit_buttons(const app *ui, button_list *list)
{
    list_answers(ui, list, (button){"Quit", .action = app_end});
}

static void draw_quit(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    bool loses = app_has_unsaved_results(ui);
    chrome_card(frame, chrome_page(ui, frame).body, loses ? "Quit without saving?" : "Quit thock?",
                loses ? LOSS : "Everything is saved.");
}

const page quit_question = {.name = "Quit", .buttons = quit_buttons, .draw = draw_quit};

static void trouble_buttons(const app *ui, button_list *list)
{
    ADD_CHOICE(list, "Try again", .opens = ui->page.retry);
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}

static void draw_trouble(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    chrome_card(frame, chrome_page(ui, frame).body, "That did not work", ui->failure.message);
}

const page trouble_page = {.name = "Trouble", .buttons = trouble_buttons, .draw = draw_trouble};

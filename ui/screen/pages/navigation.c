/* What follows a page. Guided, every path starts and ends at Home, and none loses a result without
 * asking. A single step starts at once, and ends with its result or its error. */
#include "ui/screen/pages/pages.h"

static const char LOSS[] = "What you have measured so far will be lost.";

void guide_start_at(guide_state *guide, calibration_step step)
{
    guide->profile_known = true;
    guide->steps_done = guide->check_comes_next = false;
    guide->step = step;
}

void app_go_on(app *ui)
{
    const guide_state *guide = &ui->guide;
    if (!ui->guided)
        app_end(ui);
    else if (!guide->output_known)
        app_go(ui, &output_page);
    else if (guide->steps_done)
        app_go(ui, guide->comparison.is_timing_pictures ? &compare_picture_page : &result_page);
    else if (guide->step == STEP_SOUND && !guide->microphone_asked)
        app_go(ui, &microphone_page);
    else
        app_go(ui, guide->step != STEP_DIAL && guide->button.id == NO_TAP_BUTTON ? &button_page
                                                                                 : &step_page);
}

void app_drop_file(app *ui, const char *path)
{
    if (app_has_unsaved_results(ui) || ui->page.current == &step_page ||
        ui->page.current == &compare_listen_page) {
        app_toast(ui, "Finish measuring first, and then drop it again");
        return;
    }
    ui->picked.video = thock_make_path("%s", path);
    app_go(ui, &video_page);
}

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

static const page leave_question = {.name = "Leave",
                                    .title = "Leave without saving?",
                                    .lead = LOSS,
                                    .is_card = true,
                                    .buttons = leave_buttons};

void app_leave(app *ui)
{
    if (!ui->guided)
        app_cancel(ui);
    else if (app_has_unsaved_results(ui))
        app_ask(ui, &leave_question);
    else
        app_go(ui, &home_page);
}

static void quit_buttons(const app *ui, button_list *list)
{
    list_answers(ui, list, (button){"Quit", .action = app_end});
}

static void draw_quit(app *ui, scene *frame, box area)
{
    bool loses = app_has_unsaved_results(ui);
    chrome_card(frame, area, loses ? "Quit without saving?" : "Quit thock?",
                loses ? LOSS : "Everything is saved.");
}

const page quit_question = {.name = "Quit", .buttons = quit_buttons, .draw = draw_quit};

/* Closing it a second time needs no answer. */
void app_close(app *ui)
{
    ui->failure.status = THOCK_OK;
    if (!ui->guided)
        app_cancel(ui);
    else if (app_has_unsaved_results(ui) && ui->page.question != &quit_question)
        app_ask(ui, &quit_question);
    else
        app_end(ui);
}

static void trouble_buttons(const app *ui, button_list *list)
{
    ADD_CHOICE(list, "Try again", .opens = ui->page.retry);
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}

static void draw_trouble(app *ui, scene *frame, box area)
{
    chrome_card(frame, area, "That did not work", ui->failure.message);
}

const page trouble_page = {.name = "Trouble", .buttons = trouble_buttons, .draw = draw_trouble};

bool app_succeeds(app *ui, thock_status status)
{
    if (status == THOCK_OK)
        return true;
    ui->failure.status = status;
    ui->page.retry = ui->page.current;
    if (ui->guided)
        app_go(ui, &trouble_page);
    else
        app_end(ui);
    return false;
}

#include "ui/screen/run/question.h"

#include "ui/screen/chrome.h"
#include "ui/screen/pages/pages.h"

/* Staying comes first and is also what Back does, so no button pressed twice loses anything. */
enum { STAY, GO, SAVE_FIRST, ANSWER_COUNT };

static int answer_count(const app *ui)
{
    return app_has_new_offsets(ui) && ui->current != &result_page ? ANSWER_COUNT : SAVE_FIRST;
}

void question_act(app *ui, const input_event *event)
{
    app_question asked = ui->asking;
    bool answered = choices_act(&ui->answers, answer_count(ui), event);
    if (answered || event->does == ACTION_BACK)
        ui->asking = ASK_NOTHING;
    if (answered && ui->answers.focus == SAVE_FIRST)
        app_go(ui, &result_page);
    else if (answered && ui->answers.focus == GO && asked == ASK_TO_QUIT)
        app_quit(ui);
    else if (answered && ui->answers.focus == GO)
        app_go(ui, &home_page);
}

void question_draw(app *ui, scene *frame)
{
    static const hint hints[] = {
        {ACTION_LEFT, "Choose"}, {ACTION_CONFIRM, "OK"}, {ACTION_BACK, "Stay"}, {0}};
    bool quits = ui->asking == ASK_TO_QUIT;
    const char *const answers[ANSWER_COUNT] = {"Stay", quits ? "Quit" : "Leave", "Save first"};
    box area = chrome_page(ui, frame, hints).body;
    choices_draw(frame, &ui->answers, &area, answers, answer_count(ui));
    if (app_has_unsaved_results(ui))
        chrome_card(frame, area, quits ? "Quit without saving?" : "Leave without saving?",
                    "What you have measured so far will be lost.");
    else
        chrome_card(frame, area, "Quit thock?", "Everything is saved.");
}

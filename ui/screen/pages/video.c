/* How far the sound is from the picture, in a video that was dropped on the window. */
#include "ui/results/sync.h"
#include "ui/screen/pages/parts.h"

enum { PLOT_LEAST_HEIGHT = 120, MOST_MARKS = 400 };

typedef struct {
    background work;
    thock_path file;
    sync_result result;
} video_view;

static thock_status read_video(void *user)
{
    video_view *view = user;
    return sync_video(view->file.text, background_report, &view->work, &view->result,
                      &view->work.notices, &view->work.error);
}

static void enter(app *ui)
{
    video_view *view = ui->state;
    calibrator_close(&ui->sound);
    view->file = ui->picked.video;
    ui->picked.video.text[0] = '\0';
    if (view->file.text[0])
        background_start(&view->work, read_video, view);
}

static void leave(app *ui)
{
    video_view *view = ui->state;
    background_stop(&view->work);
    sync_free(&view->result);
}

static void poll(app *ui, int64_t now_ns)
{
    (void)now_ns;
    (void)background_poll(ui, &((video_view *)ui->state)->work);
}

static void buttons(const app *ui, button_list *list)
{
    const video_view *view = ui->state;
    ADD_KEY(list, CONTROL_BACK, view->work.run ? "Stop" : "Home", .opens = &home_page);
}

static void draw_hits(scene *frame, box area, const sync_result *result)
{
    size_t count = result->pairing.hit_count;
    lateness_plot plot = lateness_plot_begin(frame, area, "Each hit's sound, the first at the top",
                                             fmax(-result->summary.min, result->summary.max));
    for (size_t hit = 0; hit < count; hit += 1 + count / MOST_MARKS)
        lateness_plot_mark(frame, &plot, hit, count, result->pairing.hits[hit].delay_ms, 0);
}

static void draw_answer(scene *frame, box area, const video_view *view)
{
    bool has_answer = view->work.error.status == THOCK_OK;
    if (has_answer)
        text_paragraph(frame, &area, inked(TEXT_BODY, COLOUR_TEXT),
                       sync_verdict(&view->result, NULL).text);
    else
        chrome_message(frame, &area, view->work.error.message);
    box_cut_top(&area, SPACE);
    chrome_warnings(frame, &area, &view->work.notices);
    if (has_answer && area.height >= PLOT_LEAST_HEIGHT)
        draw_hits(frame, area, &view->result);
}

static void draw(app *ui, scene *frame, box area)
{
    const video_view *view = ui->state;
    if (!view->file.text[0]) {
        chrome_card(
            frame, area, "Drop a video here",
            "Record your screen, or film it with a phone, for ten hits or more. thock tells "
            "you how late the sound is.");
        return;
    }
    widget_title(frame, &area, ALIGN_LEFT, thock_last_name(view->file.text), "");
    if (view->work.run)
        background_draw(frame, area, &view->work, "Watching it");
    else
        draw_answer(frame, area, view);
}

const page video_page = {.name = "Video",
                         .state_bytes = sizeof(video_view),
                         .enter = enter,
                         .leave = leave,
                         .poll = poll,
                         .buttons = buttons,
                         .draw = draw};

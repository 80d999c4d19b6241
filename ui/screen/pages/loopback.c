/* The round trip through a cable or a microphone, with a level meter. */
#include "ui/results/loopback.h"
#include "calib/games/switch.h"
#include "calib/support/units.h"
#include "ui/screen/pages/parts.h"

#include <thock/time.h>

enum { REDRAW_MS = 33, METER_HEIGHT = 28, LEVEL_HEIGHT = 96 };
static const double SILENCE_DB = -90;

void loopback_watch_start(loopback_watch *watch, const loopback_config *config)
{
    *watch = (loopback_watch){
        .progress.input_db = -INFINITY, .loudest_db = -INFINITY, .started_ns = thock_now_ns()};
    if (loopback_start(config, &watch->test, &watch->trouble) != THOCK_OK)
        watch->test = NULL;
}

bool loopback_watch_poll(app *ui, loopback_watch *watch, int64_t now_ns)
{
    if (!watch->test || ui->page.question || now_ns - watch->polled_ns < ns_from_ms(REDRAW_MS))
        return false;
    watch->polled_ns = now_ns;
    watch->progress = loopback_poll(watch->test);
    watch->loudest_db = fmax(watch->loudest_db, watch->progress.input_db);
    ui->window.needs_frame = true;
    return true;
}

thock_status loopback_watch_finish(loopback_watch *watch, loopback_result *result)
{
    if (!watch->test)
        return THOCK_CANCELLED;
    loopback_cancel(watch->test);
    watch->trouble.status = loopback_finish(watch->test, result, &watch->notices, &watch->trouble);
    watch->test = NULL;
    return watch->trouble.status;
}

void draw_level_panel(scene *frame, box *area, const char *caption, const char *remark,
                      double level_db)
{
    box inside = widget_panel(frame, box_cut_top(area, LEVEL_HEIGHT));
    box_cut_top(area, SPACE_SMALL);
    widget_meter(frame, box_cut_bottom(&inside, METER_HEIGHT), level_db);
    box_cut_bottom(&inside, SPACE_SMALL);
    text_line(frame, inside, TEXT_LABEL, caption);
    text_line(frame, inside, flush_right(TEXT_SMALL), remark);
}

typedef struct {
    loopback_watch watch;
    bool measured;
    loopback_result result;
    char profile[THOCK_PROFILE_TEXT_BYTES]; /* that the result can be saved in, or "" */
} loopback_view;

static void start(app *ui)
{
    loopback_view *view = ui->state;
    *view = (loopback_view){0};
    loopback_watch_start(&view->watch, &(loopback_config){.route = ui->output.route});
}

static void finish(app *ui)
{
    loopback_view *view = ui->state;
    const audio_stream_info *stream = &view->result.stream;
    view->measured = loopback_watch_finish(&view->watch, &view->result) == THOCK_OK;
    if (view->measured && !stream->simulated && !stream->input_is_monitor)
        (void)thock_profile_of_output(stream->output, view->profile);
}

static void poll(app *ui, int64_t now_ns)
{
    loopback_watch *watch = &((loopback_view *)ui->state)->watch;
    if (loopback_watch_poll(ui, watch, now_ns) && watch->progress.phase == LOOPBACK_ENDED)
        finish(ui);
}

static void save(app *ui)
{
    loopback_view *view = ui->state;
    if (loopback_save(&view->result, view->profile, &view->watch.notices, &view->watch.trouble) ==
        THOCK_OK)
        app_toast(ui, "Saved in “%s”", view->profile);
}

static bool has_run(const loopback_view *view)
{
    return view->measured || view->watch.trouble.status != THOCK_OK;
}

static void buttons(const app *ui, button_list *list)
{
    const loopback_view *view = ui->state;
    if (!view->watch.test)
        ADD_CHOICE(list, has_run(view) ? "Measure again" : "Start", start);
    if (view->profile[0])
        ADD_KEY(list, CONTROL_TAB, "Save in this output's profile", save);
    ADD_KEY(list, CONTROL_BACK, view->watch.test ? "Stop" : "Home", app_leave);
}

static void draw_level(scene *frame, box *area, const char *caption, double level_db)
{
    prose level = prose_of("%s%.0f dBFS", level_db <= -0.5 ? "−" : "", fabs(level_db));
    draw_level_panel(frame, area, caption, level_db > SILENCE_DB ? level.text : "silent", level_db);
}

static void draw_running(scene *frame, box area, const loopback_progress *progress)
{
    static const char *const DOING[] = {[LOOPBACK_OPENING] = "Opening the devices…",
                                        [LOOPBACK_SEEKING] = "Listening for the test sound…",
                                        [LOOPBACK_REFINING] = "Heard it. Making sure…",
                                        [LOOPBACK_FOLLOWING] = "Following it…",
                                        [LOOPBACK_ENDED] = ""};
    widget_title(frame, &area, ALIGN_LEFT, "Loopback test", DOING[progress->phase]);
    draw_level(frame, &area, "Played", progress->phase ? progress->output_db : -INFINITY);
    draw_level(frame, &area, "Heard", progress->phase ? progress->input_db : -INFINITY);
    box_cut_top(&area, SPACE);
    widget_bar(frame, box_cut_top(&area, SPACE_SMALL), progress->share_done, COLOUR_MUTED);
}

static void draw_figures(scene *frame, box *area, const loopback_result *result)
{
    box row = box_cut_top(area, FIGURE_HEIGHT);
    box_cut_top(area, SPACE_SMALL);
    double within_ms = result->reading.uncertainty_ms;
    int decimals = figure_decimals(within_ms);
    prose remark = prose_of("± %s, output plus input",
                            text_ms(figure_rounded_up(within_ms), decimals, false).text);
    widget_figure(frame, box_column(row, 0, 2, SPACE_SMALL), COLOUR_BLUE, "Round trip",
                  text_ms(result->reading.delay_ms, decimals, false).text, remark.text);

    audio_output_share share_ms = result->output_ms;
    prose bounds = {"unknown"};
    remark = prose_of("it needs a microphone or a cable");
    if (!isnan(share_ms.estimate)) {
        bounds = prose_of("%s ms", figure_bounds(share_ms.min, share_ms.max, 0).text);
        remark = prose_of("by estimate %s", text_ms(share_ms.estimate, 0, false).text);
    }
    widget_figure(frame, box_column(row, 1, 2, SPACE_SMALL), COLOUR_AMBER, "The output's share",
                  bounds.text, remark.text);
}

static void draw_outcome(scene *frame, box area, const loopback_view *view)
{
    widget_title(frame, &area, ALIGN_LEFT, view->measured ? "Loopback test" : "No result", "");
    if (view->measured)
        draw_figures(frame, &area, &view->result);
    else
        draw_level(frame, &area, "The loudest that was heard", view->watch.loudest_db);
    chrome_error(frame, &area, &view->watch.trouble);
    chrome_warnings(frame, &area, &view->watch.notices);
    box_cut_top(&area, SPACE_SMALL);
    if (view->measured)
        text_paragraph(frame, &area, TEXT_BODY, loopback_meaning(&view->result).text);
}

static void draw_intro(scene *frame, box area)
{
    widget_title(frame, &area, ALIGN_LEFT, "Loopback test",
                 "thock plays a hiss and times how long it takes to come back. Join the output to "
                 "an input with a cable, or hold a microphone close to the speaker.");
    draw_level(frame, &area, "Heard", -INFINITY);
    widget_notice(frame, &area, COLOUR_AMBER,
                  "Take your headphones off: the hiss starts softly, and gets loud if it is not "
                  "heard. The input is open only during the test, and nothing is stored.");
}

static void draw(app *ui, scene *frame, box area)
{
    const loopback_view *view = ui->state;
    chrome_simulated(ui, frame, ui->output.device.simulated);
    text_line(frame, ui->window.header, TEXT_SMALL, ui->output.device.name);
    if (view->watch.test)
        draw_running(frame, area, &view->watch.progress);
    else if (has_run(view))
        draw_outcome(frame, area, view);
    else
        draw_intro(frame, area);
}

const page loopback_page = {.name = "Loopback test",
                            .state_bytes = sizeof(loopback_view),
                            .leave = finish,
                            .poll = poll,
                            .buttons = buttons,
                            .draw = draw};

/* The round trip through a cable or a microphone, with a level meter. */
#include "measure/loopback/loopback.h"
#include "calib/games/switch.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/notices/notices.h"
#include "ui/results/loopback.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"

enum { REDRAW_MS = 33, METER_HEIGHT = 28, LEVEL_HEIGHT = 96, FIGURES_HEIGHT = 148 };
static const double SILENCE_DB = -90;

typedef struct {
    loopback_test *test; /* while it runs */
    loopback_progress progress;
    double loudest_db;
    int64_t drawn_ns;
    bool measured;
    loopback_result result;
    thock_notices notices;
    thock_error trouble;
    char profile[THOCK_PROFILE_TEXT_BYTES]; /* that the result can be saved in, or "" */
} loopback_view;

static void start(app *ui)
{
    loopback_view *view = ui->state;
    *view = (loopback_view){.progress.input_db = -INFINITY, .loudest_db = -INFINITY};
    if (loopback_start(&(loopback_config){.route = ui->output.route}, &view->test,
                       &view->trouble) != THOCK_OK)
        view->test = NULL;
}

static void finish(loopback_view *view)
{
    view->measured =
        loopback_finish(view->test, &view->result, &view->notices, &view->trouble) == THOCK_OK;
    if (view->measured)
        view->trouble.status = THOCK_OK;
    const audio_stream_info *stream = &view->result.stream;
    if (view->measured && !stream->simulated && !stream->input_is_monitor)
        (void)thock_profile_of_output(stream->output, view->profile);
    view->test = NULL;
}

static void leave(app *ui)
{
    loopback_view *view = ui->state;
    if (!view->test)
        return;
    loopback_cancel(view->test);
    finish(view);
}

static void poll(app *ui, int64_t now_ns)
{
    loopback_view *view = ui->state;
    if (!view->test || now_ns - view->drawn_ns < ns_from_ms(REDRAW_MS))
        return;
    view->drawn_ns = now_ns;
    ui->window.needs_frame = true;
    view->progress = loopback_poll(view->test);
    view->loudest_db = fmax(view->loudest_db, view->progress.input_db);
    if (view->progress.phase == LOOPBACK_ENDED)
        finish(view);
}

static void save(app *ui)
{
    loopback_view *view = ui->state;
    if (loopback_save(&view->result, view->profile, &view->notices, &view->trouble) == THOCK_OK)
        app_toast(ui, "Saved in “%s”", view->profile);
}

static bool has_run(const loopback_view *view)
{
    return view->measured || view->trouble.status != THOCK_OK;
}

static void buttons(const app *ui, button_list *list)
{
    const loopback_view *view = ui->state;
    if (!view->test)
        ADD_CHOICE(list, has_run(view) ? "Measure again" : "Start", start);
    if (view->profile[0])
        ADD_KEY(list, CONTROL_TAB, "Save in this output's profile", save);
    ADD_KEY(list, CONTROL_BACK, view->test ? "Stop" : "Home", app_leave);
}

static void draw_level(scene *frame, box *area, const char *caption, double level_db)
{
    box inside = widget_panel(frame, box_cut_top(area, LEVEL_HEIGHT));
    box_cut_top(area, SPACE_SMALL);
    widget_meter(frame, box_cut_bottom(&inside, METER_HEIGHT), level_db);
    box_cut_bottom(&inside, SPACE_SMALL);
    text_line(frame, inside, TEXT_LABEL, caption);
    if (level_db > SILENCE_DB)
        text_format(frame, inside, flush_right(TEXT_SMALL), "%s%.0f dBFS",
                    level_db <= -0.5 ? "−" : "", fabs(level_db));
    else
        text_line(frame, inside, flush_right(TEXT_SMALL), "silent");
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
    box row = box_cut_top(area, FIGURES_HEIGHT);
    box_cut_top(area, SPACE_SMALL);
    char remark[2 * sizeof(figure_text)];
    double within_ms = result->reading.uncertainty_ms;
    int decimals = figure_decimals(within_ms);
    thock_print_to(remark, sizeof remark, "± %s, output plus input",
                   text_ms(figure_rounded_up(within_ms), decimals, false).text);
    widget_figure(frame, box_column(row, 0, 2, SPACE_SMALL), COLOUR_BLUE, "Round trip",
                  text_ms(result->reading.delay_ms, decimals, false).text, remark);

    audio_output_share share_ms = result->output_ms;
    char bounds[2 * sizeof(figure_text)] = "unknown";
    thock_copy_text(remark, sizeof remark, "it needs a microphone or a cable");
    if (!isnan(share_ms.estimate)) {
        thock_print_to(bounds, sizeof bounds, "%s ms",
                       figure_bounds(share_ms.min, share_ms.max, 0).text);
        thock_print_to(remark, sizeof remark, "by estimate %s",
                       text_ms(share_ms.estimate, 0, false).text);
    }
    widget_figure(frame, box_column(row, 1, 2, SPACE_SMALL), COLOUR_AMBER, "The output's share",
                  bounds, remark);
}

static void draw_outcome(scene *frame, box area, const loopback_view *view)
{
    widget_title(frame, &area, ALIGN_LEFT, view->measured ? "Loopback test" : "No result", "");
    if (view->measured)
        draw_figures(frame, &area, &view->result);
    else
        draw_level(frame, &area, "The loudest that was heard", view->loudest_db);
    if (view->trouble.status != THOCK_OK)
        chrome_message(frame, &area, view->trouble.message);
    chrome_warnings(frame, &area, &view->notices);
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

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    const loopback_view *view = ui->state;
    page_layout layout = chrome_page(ui, frame);
    chrome_simulated(frame, &layout, ui->output.device.simulated);
    text_line(frame, layout.header, TEXT_SMALL, ui->output.device.name);
    if (view->test)
        draw_running(frame, layout.body, &view->progress);
    else if (has_run(view))
        draw_outcome(frame, layout.body, view);
    else
        draw_intro(frame, layout.body);
}

const page loopback_page = {.name = "Loopback test",
                            .state_bytes = sizeof(loopback_view),
                            .leave = leave,
                            .poll = poll,
                            .buttons = buttons,
                            .draw = draw};

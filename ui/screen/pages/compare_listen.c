/* The comparison without taps measures one output, over several starts of its stream. */
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/pages.h"

#include <thock/time.h>

enum { REDRAW_MS = 50, LEVEL_HEIGHT = 96, METER_HEIGHT = 28 };
enum { START, OTHER_OUTPUT, OTHER_MICROPHONE, CHOICE_COUNT };
static const double SILENCE_DB = -100, OVERLOAD_DB = -0.1;

typedef struct {
    loopback_test *test; /* while it runs */
    loopback_progress progress;
    double loudest_db;
    int64_t started_ns, drawn_ns;
    thock_error trouble;
    menu choices;
} listen_view;

static void start(app *ui)
{
    listen_view *view = ui->state;
    const comparison_way *way = &ui->guide.comparison;
    loopback_config config = {.route = ui->options->route, .runs = COMPARISON_MOST_STARTS};
    config.route.output = way->output.route_name;
    config.route.input = way->microphone.route_name;
    *view = (listen_view){
        .progress.input_db = -INFINITY, .loudest_db = -INFINITY, .started_ns = thock_now_ns()};
    if (loopback_start(&config, &view->test, &view->trouble) != THOCK_OK)
        view->test = NULL;
}

static thock_status finish(listen_view *view, loopback_result *result, thock_notices *notices)
{
    loopback_cancel(view->test);
    thock_status status = loopback_finish(view->test, result, notices, &view->trouble);
    view->test = NULL;
    return status;
}

static void stop(app *ui)
{
    listen_view *view = ui->state;
    loopback_result result;
    thock_notices notices = {0};
    if (view->test)
        (void)finish(view, &result, &notices);
    view->trouble.status = THOCK_OK;
}

/* A loopback's own reasons speak of probes, cables and flags. NULL keeps a device's. */
static const char *plain_reason(const listen_view *view, thock_status status,
                                const thock_notices *notices)
{
    if (status == THOCK_AMBIGUOUS)
        return "The hiss was heard, but its delay kept jumping. Close other programs, hold the "
               "earbud still, and try again.";
    if (status != THOCK_NO_SIGNAL && status != THOCK_CANCELLED)
        return NULL;
    if (thock_has_notice(notices, NOTICE_PROBE_REMOVED))
        return "The hiss was heard at first, and then something removed it. Turn off noise "
               "suppression and echo cancellation for the microphone.";
    if (view->loudest_db < SILENCE_DB)
        return "The microphone was completely silent. Check that it is not muted, and that thock "
               "has permission to use it in your system's privacy settings.";
    if (view->loudest_db > OVERLOAD_DB)
        return "It was too loud for the microphone. Turn the microphone down, or move it away a "
               "little.";
    return "The microphone did not hear the hiss. Turn the volume up and hold it closer. Some "
           "earbuds go silent when they leave your ear: turn that off in their app.";
}

static void conclude(app *ui)
{
    listen_view *view = ui->state;
    comparison_way *way = &ui->guide.comparison;
    loopback_result result = {0};
    thock_notices notices = {0};
    thock_status status = finish(view, &result, &notices);
    const char *words = plain_reason(view, status, &notices);
    if (words)
        thock_set_error(&view->trouble, status, "%s", words);
    if (status != THOCK_OK ||
        comparison_add(&way->found, way->side, &result, &notices, &view->trouble) != THOCK_OK)
        return;
    way->side = COMPARED_USUAL;
    app_go(ui, comparison_is_complete(&way->found) ? &compare_result_page : &compare_output_page);
}

static void poll(app *ui, int64_t now_ns)
{
    listen_view *view = ui->state;
    if (!view->test || ui->page.question || now_ns - view->drawn_ns < ns_from_ms(REDRAW_MS))
        return;
    view->drawn_ns = now_ns;
    ui->window.needs_frame = true;
    view->progress = loopback_poll(view->test);
    view->loudest_db = fmax(view->loudest_db, view->progress.input_db);
    double time_used = s_from_ns(now_ns - view->started_ns) / COMPARISON_SECONDS;
    view->progress.share_done = fmax(view->progress.share_done, time_used);
    if (view->progress.phase == LOOPBACK_ENDED || time_used >= 1)
        conclude(ui);
}

/* Another microphone starts the comparison afresh, so it is offered only for the first side. */
static int choice_count(const app *ui)
{
    return ui->guide.comparison.side == COMPARED_NEW ? CHOICE_COUNT : OTHER_MICROPHONE;
}

static void act(app *ui, const input_event *event)
{
    listen_view *view = ui->state;
    if (view->test) {
        if (event->control == CONTROL_BACK)
            stop(ui);
    } else if (event->control == CONTROL_BACK) {
        app_leave(ui);
    } else if (choices_act(&view->choices, choice_count(ui), event)) {
        if (view->choices.focus == START)
            start(ui);
        else
            app_go(ui, view->choices.focus == OTHER_OUTPUT ? &compare_output_page
                                                           : &compare_microphone_page);
    }
}

static void draw_running(scene *frame, box area, const loopback_progress *progress)
{
    widget_title(frame, &area, ALIGN_LEFT, "Hold still and stay quiet",
                 "The hiss stops and starts a few times. It takes less than half a minute.");
    box inside = widget_panel(frame, box_cut_top(&area, LEVEL_HEIGHT));
    widget_meter(frame, box_cut_bottom(&inside, METER_HEIGHT),
                 progress->phase == LOOPBACK_OPENING ? -INFINITY : progress->input_db);
    box_cut_bottom(&inside, SPACE_SMALL);
    text_line(frame, inside, TEXT_LABEL, "What the microphone hears");
    text_format(frame, inside, flush_right(TEXT_SMALL), "Round %d", (int)progress->run + 1);
    box_cut_top(&area, SPACE_LARGE);
    widget_bar(frame, box_cut_top(&area, SPACE_SMALL), progress->share_done, COLOUR_TEAL);
}

static void draw_ready(const app *ui, scene *frame, box area)
{
    const listen_view *view = ui->state;
    const comparison_way *way = &ui->guide.comparison;
    bool failed = view->trouble.status != THOCK_OK;
    const char *const labels[CHOICE_COUNT] = {failed ? "Try again" : "Start", "Other output",
                                              "Other microphone"};
    char devices[3 * AUDIO_MAX_NAME_BYTES];
    thock_print_to(devices, sizeof devices, "Plays on: %s\nListens with: %s",
                   way->output.device.name, way->microphone.device.name);
    choices_draw(frame, &view->choices, &area, labels, choice_count(ui));
    widget_title(frame, &area, ALIGN_LEFT,
                 failed ? "No result this time" : "Let the microphone hear it",
                 "Earbuds or headphones: hold one right against the microphone.\n"
                 "Speakers or a TV: put the microphone where you sit.");
    widget_notice(frame, &area, COLOUR_TEAL, devices);
    if (failed)
        chrome_message(frame, &area, view->trouble.message);
    widget_notice(frame, &area, COLOUR_AMBER,
                  "Take any earbuds out of your ears first: thock plays a hiss that can get loud.");
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    (void)frame_ns;
    static const hint running_hints[] = {{CONTROL_BACK, "Stop"}, {0}};
    static const hint hints[] = {
        {CONTROL_LEFT, "Choose"}, {CONTROL_CONFIRM, "OK"}, {CONTROL_BACK, "Home"}, {0}};
    const listen_view *view = ui->state;
    page_layout layout = chrome_page_with(ui, frame, view->test ? running_hints : hints);
    chrome_comparison_stages(ui, frame, &layout,
                             COMPARISON_FIRST_SIDE + (int)ui->guide.comparison.side);
    if (view->test)
        draw_running(frame, layout.body, &view->progress);
    else
        draw_ready(ui, frame, layout.body);
}

const page compare_listen_page = {.name = "Compare: listen",
                                  .state_bytes = sizeof(listen_view),
                                  .leave = stop,
                                  .poll = poll,
                                  .act = act,
                                  .draw = draw};

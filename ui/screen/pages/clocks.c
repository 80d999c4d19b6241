/* The developer's view: the game loop live, and who owns each click's delay. */
#include "ui/results/clocks.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/notices/notices.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/stage.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/click_plot.h"
#include "ui/screen/pages/pages.h"

#include <thock/time.h>

enum { WARNING_MS = 7000 }; /* each of the stream's warnings stands that long, before the verdict */
enum { REFRESH_MS = 40, TABS_HEIGHT = 44, STAGE_WIDTH = 184, VERDICT_HEIGHT = 84 };
static const double SLOW_MOTION = 0.2;

typedef struct {
    clocks_session *session;
    audio_stream_info stream;
    clocks_config config;
    double dial_ms;
    bool slow, paused;
    clocks_frame drawn; /* the loop's frame that is on show */
    bool drawn_is_new;
    click_plot plot;
    int64_t started_ns, changed_ns, refreshed_ns;
} clocks_view;

static void enter(app *ui)
{
    clocks_view *view = ui->state;
    ui->page.timed = true;
    calibrator_close(&ui->sound);
    app_show_wait(ui, "Starting the game loop…");
    view->config = ui->options->clocks;
    view->config.route = ui->output.route;
    view->config.on_screen = true;
    if (view->config.settings.fps == 0)
        view->config.settings.fps = 1 / s_from_ns(ui->window.loop.pace.period_ns);
    view->slow = view->config.settings.time_scale > 0 && view->config.settings.time_scale < 1;
    thock_error error;
    if (clocks_start(&view->config, &view->session, &error) != THOCK_OK) {
        app_fail(ui, &error, &clocks_page);
        return;
    }
    view->stream = clocks_stream_info(view->session);
    view->started_ns = thock_now_ns();
    view->plot.queue_ms = view->stream.queue_ms >= 1 ? view->stream.queue_ms : 0;
    view->plot.hears_monitor = view->stream.input_is_monitor;
}

static void leave(app *ui)
{
    clocks_view *view = ui->state;
    if (view->session)
        clocks_stop(view->session);
}

static void finish(app *ui)
{
    clocks_view *view = ui->state;
    ui->driver->finish_clocks(ui, view->session, view->dial_ms);
}

static void refresh_plot(clocks_view *view, int64_t now_ns)
{
    click_plot *plot = &view->plot;
    int64_t newest_due_ns = plot->count > 0 ? plot->clicks[plot->count - 1].due_ns : 0;
    plot->count = clocks_recent_clicks(view->session, plot->clicks, PLOT_MAX_CLICKS);
    if (plot->count > 0 && plot->clicks[plot->count - 1].due_ns != newest_due_ns)
        plot->newest_ns = now_ns;

    size_t first = 0;
    while (first < plot->count && plot->clicks[first].due_ns < view->changed_ns)
        first++;
    /* The last figures stay up until a click under the new settings has had its answer. */
    bool answered = first < plot->count && plot->clicks[first].state != CLICK_STARTED;
    if (answered || (first < plot->count && plot->split.heard == 0))
        (void)clocks_split(plot->clicks + first, plot->count - first, view->config.clock,
                           &plot->split);
}

static void poll(app *ui, int64_t now_ns)
{
    clocks_view *view = ui->state;
    if (now_ns - view->refreshed_ns < ns_from_ms(REFRESH_MS))
        return;
    view->refreshed_ns = now_ns;
    thock_error error;
    if (clocks_check(view->session, &error) != THOCK_OK) {
        app_fail(ui, &error, &clocks_page);
        return;
    }
    clocks_set_volume(view->session, ui->sound.volume);
    refresh_plot(view, now_ns);
}

static void pick_clock(clocks_view *view, int index, int64_t now_ns)
{
    view->config.clock = (game_clock)((index + GAME_CLOCK_COUNT) % GAME_CLOCK_COUNT);
    view->changed_ns = now_ns;
    clocks_set_clock(view->session, view->config.clock);
}

/* Slow motion is the --time-scale that was given, if that is slow. */
static double time_scale(const clocks_view *view)
{
    double given = view->config.settings.time_scale;
    if (!view->slow)
        return 1;
    return given > 0 && given < 1 ? given : SLOW_MOTION;
}

static void turn_dial(app *ui, int by_ms)
{
    clocks_view *view = ui->state;
    view->dial_ms = clamp(view->dial_ms + by_ms, -CLOCKS_MAX_DIAL_MS, CLOCKS_MAX_DIAL_MS);
    clocks_set_dial(view->session, view->dial_ms);
}

static void turn_clock(app *ui, int by)
{
    clocks_view *view = ui->state;
    pick_clock(view, (int)view->config.clock + by, thock_now_ns());
}

static void toggle_slow_motion(app *ui)
{
    clocks_view *view = ui->state;
    view->slow = !view->slow;
    view->changed_ns = thock_now_ns();
    clocks_set_time_scale(view->session, time_scale(view));
}

static void toggle_pause(app *ui)
{
    clocks_view *view = ui->state;
    view->paused = !view->paused;
    clocks_set_paused(view->session, view->paused);
}

/* A tab, or its number. */
static bool take(app *ui, const input_event *event)
{
    bool picks = event->control == CONTROL_NUMBER && event->row != NO_ROW;
    if (picks)
        pick_clock(ui->state, event->row, event->stamp_ns);
    return picks;
}

static void buttons(const app *ui, button_list *list)
{
    const clocks_view *view = ui->state;
    ADD_KEY(list, CONTROL_UP, "Clock", .turn = turn_clock);
    ADD_KEY(list, CONTROL_LEFT, "Dial", .turn = turn_dial);
    ADD_KEY(list, CONTROL_S, view->slow ? "Full speed" : "Slow motion", toggle_slow_motion);
    ADD_KEY(list, CONTROL_P, view->paused ? "Resume" : "Pause", toggle_pause);
    if (ui->driver->finish_clocks)
        ADD_KEY(list, CONTROL_CONFIRM, "Finish", finish);
    ADD_KEY(list, CONTROL_BACK, "Leave", app_leave);
}

static void draw_tabs(scene *frame, box area, game_clock chosen)
{
    static const char *const NAMES[GAME_CLOCK_COUNT] = {"Physics tick", "Render frame", "Timer",
                                                        "Audio clock"};
    for (int clock = 0; clock < GAME_CLOCK_COUNT; clock++) {
        box tab = box_column(area, clock, GAME_CLOCK_COUNT, SPACE_SMALL);
        bool is_chosen = clock == (int)chosen;
        scene_fill(frame, tab, RADIUS, is_chosen ? COLOUR_AMBER : COLOUR_PANEL);
        text_format(frame, tab,
                    centred(inked(TEXT_LABEL, is_chosen ? COLOUR_BACKGROUND : COLOUR_TEXT)),
                    "%d   %s", clock + 1, NAMES[clock]);
        scene_add_target(frame, tab, CONTROL_NUMBER, clock);
    }
}

static void draw_stage(const app *ui, scene *frame, box area, int64_t frame_ns)
{
    const clocks_view *view = ui->state;
    area = widget_panel(frame, area);
    const char *meaning = view->dial_ms > 0   ? "for late sound"
                          : view->dial_ms < 0 ? "for early sound"
                                              : "Shift for 10 ms";
    text_line(frame, box_cut_bottom(&area, SPACE_LARGE), centred(TEXT_SMALL), meaning);
    text_line(frame, box_cut_bottom(&area, line_height(TEXT_TITLE)), centred(TEXT_TITLE),
              text_ms(view->dial_ms, 0, true).text);
    text_line(frame, box_cut_bottom(&area, SPACE_LARGE), centred(inked(TEXT_LABEL, COLOUR_TEAL)),
              "Dial");
    box_cut_bottom(&area, SPACE);
    if (ui->chosen.no_flash)
        stage_ball(frame, area, view->drawn.shows_hit ? 0 : stage_arc(view->drawn.hit_phase), 1);
    else
        stage_lamp(frame, area, flash_brightness(&ui->window.flash, frame_ns));
}

static void draw_verdict(scene *frame, box area, const clocks_view *view, int64_t frame_ns)
{
    const thock_notices *notices = clocks_warnings(view->session);
    size_t turn = (size_t)fmax(0, ms_from_ns(frame_ns - view->started_ns) / WARNING_MS);
    bool warns = turn < notices_shown(notices);
    notice_text warning = notice_shown(notices, turn, NOTICE_FOR_WINDOW);
    prose verdict = clock_in_words(&view->plot.split);
    const char *words = warns                            ? warning.text
                        : view->plot.split.game_ms.n > 0 ? verdict.text
                                                         : "Listening for the first clicks…";
    text_style style = inked(TEXT_SMALL, warns ? COLOUR_AMBER : COLOUR_TEXT);
    area = box_inset(widget_panel(frame, area), 0, -SPACE_SMALL);
    double height = fmin(area.height, text_paragraph_height(frame, area.width, style, words));
    area = box_around(box_middle(area), area.width, height);
    text_paragraph(frame, &area, style, words);
}

static void draw_header(const app *ui, scene *frame, page_layout *layout)
{
    const clocks_view *view = ui->state;
    chrome_simulated(frame, layout, view->stream.simulated);
    if (view->paused)
        widget_badge(frame, &layout->header, COLOUR_AMBER, "Paused");
    if (view->slow)
        widget_badge(frame, &layout->header, COLOUR_TEAL, "Slow motion");
    text_format(frame, layout->header, TEXT_SMALL, "Its own game loop · %.0f fps%s · %s → %s",
                view->config.settings.fps, ui->window.loop.pace.vsync ? ", vsync" : "",
                view->stream.output,
                view->stream.input_channels > 0 ? view->stream.input : "no input");
}

static void draw(app *ui, scene *frame, int64_t frame_ns)
{
    clocks_view *view = ui->state;
    clocks_frame next = clocks_next_frame(view->session);
    view->drawn_is_new = app_frame_shows(ui, frame_ns, next.due_ns);
    if (view->drawn_is_new)
        view->drawn = next;
    if (view->drawn_is_new && next.shows_hit)
        (void)flash_start(&ui->window.flash, frame_ns);

    page_layout layout = chrome_page(ui, frame);
    draw_header(ui, frame, &layout);
    box area = layout.body;
    draw_tabs(frame, box_cut_top(&area, TABS_HEIGHT), view->config.clock);
    box_cut_top(&area, SPACE_SMALL);
    box verdict = box_cut_bottom(&area, VERDICT_HEIGHT);
    box_cut_bottom(&area, SPACE_SMALL);
    draw_stage(ui, frame, box_cut_left(&area, STAGE_WIDTH), frame_ns);
    box_cut_left(&area, SPACE_SMALL);
    click_plot_draw(frame, area, &view->plot, frame_ns);
    draw_verdict(frame, verdict, view, frame_ns);
}

static int64_t moment_ns(app *ui)
{
    const clocks_view *view = ui->state;
    return clocks_next_frame(view->session).due_ns;
}

static void presented(app *ui, int64_t presented_ns)
{
    clocks_view *view = ui->state;
    if (view->drawn_is_new)
        clocks_frame_presented(view->session, &view->drawn, presented_ns);
    if (ui->window.loop.pace.vsync)
        clocks_set_refresh(view->session, presented_ns, (double)ui->window.loop.pace.period_ns);
}

const page clocks_page = {.name = "Clocks",
                          .state_bytes = sizeof(clocks_view),
                          .enter = enter,
                          .leave = leave,
                          .poll = poll,
                          .buttons = buttons,
                          .take = take,
                          .draw = draw,
                          .moment_ns = moment_ns,
                          .presented = presented};

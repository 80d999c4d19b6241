/* The developer's view: the game loop live, and who owns each click's delay. */
#include "ui/results/clocks.h"
#include "calib/support/array.h"
#include "calib/support/units.h"
#include "measure/clocks/result.h"
#include "ui/notices/notices.h"
#include "ui/screen/pages/pages.h"

#include <thock/time.h>

enum { WARNING_MS = 7000 }; /* each of the stream's warnings stands that long, before the verdict */
enum { REFRESH_MS = 40, SLIDE_MS = 140, TABS_HEIGHT = 44, STAGE_WIDTH = 184, VERDICT_HEIGHT = 84 };
enum { BAR_PITCH = 19, BAR_WIDTH = 13, AXIS_WIDTH = 44, GRID_STEPS = 4, LEGEND_HEIGHT = 72 };
enum { PLOT_MAX_CLICKS = 48 };
static const double SLOW_MOTION = 0.2;

/* The scrolling plot: each click as a stacked bar. */
typedef struct {
    clocks_click clicks[PLOT_MAX_CLICKS]; /* oldest first */
    size_t count;
    int64_t newest_ns; /* when the last one was added */
    clock_split split; /* of those since the last change of settings */
    double queue_ms;   /* the first part of each round trip; 0 if there is none to speak of */
    bool hears_monitor;
} click_plot;

#define COLOUR_GAME COLOUR_AMBER
#define COLOUR_MIX COLOUR_VIOLET
#define COLOUR_QUEUE COLOUR_TEAL
#define COLOUR_HARDWARE COLOUR_BLUE

static void draw_share(scene *frame, box area, colour tint, const char *name, const char *figure,
                       const char *remark)
{
    text_line(frame, box_cut_top(&area, SPACE + SPACE_TINY), inked(TEXT_LABEL, tint), name);
    text_line(frame, box_cut_top(&area, line_height(TEXT_HEADING)), TEXT_HEADING, figure);
    text_line(frame, area, TEXT_SMALL, remark);
}

static bool is_missing(const clocks_click *click)
{
    return click->state == CLICK_MISSING || click->state == CLICK_DROPPED;
}

static void draw_hardware(scene *frame, box area, const click_plot *plot, bool any_missing)
{
    const clock_split *split = &plot->split;
    if (split->heard == 0 || plot->hears_monitor) {
        const char *reason = any_missing ? "× not heard" : "listening";
        draw_share(frame, area, COLOUR_HARDWARE, "Hardware", "unknown",
                   plot->hears_monitor ? "no microphone" : reason);
        return;
    }
    double hardware_ms = fmax(split->hardware_ms.median - plot->queue_ms, 0);
    draw_share(frame, area, COLOUR_HARDWARE, "Hardware",
               text_ms(hardware_ms, plot->queue_ms > 0 ? 0 : 1, false).text,
               any_missing ? "× not heard" : "out and in");
}

static void draw_legend(scene *frame, box area, const click_plot *plot)
{
    const clock_split *split = &plot->split;
    bool any_missing = false;
    for (size_t index = 0; index < plot->count; index++)
        any_missing |= is_missing(&plot->clicks[index]);
    bool any = split->game_ms.n > 0;
    prose spread = prose_of("SD %s", text_ms(split->game_ms.sd, 2, false).text);
    draw_share(frame, box_column(area, 0, 4, 0), COLOUR_GAME, "Game",
               text_ms(any ? split->game_ms.median : NAN, 1, false).text,
               split->game_ms.n > 1 ? spread.text : "");
    int column = 1;
    if (split->mix_ms > 0 || plot->queue_ms == 0)
        draw_share(frame, box_column(area, column++, 4, 0), COLOUR_MIX, "Mix",
                   text_ms(any ? split->mix_ms : NAN, 1, false).text, any ? "constant" : "");
    if (plot->queue_ms > 0)
        draw_share(frame, box_column(area, column++, 4, 0), COLOUR_QUEUE, "Queue",
                   text_ms(plot->queue_ms, 0, false).text, "the buffer");
    draw_hardware(frame, box_column(area, column++, 4, 0), plot, any_missing);
    double gap_ms = split->flash_to_click_ms.n > 0 ? split->flash_to_click_ms.median : NAN;
    if (column < 4)
        draw_share(frame, box_column(area, column, 4, 0), COLOUR_MUTED, "Flash to click",
                   text_ms(gap_ms, 1, true).text, any ? "at dial 0" : "");
}

/* The least of 1, 2, 3, 5, 10, 20… ms that lets the grid hold every bar. */
static double grid_step_ms(const click_plot *plot, size_t first)
{
    double tallest_ms = 0;
    for (size_t index = first; index < plot->count; index++) {
        const clocks_click *click = &plot->clicks[index];
        tallest_ms = fmax(tallest_ms, fmax(click->game_ms, 0) + fmax(click->mix_ms, 0) +
                                          fmax(click->hardware_ms, plot->queue_ms));
    }
    static const double ROUND_STEPS[] = {1, 2, 3, 5};
    double step_ms = 1;
    for (size_t turn = 0; step_ms * GRID_STEPS < tallest_ms; turn++) {
        size_t decade = turn / THOCK_COUNT(ROUND_STEPS);
        step_ms = ROUND_STEPS[turn % THOCK_COUNT(ROUND_STEPS)] * pow(10, (double)decade);
    }
    return step_ms;
}

static void draw_grid(scene *frame, box axis, box area, double step_ms)
{
    for (int step = 0; step <= GRID_STEPS; step++) {
        double y = box_bottom(area) - area.height * step / GRID_STEPS;
        scene_fill(frame, (box){area.x, y, area.width, STROKE_THIN}, 0,
                   step == 0 ? COLOUR_LINE : COLOUR_RAISED);
        text_format(frame, (box){axis.x - SPACE, y, axis.width + SPACE_SMALL, 0},
                    flush_right(TEXT_SMALL), step == 0 ? "%.0f ms" : "%.0f", step * step_ms);
    }
}

static void draw_cross(scene *frame, point middle)
{
    double arm = SPACE_TINY;
    for (int side = -1; side <= 1; side += 2)
        scene_line(frame, (point){middle.x - arm, middle.y - side * arm},
                   (point){middle.x + arm, middle.y + side * arm}, STROKE, COLOUR_MUTED);
}

static void draw_bar(scene *frame, box column, const clocks_click *click, double queue_ms,
                     double units_per_ms)
{
    /* Even a share of nothing shows that there was a click. */
    double game = fmax(STROKE, fmax(click->game_ms, 0) * units_per_ms);
    scene_fill(frame, box_cut_bottom(&column, game), STROKE_THIN, COLOUR_GAME);
    scene_fill(frame, box_cut_bottom(&column, fmax(click->mix_ms, 0) * units_per_ms), STROKE_THIN,
               COLOUR_MIX);
    scene_fill(frame, box_cut_bottom(&column, queue_ms * units_per_ms), STROKE_THIN, COLOUR_QUEUE);
    scene_fill(frame,
               box_cut_bottom(&column, fmax(click->hardware_ms - queue_ms, 0) * units_per_ms),
               STROKE_THIN, COLOUR_HARDWARE);
    if (is_missing(click))
        draw_cross(frame, box_middle(box_cut_bottom(&column, SPACE + SPACE_TINY)));
}

/* Each run of clicks on one clock is named beneath it. */
static void draw_clock_names(scene *frame, box strip, const click_plot *plot, double first_x)
{
    for (size_t start = 0, end = 0; start < plot->count; start = end) {
        game_clock clock = plot->clicks[start].clock;
        while (end < plot->count && plot->clicks[end].clock == clock)
            end++;
        double left = fmax(strip.x, first_x + (double)start * BAR_PITCH);
        double right = first_x + (double)(end - 1) * BAR_PITCH + BAR_WIDTH;
        box run = {left, strip.y + SPACE_SMALL, right - left, strip.height - SPACE_SMALL};
        scene_fill(frame, box_cut_top(&run, STROKE), 0, COLOUR_LINE);
        if (scene_string_width(frame, TEXT_SMALL, game_clock_name(clock)) < run.width)
            text_line(frame, run, centred(TEXT_SMALL), game_clock_name(clock));
    }
}

static void click_plot_draw(scene *frame, box area, const click_plot *plot, int64_t frame_ns)
{
    area = widget_panel(frame, area);
    draw_legend(frame, box_cut_top(&area, LEGEND_HEIGHT), plot);
    box_cut_top(&area, SPACE + SPACE_TINY);
    area.height += SPACE_SMALL;
    box axis = box_cut_left(&area, AXIS_WIDTH);
    box visible = {area.x, area.y - SPACE, area.width, area.height + SPACE};
    box names = box_cut_bottom(&area, SPACE_EDGE);

    size_t first = plot->count - min_size(plot->count, (size_t)(area.width / BAR_PITCH) + 2);
    double step_ms = grid_step_ms(plot, first);
    draw_grid(frame, axis, area, step_ms);

    double to_slide = 1 - clamp(ms_from_ns(frame_ns - plot->newest_ns) / SLIDE_MS, 0, 1);
    double first_x = box_right(area) + (to_slide * to_slide - (double)plot->count) * BAR_PITCH;
    scene_clip(frame, visible);
    for (size_t index = first; index < plot->count; index++)
        draw_bar(frame, (box){first_x + (double)index * BAR_PITCH, area.y, BAR_WIDTH, area.height},
                 &plot->clicks[index], plot->queue_ms, area.height / (GRID_STEPS * step_ms));
    draw_clock_names(frame, names, plot, first_x);
    scene_clip(frame, frame->area);
}

typedef struct {
    clocks_session *session;
    audio_stream_info stream;
    clocks_config config;
    double dial_ms, slow_scale;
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
    view->slow_scale = view->slow ? view->config.settings.time_scale : SLOW_MOTION;
    if (!app_succeeds(ui, clocks_start(&view->config, &view->session, &ui->failure)))
        return;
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
    ui->outcome->dial_ms = view->dial_ms;
    ui->failure.status = clocks_finish(view->session, &ui->outcome->clocks, &ui->failure);
    app_end(ui);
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
    if (!app_succeeds(ui, clocks_check(view->session, &ui->failure)))
        return;
    clocks_set_volume(view->session, ui->sound.volume);
    refresh_plot(view, now_ns);
}

static void pick_clock(clocks_view *view, int index, int64_t now_ns)
{
    view->config.clock = (game_clock)((index + GAME_CLOCK_COUNT) % GAME_CLOCK_COUNT);
    view->changed_ns = now_ns;
    clocks_set_clock(view->session, view->config.clock);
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
    clocks_set_time_scale(view->session, view->slow ? view->slow_scale : 1);
}

static void toggle_pause(app *ui)
{
    clocks_view *view = ui->state;
    view->paused = !view->paused;
    clocks_set_paused(view->session, view->paused);
}

/* A tab, or its number. */
static bool handle(app *ui, const input_event *event)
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
    if (!ui->guided)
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
        widget_bounce(frame, area, view->drawn.shows_hit ? 0 : bounce_arc(view->drawn.hit_phase),
                      1);
    else
        widget_lamp(frame, area, flash_brightness(&ui->window.flash, frame_ns));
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

static void draw(app *ui, scene *frame, box area)
{
    clocks_view *view = ui->state;
    int64_t frame_ns = ui->window.frame_ns;
    clocks_frame next = clocks_next_frame(view->session);
    view->drawn_is_new = app_frame_shows(ui, next.due_ns);
    if (view->drawn_is_new)
        view->drawn = next;
    if (view->drawn_is_new && next.shows_hit)
        (void)flash_start(&ui->window.flash, frame_ns);

    chrome_simulated(ui, frame, view->stream.simulated);
    if (view->paused)
        widget_badge(frame, &ui->window.header, COLOUR_AMBER, "Paused");
    if (view->slow)
        widget_badge(frame, &ui->window.header, COLOUR_TEAL, "Slow motion");
    text_format(frame, ui->window.header, TEXT_SMALL, "Its own game loop · %.0f fps%s · %s → %s",
                view->config.settings.fps, ui->window.loop.pace.vsync ? ", vsync" : "",
                view->stream.output,
                view->stream.input_channels > 0 ? view->stream.input : "no input");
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
                          .handle = handle,
                          .draw = draw,
                          .moment_ns = moment_ns,
                          .presented = presented};

#include "ui/screen/pages/click_plot.h"

#include "calib/support/array.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"

#define COLOUR_GAME COLOUR_AMBER
#define COLOUR_MIX COLOUR_VIOLET
#define COLOUR_QUEUE COLOUR_TEAL
#define COLOUR_HARDWARE COLOUR_BLUE

enum { BAR_PITCH = 19, BAR_WIDTH = 13, AXIS_WIDTH = 44, GRID_STEPS = 4, LEGEND_HEIGHT = 72 };
enum { SLIDE_MS = 140 };

static double known(double value_ms)
{
    return value_ms > 0 ? value_ms : 0;
}

static void draw_share(scene *frame, box area, colour tint, const char *name, const char *figure,
                       const char *remark)
{
    box row = box_cut_top(&area, SPACE + SPACE_TINY);

    text_line(frame, row, inked(TEXT_LABEL, tint), name);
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
    double hardware_ms = known(split->hardware_ms.median - plot->queue_ms);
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
    char wander[sizeof(figure_text)] = "";
    if (split->game_ms.n > 1)
        thock_print_to(wander, sizeof wander, "SD %s", text_ms(split->game_ms.sd, 2, false).text);
    draw_share(frame, box_column(area, 0, 4, 0), COLOUR_GAME, "Game",
               text_ms(any ? split->game_ms.median : NAN, 1, false).text, wander);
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
        tallest_ms = fmax(tallest_ms, known(click->game_ms) + known(click->mix_ms) +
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
    double game = fmax(STROKE, known(click->game_ms) * units_per_ms);
    scene_fill(frame, box_cut_bottom(&column, game), STROKE_THIN, COLOUR_GAME);
    scene_fill(frame, box_cut_bottom(&column, known(click->mix_ms) * units_per_ms), STROKE_THIN,
               COLOUR_MIX);
    scene_fill(frame, box_cut_bottom(&column, queue_ms * units_per_ms), STROKE_THIN, COLOUR_QUEUE);
    scene_fill(frame, box_cut_bottom(&column, known(click->hardware_ms - queue_ms) * units_per_ms),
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

void click_plot_draw(scene *frame, box area, const click_plot *plot, int64_t frame_ns)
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

/* The comparison without taps measures one output, over several starts of its stream. */
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/screen/pages/parts.h"

#include <string.h>

enum { PICTURES_HEIGHT = 190 };
static const double SILENCE_DB = -100, OVERLOAD_DB = -0.1;

static void start(app *ui)
{
    const comparison_state *compare = &ui->guide.comparison;
    loopback_config config = {.route = ui->options->route, .runs = COMPARISON_MOST_STARTS};
    config.route.output = compare->output.route_name;
    config.route.input = compare->microphone.route_name;
    loopback_watch_start(ui->state, &config);
}

static void stop(app *ui)
{
    loopback_watch *view = ui->state;
    (void)loopback_watch_finish(view, &(loopback_result){0});
    view->trouble.status = THOCK_OK;
}

/* A loopback's own reasons speak of probes and cables. NULL keeps the reason that it gave. */
static const char *plain_reason(const loopback_watch *view, thock_status status)
{
    if (status == THOCK_AMBIGUOUS)
        return "The hiss was heard, but its delay kept jumping. Close other programs, hold the "
               "earbud still, and try again.";
    if (status != THOCK_NO_SIGNAL && status != THOCK_CANCELLED)
        return NULL;
    if (thock_has_notice(&view->notices, NOTICE_PROBE_REMOVED))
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

/* A profile of another output that this microphone has heard before spares the second side. */
static void turn_to_usual(comparison_state *compare)
{
    thock_profile usual;
    char *name = compare->names[COMPARED_USUAL];
    compare->side = COMPARED_USUAL;
    compare->wanted_output[0] = '\0';
    if ((name[0] || thock_games_profile(name)) &&
        thock_profile_load(name, &usual, NULL) == THOCK_OK &&
        strcmp(usual.output, compare->found.results[COMPARED_NEW].stream.output) != 0) {
        thock_copy_text(compare->wanted_output, sizeof compare->wanted_output, usual.output);
        (void)comparison_reuse(&compare->found, name);
    } else {
        name[0] = '\0';
    }
}

static void conclude(app *ui)
{
    loopback_watch *view = ui->state;
    comparison_state *compare = &ui->guide.comparison;
    loopback_result result = {0};
    thock_status status = loopback_watch_finish(view, &result);
    const char *words = plain_reason(view, status);
    if (words)
        thock_set_error(&view->trouble, status, "%s", words);
    if (status != THOCK_OK || comparison_add(&compare->found, compare->side, &result,
                                             &view->notices, &view->trouble) != THOCK_OK)
        return;
    if (compare->side == COMPARED_NEW)
        turn_to_usual(compare);
    app_go(ui,
           comparison_is_complete(&compare->found) ? &compare_result_page : &compare_output_page);
}

static void poll(app *ui, int64_t now_ns)
{
    loopback_watch *view = ui->state;
    if (!loopback_watch_poll(ui, view, now_ns))
        return;
    double time_used = s_from_ns(now_ns - view->started_ns) / COMPARISON_SECONDS;
    view->progress.share_done = fmax(view->progress.share_done, time_used);
    if (view->progress.phase == LOOPBACK_ENDED || time_used >= 1)
        conclude(ui);
}

/* Both sides need one microphone, so another is offered only for the first. */
static void buttons(const app *ui, button_list *list)
{
    const loopback_watch *view = ui->state;
    if (view->test) {
        ADD_KEY(list, CONTROL_BACK, "Stop", stop);
        return;
    }
    ADD_CHOICE(list, view->trouble.status == THOCK_OK ? "Start" : "Try again", start);
    ADD_CHOICE(list, "Other output", .opens = &compare_output_page);
    if (ui->guide.comparison.side == COMPARED_NEW)
        ADD_CHOICE(list, "Other microphone", .opens = &compare_microphone_page);
    ADD_KEY(list, CONTROL_BACK, "Home", app_leave);
}

static void draw_running(scene *frame, box area, const loopback_progress *progress)
{
    widget_title(frame, &area, ALIGN_LEFT, "Hold still and stay quiet",
                 "The hiss stops and starts a few times. It takes less than half a minute.");
    draw_level_panel(frame, &area, "What the microphone hears",
                     prose_of("Round %d", (int)progress->run + 1).text,
                     progress->phase == LOOPBACK_OPENING ? -INFINITY : progress->input_db);
    box_cut_top(&area, SPACE);
    widget_bar(frame, box_cut_top(&area, SPACE_SMALL), progress->share_done, COLOUR_TEAL);
}

static void draw_microphone(scene *frame, point head)
{
    point foot = {head.x, head.y + 52};
    scene_line(frame, head, foot, STROKE_THICK, COLOUR_MUTED);
    scene_fill(frame, box_around(foot, 36, STROKE_THICK), STROKE, COLOUR_MUTED);
    scene_fill(frame, box_around(head, 26, 46), 13, COLOUR_TEAL);
    for (int slit = -1; slit <= 1; slit++)
        scene_fill(frame, box_around((point){head.x, head.y - 5 + 7 * slit}, 14, STROKE), 0,
                   COLOUR_PANEL);
}

/* Its tip touches the microphone. */
static void draw_earbud(scene *frame, point middle)
{
    point bud = {middle.x - 22, middle.y - 20};
    scene_line(frame, (point){bud.x - 8, bud.y}, (point){bud.x - 14, bud.y + 48}, 11, COLOUR_AMBER);
    scene_disc(frame, bud, 17, COLOUR_AMBER);
    scene_fill(frame, box_around((point){bud.x + 21, bud.y}, 16, 18), 7, COLOUR_TEXT);
    draw_microphone(frame, (point){bud.x + 43, middle.y - 16});
}

/* A screen, its sound, and the microphone on a sofa. */
static void draw_room(scene *frame, point middle)
{
    point set = {middle.x - 92, middle.y - 12}, seat = {middle.x + 92, middle.y + 38};
    scene_outline(frame, box_around(set, 96, 60), RADIUS_SMALL, STROKE_THICK, COLOUR_AMBER);
    scene_fill(frame, box_around((point){set.x, set.y + 40}, 44, STROKE_THICK), STROKE,
               COLOUR_AMBER);
    for (int wave = 0; wave < 3; wave++)
        widget_chevron(frame, (point){middle.x - 22 + 22 * wave, set.y}, (point){3 + wave, 0},
                       faded(COLOUR_AMBER, 0.8 - 0.2 * wave));
    scene_fill(frame, box_around((point){seat.x + 6, seat.y + 4}, 92, 20), RADIUS_SMALL,
               COLOUR_LINE);
    scene_fill(frame, box_around((point){seat.x + 42, seat.y - 20}, 20, 68), RADIUS_SMALL,
               COLOUR_LINE);
    draw_microphone(frame, (point){seat.x - 4, seat.y - 60});
}

static point draw_caption(scene *frame, box area, const char *kind, const char *instruction)
{
    area = widget_panel(frame, area);
    text_line(frame, box_cut_bottom(&area, SPACE_LARGE), centred(TEXT_SMALL), instruction);
    text_line(frame, box_cut_bottom(&area, SPACE_LARGE), centred(TEXT_LABEL), kind);
    return box_middle(area);
}

static void draw_ready(const app *ui, scene *frame, box area)
{
    const loopback_watch *view = ui->state;
    const comparison_state *compare = &ui->guide.comparison;
    bool failed = view->trouble.status != THOCK_OK;
    prose lead = prose_of("Plays on “%s”, and listens with “%s”.", compare->output.device.name,
                          compare->microphone.device.name);
    widget_title(frame, &area, ALIGN_LEFT,
                 failed ? "No result this time" : "Let the microphone hear it", lead.text);
    chrome_message(frame, &area,
                   failed ? view->trouble.message
                          : "Take earbuds out of your ears first: the hiss can get loud.");
    if (area.height < PICTURES_HEIGHT)
        return;
    draw_earbud(frame, draw_caption(frame, box_column(area, 0, 2, SPACE_SMALL),
                                    "Earbuds or headphones", "Hold one against the microphone"));
    draw_room(frame, draw_caption(frame, box_column(area, 1, 2, SPACE_SMALL), "Speakers or a TV",
                                  "Put the microphone where you sit"));
}

static void draw(app *ui, scene *frame, box area)
{
    const loopback_watch *view = ui->state;
    chrome_comparison_stages(ui, frame, COMPARISON_FIRST_SIDE + (int)ui->guide.comparison.side);
    if (view->test)
        draw_running(frame, area, &view->progress);
    else
        draw_ready(ui, frame, area);
}

const page compare_listen_page = {.name = "Compare: listen",
                                  .state_bytes = sizeof(loopback_watch),
                                  .leave = stop,
                                  .poll = poll,
                                  .buttons = buttons,
                                  .draw = draw};

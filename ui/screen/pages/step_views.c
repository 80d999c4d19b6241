/* The sound and sight steps, and the page before a step. */
#include "ui/screen/pages/step_views.h"

#include "calib/support/units.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/stage.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"

enum { WORDS_HEIGHT = 112, HINT_HEIGHT = 40, PROGRESS_WIDTH = 360, RING_DOTS = 36 };
enum { TAP_GLOW_MS = 160, RADIUS_OF_BEAT = 26 };

static const char *const TITLES[CALIBRATION_STEPS] = {"Tap to the clicks", "Tap to the bounce",
                                                      "Fine-tune by eye", "Play a few notes"};

/* The bar that every step plays: three beats and a rest. */
static void draw_bar_of_beats(scene *frame, box area, const char *beat_name)
{
    enum { BEATS = 4, WIDTH = 480 };
    area = box_around(box_middle(area), WIDTH, 4 * RADIUS_OF_BEAT);
    for (int beat = 0; beat < BEATS; beat++) {
        box column = box_column(area, beat, BEATS, 0);
        bool is_rest = beat == BEATS - 1;
        text_line(frame, box_cut_bottom(&column, SPACE_LARGE),
                  centred(inked(TEXT_HEADING, is_rest ? COLOUR_MUTED : COLOUR_TEXT)),
                  is_rest ? "rest" : beat_name);
        if (is_rest)
            scene_ring(frame, box_middle(column), RADIUS_OF_BEAT, STROKE, COLOUR_LINE);
        else
            widget_ball(frame, box_middle(column), RADIUS_OF_BEAT, COLOUR_AMBER);
    }
}

void step_draw_intro(scene *frame, box area, calibration_step step, const thock_notices *notices)
{
    static const struct {
        const char *lead, *beat_name, *advice;
    } INTROS[CALIBRATION_STEPS] = {
        [STEP_SOUND] =
            {"You will hear three clicks and a rest, over and over. Tap along with every "
             "click, as you would to music.",
             "tap", "Closing your eyes helps. It stops by itself once it is sure."},
        [STEP_SIGHT] =
            {"A ball bounces in silence: three quick landings, then one high bounce. Tap "
             "each time that it lands.",
             "land", "There is no sound in this step."},
        [STEP_DIAL] = {"A dial moves a click against what you see. Turn it clearly too far one "
                       "way, then the other. thock takes the middle.",
                       "click",
                       "This step is optional. If you do not turn the dial, nothing changes."},
        [STEP_CHECK] = {"After three clicks, tap on each note of the tune as it meets the line. "
                        "Each hit is judged as a game would, with your offsets.",
                        "hit", "It takes 20 seconds."},
    };
    box_cut_top(&area, SPACE_EDGE);
    area = box_around(box_middle(area), fmin(area.width, DESIGN_HEIGHT + SPACE_EDGE), area.height);
    widget_title(frame, &area, ALIGN_CENTRE, TITLES[step], INTROS[step].lead);
    text_line(frame, box_cut_bottom(&area, HINT_HEIGHT), centred(TEXT_BODY), INTROS[step].advice);
    chrome_warnings(frame, &area, notices);
    if (area.height >= 4 * RADIUS_OF_BEAT)
        draw_bar_of_beats(frame, area, INTROS[step].beat_name);
}

/* Returns the room between the instruction and the hint. */
static box draw_words(scene *frame, box area, const step_frame *view)
{
    box words = box_cut_top(&area, WORDS_HEIGHT);
    widget_title(frame, &words, ALIGN_CENTRE, TITLES[view->step], view->instruction);
    text_line(frame, box_cut_bottom(&area, HINT_HEIGHT), centred(inked(TEXT_BODY, COLOUR_AMBER)),
              view->hint);
    return area;
}

/* Only the player's own taps move anything here. */
void step_draw_sound(scene *frame, box area, const step_frame *view)
{
    area = draw_words(frame, area, view);
    point middle = box_middle(area);
    double radius = area.height / 2 - SPACE_LARGE;
    for (int dot = 0; dot < RING_DOTS; dot++) {
        double angle = 2 * THOCK_PI * dot / RING_DOTS;
        bool done = dot < view->progress * RING_DOTS;
        scene_disc(frame, (point){middle.x + radius * sin(angle), middle.y - radius * cos(angle)},
                   done ? RADIUS_SMALL : SPACE_TINY, done ? COLOUR_TEAL : COLOUR_LINE);
    }
    double glow = clamp(1 - view->since_tap_ms / TAP_GLOW_MS, 0, 1);
    box inside = box_around(middle, radius, 3 * SPACE_EDGE);
    scene_disc(frame, middle, radius - SPACE_EDGE, COLOUR_PANEL);
    text_line(frame, box_cut_bottom(&inside, SPACE_EDGE), centred(TEXT_BODY),
              view->taps == 1 ? "tap" : "taps");
    text_format(frame, inside, centred(TEXT_FIGURE), "%d", (int)view->taps);
    scene_fill(frame,
               box_around((point){middle.x, box_bottom(inside) + 1.4 * SPACE_EDGE}, SPACE_EDGE,
                          SPACE_TINY),
               STROKE, faded(COLOUR_AMBER, glow));
    box corner = box_cut_bottom(&area, SPACE_EDGE);
    if (view->listening)
        widget_badge(frame, &corner, COLOUR_TEAL, "● Microphone on");
}

void step_draw_sight(scene *frame, box area, const step_frame *view)
{
    area = draw_words(frame, area, view);
    point top = {box_middle(area).x, area.y - SPACE};
    widget_bar(frame, box_around(top, PROGRESS_WIDTH, SPACE_SMALL), view->progress, COLOUR_MUTED);
    stage_ball(frame, area, view->ball_height, view->ball_opacity);
}

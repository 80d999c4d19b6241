/* The check step: a lane of falling notes, and how each was hit. */
#include "calib/support/units.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/step_views.h"

enum { LANE_WIDTH = 168, NOTE_HEIGHT = 18, LINE_ABOVE_END = 56, SCALE_REACH_MS = 120 };
enum { HIT_GLOW_MS = 200, NOTE_FADE_MS = 120, SCALE_HEIGHT = 44 };

/* Each has a word and a side as well as a colour. */
static const struct {
    const char *word;
    colour tint;
} TIMINGS[] = {[HIT_EARLY] = {"← Early", COLOUR_BLUE},
               [HIT_ON_TIME] = {"On time", COLOUR_TEAL},
               [HIT_LATE] = {"Late →", COLOUR_AMBER}};

static void draw_lane(scene *frame, box lane, const step_frame *view)
{
    scene_fill(frame, lane, RADIUS, COLOUR_PANEL);
    point target = {box_middle(lane).x, box_bottom(lane) - LINE_ABOVE_END};
    double fall = target.y - lane.y + NOTE_HEIGHT;
    double note_width = lane.width - 2 * SPACE_LARGE;
    box slot = box_around(target, note_width + SPACE, NOTE_HEIGHT + SPACE);
    scene_fill(frame, box_around(target, lane.width, STROKE), 0, COLOUR_MUTED);
    scene_outline(frame, slot, RADIUS, STROKE, COLOUR_LINE);
    scene_outline(frame, slot, RADIUS, STROKE,
                  faded(COLOUR_TEXT, 1 - view->since_tap_ms / HIT_GLOW_MS));
    scene_clip(frame, lane);
    for (size_t note = 0; note < view->note_count; note++) {
        double until_ms = view->notes_ms[note];
        point at = {target.x, target.y - fall * until_ms / LANE_FALL_MS};
        scene_fill(frame, box_around(at, note_width, NOTE_HEIGHT), NOTE_HEIGHT,
                   faded(COLOUR_AMBER, 1 + until_ms / NOTE_FADE_MS));
    }
    scene_clip(frame, frame->area);
}

static void draw_scale(scene *frame, box area, const step_frame *view)
{
    box labels = box_cut_bottom(&area, SPACE_LARGE);
    text_line(frame, labels, TEXT_SMALL, "early");
    text_line(frame, labels, centred(TEXT_SMALL), "0");
    text_line(frame, labels, flush_right(TEXT_SMALL), "late");
    point zero = box_middle(area);
    scene_fill(frame, box_around(zero, area.width, STROKE), 0, COLOUR_LINE);
    scene_fill(frame, box_around(zero, STROKE, area.height), 0, COLOUR_MUTED);
    for (size_t index = 0; index < view->hit_count; index++) {
        const lane_hit *hit = &view->hits[index];
        bool is_latest = index + 1 == view->hit_count;
        double x = zero.x + clamp(hit->error_ms / SCALE_REACH_MS, -1, 1) * area.width / 2;
        scene_fill(frame,
                   box_around((point){x, zero.y}, SPACE_TINY, area.height * (is_latest ? 1 : 0.5)),
                   STROKE, faded(TIMINGS[hit->timing].tint, is_latest ? 1 : 0.5));
    }
}

static void draw_judgement(scene *frame, box area, const step_frame *view)
{
    area = widget_panel(frame, area);
    box top = box_cut_top(&area, SPACE_EDGE);
    widget_badge(frame, &top, view->comparing ? COLOUR_VIOLET : COLOUR_TEAL,
                 view->comparing ? "Without offsets" : "With your offsets");
    draw_scale(frame, box_cut_bottom(&area, SCALE_HEIGHT + SPACE_LARGE), view);
    if (view->hit_count == 0)
        return;
    const lane_hit *hit = &view->hits[view->hit_count - 1];
    area = box_around(box_middle(area), area.width, 3 * SPACE_EDGE);
    text_line(frame, box_cut_bottom(&area, SPACE_EDGE), centred(TEXT_HEADING),
              text_ms(hit->error_ms, 0, true).text);
    text_line(frame, area, centred(inked(TEXT_FIGURE, TIMINGS[hit->timing].tint)),
              TIMINGS[hit->timing].word);
}

void step_draw_check(scene *frame, box area, const step_frame *view)
{
    area = box_around(box_middle(area), fmin(area.width, DESIGN_WIDTH), area.height);
    draw_lane(frame, box_cut_left(&area, LANE_WIDTH), view);
    box_cut_left(&area, SPACE_EDGE);
    box words = box_cut_top(&area, 4 * SPACE_EDGE);
    widget_title(frame, &words, ALIGN_LEFT, "Play a few notes",
                 view->hint[0] ? view->hint : view->instruction);
    widget_bar(frame, box_cut_bottom(&area, SPACE_SMALL), view->progress, COLOUR_MUTED);
    box_cut_bottom(&area, SPACE);
    draw_judgement(frame, area, view);
}

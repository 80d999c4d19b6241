/* The check step: the tune's notes fall down a highway, and each hit is judged. */
#include "calib/support/units.h"
#include "ui/screen/pages/step.h"

enum { HIGHWAY_WIDTH = 320, NOTE_RADIUS = 20, LINE_ABOVE_END = 64, SCALE_HEIGHT = 40 };
enum { BURST_MS = 260, SCALE_REACH_MS = 120, SCORES_HEIGHT = 132 };
enum { IN_SIGHT_MS = 1500 }; /* before a note is due */

typedef struct {
    double piece_ms; /* the moment of the piece that is at the line */
    double since_tap_ms;
    const check_hits *hits;
} check_frame;

static const struct {
    const char *word;
    colour tint;
} GRADES[HIT_GRADES] = {{"Perfect", COLOUR_TEAL},
                        {"Great", COLOUR_TEXT},
                        {"Good", COLOUR_VIOLET},
                        {"Miss", COLOUR_MUTED}};

static hit_grade grade_of(const check_hits *hits, size_t note)
{
    return hits->is_hit[note] ? grade_hit(hits->error_ms[note]) : HIT_MISS;
}

static colour side_tint(double error_ms)
{
    return grade_hit(error_ms) == HIT_PERFECT ? COLOUR_TEAL
           : error_ms < 0                     ? COLOUR_BLUE
                                              : COLOUR_AMBER;
}

/* Across the highway, a note lies where the tune's pitch does. */
static point place_of(box road, const check_frame *view, size_t beat)
{
    double line_y = box_bottom(road) - LINE_ABOVE_END;
    double fall = (piece_beat_ms(beat) - view->piece_ms) / IN_SIGHT_MS;
    double height = beat < PIECE_BAR_BEATS ? 0.5 : piece_height(beat - PIECE_BAR_BEATS);
    return (point){road.x + road.width * (0.15 + 0.7 * height),
                   line_y - fall * (line_y - road.y + NOTE_RADIUS)};
}

static void draw_note(scene *frame, box road, const check_frame *view, size_t note)
{
    static const colour TINTS[] = {COLOUR_BLUE, COLOUR_TEAL, COLOUR_AMBER, COLOUR_VIOLET};
    point at = place_of(road, view, note + PIECE_BAR_BEATS);
    colour tint = TINTS[lround(3 * piece_height(note))];
    double burst = view->since_tap_ms / BURST_MS;
    if (grade_of(view->hits, note) == HIT_MISS) {
        widget_ball(frame, at, NOTE_RADIUS, note < view->hits->judged ? COLOUR_LINE : tint);
    } else if (note + 1 == view->hits->judged && burst < 1) {
        at.y = box_bottom(road) - LINE_ABOVE_END;
        scene_glow(frame, at, 3 * NOTE_RADIUS, faded(tint, 0.6 * (1 - burst)));
        scene_ring(frame, at, NOTE_RADIUS * (1 + burst), STROKE_THICK, faded(tint, 1 - burst));
    }
}

static void draw_highway(scene *frame, box road, const check_frame *view)
{
    scene_fill(frame, road, RADIUS, COLOUR_PANEL);
    point line = {box_middle(road).x, box_bottom(road) - LINE_ABOVE_END};
    scene_clip(frame, road);
    scene_fill(frame, box_around(line, road.width, 2 * NOTE_RADIUS + SPACE_SMALL), 0,
               COLOUR_RAISED);
    scene_fill(frame, box_around(line, road.width, STROKE_THICK), 0,
               faded(COLOUR_TEXT, fmax(0.5, 1 - view->since_tap_ms / BURST_MS)));
    for (size_t beat = 0; beat < PIECE_BEATS; beat++) {
        point at = place_of(road, view, beat);
        if (at.y < road.y - 2 * NOTE_RADIUS || at.y > box_bottom(road) + 3 * NOTE_RADIUS)
            continue;
        if (beat < PIECE_BAR_BEATS) {
            text_format(frame, box_around(at, road.width, SPACE_EDGE),
                        centred(inked(TEXT_TITLE, COLOUR_MUTED)), "%zu", PIECE_BAR_BEATS - beat);
            continue;
        }
        scene_fill(frame, box_around((point){line.x, at.y}, road.width, STROKE_THIN), 0,
                   COLOUR_LINE);
        draw_note(frame, road, view, beat - PIECE_BAR_BEATS);
    }
    scene_clip(frame, frame->area);
}

static void draw_error_bar(scene *frame, box area, const check_hits *hits)
{
    box labels = box_cut_bottom(&area, SPACE_LARGE);
    text_line(frame, labels, inked(TEXT_SMALL, COLOUR_BLUE), "← early");
    text_line(frame, labels, flush_right(inked(TEXT_SMALL, COLOUR_AMBER)), "late →");
    point zero = box_middle(area);
    for (int grade = HIT_GOOD; grade >= HIT_PERFECT; grade--)
        scene_fill(frame,
                   box_around(zero, area.width * hit_window_ms((hit_grade)grade) / SCALE_REACH_MS,
                              SPACE_SMALL),
                   SPACE_TINY, faded(COLOUR_MUTED, 0.2));
    scene_fill(frame, box_around(zero, STROKE_THIN, area.height), 0, COLOUR_TEXT);
    for (size_t note = 0; note < hits->judged; note++) {
        double error_ms = hits->error_ms[note], weight = note + 1 == hits->judged ? 1 : 0.55;
        point at = {zero.x + clamp(error_ms / SCALE_REACH_MS, -1, 1) * area.width / 2, zero.y};
        if (hits->is_hit[note])
            scene_fill(frame, box_around(at, SPACE_TINY, area.height * weight), STROKE,
                       faded(side_tint(error_ms), weight));
    }
}

static void draw_judgement(scene *frame, box area, const check_hits *hits)
{
    area = widget_panel(frame, area);
    box top = box_cut_top(&area, SPACE_EDGE);
    draw_error_bar(frame, box_cut_bottom(&area, SCALE_HEIGHT + SPACE_LARGE), hits);
    if (hits->judged == 0) {
        text_line(frame, area, centred(inked(TEXT_TITLE, COLOUR_MUTED)), "Get ready");
        return;
    }
    check_score score = score_check(hits, 0);
    text_format(frame, top, TEXT_HEADING, "%.0f%%", score.percent);
    if (score.combo > 1)
        text_format(frame, top, flush_right(inked(TEXT_HEADING, COLOUR_AMBER)), "%zu in a row",
                    score.combo);
    size_t note = hits->judged - 1;
    double error_ms = hits->error_ms[note];
    area = box_around(box_middle(area), area.width, 3 * SPACE_EDGE);
    box under = box_cut_bottom(&area, SPACE_EDGE);
    if (hits->is_hit[note] && round(error_ms) != 0)
        text_format(frame, under, centred(inked(TEXT_HEADING, side_tint(error_ms))), "%.0f ms %s",
                    fabs(error_ms), error_ms < 0 ? "early" : "late");
    hit_grade grade = grade_of(hits, note);
    text_line(frame, area, centred(inked(TEXT_FIGURE, GRADES[grade].tint)), GRADES[grade].word);
}

void step_draw_check(const app *ui, scene *frame, box area, const char *lead, double since_tap_ms)
{
    const calibration_flow *flow = &ui->flow;
    check_frame now = {-IN_SIGHT_MS, since_tap_ms, &flow->tapping.hits};
    if (flow->phase == PHASE_RUNNING)
        now.piece_ms = flow_piece_shown_ms(flow, ui->window.frame_ns);
    area = box_around(box_middle(area), fmin(area.width, DESIGN_WIDTH), area.height);
    draw_highway(frame, box_cut_left(&area, HIGHWAY_WIDTH), &now);
    box_cut_left(&area, SPACE_LARGE);
    box words = box_cut_top(&area, 4 * SPACE_EDGE);
    widget_title(frame, &words, ALIGN_LEFT, "Play a few notes", lead);
    widget_bar(frame, box_cut_bottom(&area, SPACE_SMALL), flow->tapping.progress.fraction,
               COLOUR_MUTED);
    box_cut_bottom(&area, SPACE);
    draw_judgement(frame, area, now.hits);
}

static void draw_score(scene *frame, box area, colour tint, const char *caption,
                       const check_score *score)
{
    prose counts = {""};
    for (size_t grade = 0; grade < HIT_GRADES; grade++)
        if (score->counts[grade] > 0)
            say(&counts, "%s%zu %s", *counts.text ? ", " : "", score->counts[grade],
                GRADES[grade].word);
    widget_figure(frame, area, tint, caption, prose_of("%.0f%%", score->percent).text, counts.text);
}

void step_draw_scores(scene *frame, box *area, const step_result *result)
{
    if (area->height < SCORES_HEIGHT)
        return;
    box row = box_cut_top(area, SCORES_HEIGHT);
    box_cut_top(area, SPACE_SMALL);
    draw_score(frame, box_column(row, 0, 2, SPACE_SMALL), COLOUR_TEAL, "With your offsets",
               &result->score);
    draw_score(frame, box_column(row, 1, 2, SPACE_SMALL), COLOUR_MUTED,
               "The same hits without them", &result->score_without_offsets);
    /* Far off the beat, hits are judged against other notes, and may seem early when late. */
    if (area->height >= SCALE_HEIGHT + SPACE_LARGE && fabs(result->figure.ms) < SCALE_REACH_MS)
        draw_error_bar(frame, box_inset(box_cut_top(area, SCALE_HEIGHT + SPACE_LARGE), SPACE, 0),
                       &result->hits);
}

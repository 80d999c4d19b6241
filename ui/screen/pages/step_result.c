/* What one step found, with each tap that it rests on. */
#include "calib/support/units.h"
#include "ui/screen/chrome.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"
#include "ui/screen/pages/step_views.h"

enum { TAPS_LEAST_HEIGHT = 110, LEAST_REACH_MS = 50, TAP_RADIUS = 5, MARK_RADIUS = 24 };

typedef struct {
    box area;
    double centre_ms, reach_ms;
} tap_axis;

static double x_of(const tap_axis *axis, double value_ms)
{
    double share = clamp((value_ms - axis->centre_ms) / axis->reach_ms, -1, 1);
    return box_middle(axis->area).x + share * axis->area.width / 2;
}

static void draw_taps(scene *frame, box area, const step_result *result)
{
    area = widget_panel(frame, area);
    box heading = box_cut_top(&area, SPACE);
    text_line(frame, heading, TEXT_LABEL, "Your taps, the first at the top");
    box_cut_right(&heading,
                  text_line(frame, heading, flush_right(TEXT_SMALL), "○ left out") + SPACE);
    text_line(frame, heading, flush_right(inked(TEXT_SMALL, COLOUR_TEAL)), "● counted");
    box labels = box_cut_bottom(&area, SPACE);
    tap_axis axis = {box_inset(area, TAP_RADIUS, SPACE), result->taps.offset_ms, LEAST_REACH_MS};
    for (size_t tap = 0; tap < result->tap_count; tap++)
        if (result->used[tap])
            axis.reach_ms =
                fmax(axis.reach_ms, 1.2 * fabs(result->asynchronies_ms[tap] - axis.centre_ms));

    double shown_ms = axis.centre_ms - result->queue_ms;
    text_format(frame, labels, TEXT_SMALL, "← earlier  %s",
                text_ms(shown_ms - axis.reach_ms, 0, true).text);
    text_line(frame, labels, centred(TEXT_LABEL), text_ms(shown_ms, 0, true).text);
    text_format(frame, labels, flush_right(TEXT_SMALL), "%s  later →",
                text_ms(shown_ms + axis.reach_ms, 0, true).text);
    scene_fill(frame, box_around(box_middle(area), STROKE, area.height - SPACE), 0, COLOUR_LINE);
    for (size_t tap = 0; tap < result->tap_count; tap++) {
        point at = {x_of(&axis, result->asynchronies_ms[tap]),
                    axis.area.y +
                        axis.area.height * ((double)tap + 0.5) / (double)result->tap_count};
        if (result->used[tap])
            scene_disc(frame, at, TAP_RADIUS, faded(COLOUR_TEAL, 0.85));
        else
            scene_ring(frame, at, TAP_RADIUS, STROKE, COLOUR_MUTED);
    }
}

static void draw_headline(scene *frame, box area, bool is_good, const char *headline)
{
    colour tint = is_good ? COLOUR_TEAL : COLOUR_AMBER;
    box mark = box_cut_left(&area, 2 * MARK_RADIUS);
    scene_disc(frame, box_middle(mark), MARK_RADIUS, tint);
    if (is_good)
        widget_tick(frame, box_middle(mark), MARK_RADIUS - STROKE, COLOUR_BACKGROUND);
    else
        text_line(frame, mark, centred(inked(TEXT_TITLE, COLOUR_BACKGROUND)), "!");
    box_cut_left(&area, SPACE);
    text_line(frame, area, TEXT_TITLE, headline);
}

void step_draw_result(scene *frame, box area, const step_result *result,
                      const thock_notices *sound_warnings)
{
    step_words words = describe_step(result);
    draw_headline(frame, box_cut_top(&area, 3 * MARK_RADIUS), words.is_good, words.headline.text);
    text_paragraph(frame, &area, TEXT_BODY, words.verdict.text);
    box_cut_top(&area, SPACE_SMALL);
    widget_notice(frame, &area, words.is_good ? COLOUR_TEAL : COLOUR_AMBER, words.advice);
    chrome_warnings(frame, &area, &result->notices);
    if (result->step != STEP_SIGHT)
        chrome_warnings(frame, &area, sound_warnings);
    if (result->step == STEP_CHECK && result->error.status == THOCK_OK)
        step_draw_scores(frame, &area, result);
    else if (result->tap_count > 0 && area.height >= TAPS_LEAST_HEIGHT)
        draw_taps(frame, area, result);
}

/* What a calibration step looks like before, during and after. */
#include "calib/support/units.h"
#include "ui/screen/pages/step.h"

enum { WORDS_HEIGHT = 112, HINT_HEIGHT = 40, PROGRESS_WIDTH = 360, RING_DOTS = 36 };
enum { TAP_GLOW_MS = 160, RADIUS_OF_BEAT = 26, TAPS_WITH_RESTART_HINT = 4 };
enum { RULER_PITCH = 9, RULER_HEIGHT = 36, READING_WIDTH = 300 };
enum { TAPS_LEAST_HEIGHT = 110, LEAST_REACH_MS = 50, TAP_RADIUS = 5, MARK_RADIUS = 24 };
enum { REST_BOUNCE_MS = 2 * CALIBRATION_BEAT_MS };
static const double LOW_BOUNCE_HEIGHT = 0.4;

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

static void draw_intro(scene *frame, box area, calibration_step step, const thock_notices *notices)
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

/* Only the player's own taps move anything here, so that nothing gives the beat away. */
static void draw_sound(scene *frame, box area, const calibration_flow *flow, double since_tap_ms)
{
    const thock_taps_progress *progress = &flow->tapping.progress;
    point middle = box_middle(area);
    double radius = area.height / 2 - SPACE_LARGE;
    for (int dot = 0; dot < RING_DOTS; dot++) {
        double angle = 2 * THOCK_PI * dot / RING_DOTS;
        bool done = dot < progress->fraction * RING_DOTS;
        scene_disc(frame, (point){middle.x + radius * sin(angle), middle.y - radius * cos(angle)},
                   done ? RADIUS_SMALL : SPACE_TINY, done ? COLOUR_TEAL : COLOUR_LINE);
    }
    double glow = clamp(1 - since_tap_ms / TAP_GLOW_MS, 0, 1);
    box inside = box_around(middle, radius, 3 * SPACE_EDGE);
    scene_disc(frame, middle, radius - SPACE_EDGE, COLOUR_PANEL);
    text_line(frame, box_cut_bottom(&inside, SPACE_EDGE), centred(TEXT_BODY),
              progress->taps == 1 ? "tap" : "taps");
    text_format(frame, inside, centred(TEXT_FIGURE), "%d", (int)progress->taps);
    scene_fill(frame,
               box_around((point){middle.x, box_bottom(inside) + 1.4 * SPACE_EDGE}, SPACE_EDGE,
                          SPACE_TINY),
               STROKE, faded(COLOUR_AMBER, glow));
    box corner = box_cut_bottom(&area, SPACE_EDGE);
    if (flow_wants_microphone(flow))
        widget_badge(frame, &corner, COLOUR_TEAL, "● Microphone on");
}

/* A parabola, as under gravity: people time that as well as they do a click. */
static double bounce_height(double since_ms, double length_ms)
{
    return bounce_arc(clamp(since_ms / length_ms, 0, 1)) *
           (length_ms > CALIBRATION_BEAT_MS ? 1 : LOW_BOUNCE_HEIGHT);
}

step_ball step_ball_at(const calibration_flow *flow, int64_t frame_ns)
{
    step_ball ball = {1, flow->phase == PHASE_FINISHED ? 0 : 1, INFINITY};
    if (flow->step != STEP_SIGHT && flow->step != STEP_DIAL)
        return ball;
    thock_beat next;
    bool has_next = flow_beat_after(flow, frame_ns - REST_BOUNCE_MS * NS_PER_MS, &next);
    while (has_next && next.due_ns <= frame_ns) {
        ball.since_cue_ms = ms_from_ns(frame_ns - next.due_ns);
        has_next = flow_beat_after(flow, next.due_ns, &next);
    }
    if (has_next) {
        double length_ms = next.place == 0 ? REST_BOUNCE_MS : CALIBRATION_BEAT_MS;
        double since_ms = length_ms - ms_from_ns(next.due_ns - frame_ns);
        bool is_first = isinf(ball.since_cue_ms);
        ball.height = bounce_height(is_first ? fmax(since_ms, length_ms / 2) : since_ms, length_ms);
    } else if (flow->phase == PHASE_RUNNING) {
        double rising_ms = fmin(ball.since_cue_ms, CALIBRATION_BEAT_MS);
        ball.height = bounce_height(rising_ms, REST_BOUNCE_MS);
        ball.opacity = 1 - rising_ms / CALIBRATION_BEAT_MS;
    }
    return ball;
}

static const char *hint_for(const app *ui)
{
    const tapping_step *tapping = &ui->flow.tapping;
    const tap_button *chosen = &ui->guide.button;
    if (((const step_view *)ui->state)->pressed_another && tapping->progress.taps == 0 &&
        chosen->id != NO_TAP_BUTTON)
        return input_is_strum(chosen) ? "Only a strum counts as a tap."
                                      : "Tap on what you chose to tap with.";
    if (tapping->progress.taps_in_rests && tapping->progress.state == THOCK_TAPS_RUNNING)
        return "Do not tap in the gap after every third beat.";
    if (tapping->notices.count > 0 && tapping->progress.taps < TAPS_WITH_RESTART_HINT)
        return tapping->started_afresh
                   ? "The microphone did not hear the clicks. Starting again without it."
                   : "The microphone cannot be used. Your taps will do.";
    return "";
}

static void draw_tapping(const app *ui, scene *frame, box area, step_ball ball)
{
    const calibration_flow *flow = &ui->flow;
    const char *hint = hint_for(ui);
    double since_tap_ms = flow->tapping.tapped
                              ? fmax(ms_from_ns(ui->window.frame_ns - flow->tapping.tap_ns), 0)
                              : INFINITY;
    if (flow->step == STEP_CHECK) {
        step_draw_check(ui, frame, area, hint[0] ? hint : "Tap on each note of the tune.",
                        since_tap_ms);
        return;
    }
    box words = box_cut_top(&area, WORDS_HEIGHT);
    widget_title(frame, &words, ALIGN_CENTRE, TITLES[flow->step],
                 flow->step == STEP_SOUND
                     ? "Tap, tap, tap, rest. Stop when the clicks stop."
                     : "Tap each time the ball hits the floor. Stop when it stops.");
    text_line(frame, box_cut_bottom(&area, HINT_HEIGHT), centred(inked(TEXT_BODY, COLOUR_AMBER)),
              hint);
    if (flow->step == STEP_SOUND) {
        draw_sound(frame, area, flow, since_tap_ms);
        return;
    }
    box bar = box_around((point){box_middle(area).x, area.y - SPACE}, PROGRESS_WIDTH, SPACE_SMALL);
    widget_bar(frame, bar, flow->tapping.progress.fraction, COLOUR_MUTED);
    widget_bounce(frame, area, ball.height, ball.opacity);
}

/* A scale of milliseconds that slides under a fixed pointer. */
static void draw_ruler(scene *frame, box area, double value_ms)
{
    double middle = box_middle(area).x;
    int reach = (int)(area.width / 2 / RULER_PITCH);
    for (int offset = -reach; offset <= reach; offset++) {
        long mark_ms = lround(value_ms) + offset;
        double height = area.height * (mark_ms % 10 == 0 ? 0.75 : mark_ms % 5 == 0 ? 0.5 : 0.3);
        scene_fill(
            frame,
            box_around((point){middle + offset * RULER_PITCH, box_middle(area).y}, STROKE, height),
            STROKE, faded(COLOUR_MUTED, 1 - fabs((double)offset / (reach + 1))));
    }
    scene_fill(frame, box_around(box_middle(area), SPACE_TINY, area.height), STROKE, COLOUR_AMBER);
}

static void draw_dial_end(scene *frame, box area, control key, const char *symptom)
{
    double direction = key == CONTROL_LEFT ? -1 : 1;
    scene_add_target(frame, area, key, NO_ROW);
    text_line(frame, box_cut_bottom(&area, SPACE_LARGE), centred(TEXT_SMALL), symptom);
    scene_disc(frame, box_middle(area), SPACE_LARGE, COLOUR_RAISED);
    widget_chevron(frame, box_middle(area), (point){direction * SPACE_TINY, 0}, COLOUR_TEXT);
}

static void draw_dial(const app *ui, scene *frame, box area, step_ball ball)
{
    static const struct {
        const char *title, *with_flash, *with_ball;
    } TASKS[] = {{"Line them up", "Turn the dial until the click comes just as the light flashes.",
                  "Turn the dial until the click comes just as the ball lands."},
                 {"1 of 2: too far one way", "Turn right until the click clearly comes first.",
                  "Turn right until the click is clearly before the ball lands."},
                 {"2 of 2: too far the other way",
                  "Now turn left until the flash clearly comes first.",
                  "Now turn left until the ball clearly lands first."}};
    int task = ui->guided ? 1 + ui->flow.dial.has_early_mark : 0;
    bool no_flash = ui->chosen.no_flash;
    box words = box_cut_top(&area, 3 * SPACE_EDGE);
    widget_title(frame, &words, ALIGN_CENTRE, TASKS[task].title,
                 no_flash ? TASKS[task].with_ball : TASKS[task].with_flash);
    box_cut_bottom(&area, SPACE);
    box control = box_cut_bottom(&area, RULER_HEIGHT + 2 * SPACE_EDGE);
    box reading = box_around(box_middle(control), READING_WIDTH, control.height);
    draw_ruler(frame, box_cut_bottom(&reading, RULER_HEIGHT), ui->flow.dial.ms);
    text_line(frame, reading, centred(TEXT_FIGURE), text_ms(ui->flow.dial.ms, 0, true).text);
    double end_width = (control.width - READING_WIDTH) / 2;
    draw_dial_end(frame, box_cut_left(&control, end_width), CONTROL_LEFT,
                  !ui->guided ? "if the click is early" : "−1 ms");
    draw_dial_end(frame, box_cut_right(&control, end_width), CONTROL_RIGHT,
                  !ui->guided ? "if the click is late" : "+1 ms");
    box_cut_bottom(&area, SPACE_SMALL);
    if (no_flash)
        widget_bounce(frame, area, ball.height, 1);
    else
        widget_lamp(frame, area, flash_brightness(&ui->window.flash, ui->window.frame_ns));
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
    box plot = box_inset(area, TAP_RADIUS, SPACE);
    double centre_ms = result->taps.offset_ms, reach_ms = LEAST_REACH_MS;
    for (size_t tap = 0; tap < result->tap_count; tap++)
        if (result->used[tap])
            reach_ms = fmax(reach_ms, 1.2 * fabs(result->asynchronies_ms[tap] - centre_ms));

    double shown_ms = centre_ms - result->queue_ms;
    text_format(frame, labels, TEXT_SMALL, "← earlier  %s",
                text_ms(shown_ms - reach_ms, 0, true).text);
    text_line(frame, labels, centred(TEXT_LABEL), text_ms(shown_ms, 0, true).text);
    text_format(frame, labels, flush_right(TEXT_SMALL), "%s  later →",
                text_ms(shown_ms + reach_ms, 0, true).text);
    scene_fill(frame, box_around(box_middle(area), STROKE, area.height - SPACE), 0, COLOUR_LINE);
    for (size_t tap = 0; tap < result->tap_count; tap++) {
        double side = clamp((result->asynchronies_ms[tap] - centre_ms) / reach_ms, -1, 1);
        point at = {box_middle(plot).x + side * plot.width / 2,
                    plot.y + plot.height * ((double)tap + 0.5) / (double)result->tap_count};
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

static void draw_result(scene *frame, box area, const step_result *result,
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

static void draw_running(app *ui, scene *frame, box area)
{
    step_view *view = ui->state;
    int64_t cue_ns = 0;
    view->drew_cue = flow_next_cue(&ui->flow, &cue_ns) && app_frame_shows(ui, cue_ns);
    if (view->drew_cue)
        (void)flash_start(&ui->window.flash, ui->window.frame_ns);
    step_ball ball = step_ball_at(&ui->flow, view->drew_cue ? cue_ns : ui->window.frame_ns);
    if (ui->flow.step == STEP_DIAL)
        draw_dial(ui, frame, area, ball);
    else
        draw_tapping(ui, frame, area, ball);
}

void step_page_draw(app *ui, scene *frame, box area)
{
    static const int STAGES[CALIBRATION_STEPS] = {[STEP_SOUND] = STAGE_SOUND,
                                                  [STEP_SIGHT] = STAGE_SIGHT,
                                                  [STEP_DIAL] = STAGE_SIGHT,
                                                  [STEP_CHECK] = STAGE_CHECK};
    step_view *view = ui->state;
    chrome_stages(ui, frame, STAGES[ui->guide.step]);
    view->drew_cue = false;
    if (step_needs_device(ui))
        chrome_card(frame, area, "The sound has stopped",
                    prose_of("%s Nothing so far is lost.", ui->output.trouble.message).text);
    else if (view->phase == PHASE_FINISHED)
        draw_result(frame, area, &ui->flow.result, &ui->sound.notices);
    else if (step_is_under_way(view->phase))
        draw_running(ui, frame, area);
    else if (view->phase == PHASE_PAUSED)
        chrome_card(frame, area, "Paused",
                    view->paused_by_focus ? "Come back to this window to carry on."
                                          : "Take your time.");
    else
        draw_intro(frame, area, ui->guide.step, &ui->sound.notices);
}

/* A smooth clock that follows the straight line through the moments at which a song position steps.
 *
 * A position is exact when it steps and stale ever after; a late callback or a slow frame only
 * makes it staler. So the line lies on the largest recent leads (a position less the time of its
 * reading), where an average would lag by half a step and move with every hitch. */
#include "calib/support/number.h"
#include "calib/support/summary.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "calib/timing/position.h"

#include <math.h>
#include <stdlib.h>
#include <thock/song_clock.h>

enum { LINE_SLOTS = 16 };

/* {0} is empty. */
typedef struct {
    thock_lead slots[LINE_SLOTS]; /* the largest lead of each stretch of time */
    size_t slot_count;
    double slot_start_ms;
    size_t slot_steps;
    double behind_since_ms;
    size_t behind_steps;
    double usual_behind_ms; /* the driver's own jitter */
} song_line;

#define MS_PER_S 1e3
#define PPM 1e6
#define SLOWEST_SPEED 0.01
#define FASTEST_SPEED 100.0
/* A position that falls back by more than this was moved; less is a driver's jitter. */
#define SEEK_MS 250.0
/* How late a step may come before the song counts as stopped. */
#define LATE_STEP_MS 30.0
#define REACH_DECAY 0.95
/* The clock closes its gap to the line with this time constant, and faster while the line is new.
 */
#define EASE_MS 250.0
#define EASE_SHARE_OF_AGE 0.15
enum { LEAST_JUMPS = 16 };

/* Together the slots span 2 s and 64 steps at the least. */
#define SLOT_MS 125.0
enum { SLOT_STEPS = 4 };

/* The song has lost time once its steps come later than this, and than twice the driver's usual
 * jitter, for longer than a slow frame or two can explain. */
#define SLIP_MS 2.0
#define SLIP_TIMES_USUAL 2.0
#define USUAL_GAIN (1.0 / 64)
#define SLIP_PROOF_MS 300.0
enum { SLIP_PROOF_STEPS = 8 };

/* Jitter gives neighbouring slopes opposite signs, so it rarely brings four this close together. */
#define AGREEING_SHARE 0.75
enum { LEAST_SLOPES = 4 };

/* Drops the readings, and keeps what is known of the driver. */
static void line_forget(song_line *line)
{
    *line = (song_line){.usual_behind_ms = line->usual_behind_ms};
}

/* Adds the first reading after a step. */
static void line_add(song_line *line, thock_lead reading)
{
    bool slot_is_full =
        line->slot_steps >= SLOT_STEPS && reading.at_ms - line->slot_start_ms >= SLOT_MS;
    if (line->slot_count == 0 || slot_is_full) {
        line->slots[line->slot_count++ % LINE_SLOTS] = reading;
        line->slot_start_ms = reading.at_ms;
        line->slot_steps = 0;
    }
    thock_lead *slot = &line->slots[(line->slot_count - 1) % LINE_SLOTS];
    if (reading.lead_ms > slot->lead_ms)
        *slot = reading;
    line->slot_steps++;
}

/* The line's lead at now_ms, for a game clock that gains this share. -INFINITY while empty. */
static double line_lead_ms(const song_line *line, double now_ms, double gain)
{
    double lead_ms = -INFINITY;
    for (size_t i = 0; i < line->slot_count && i < LINE_SLOTS; i++)
        lead_ms = fmax(lead_ms, line->slots[i].lead_ms - gain * (now_ms - line->slots[i].at_ms));
    return lead_ms;
}

/* The share that the game's clock gains, if the slots agree on it; else `otherwise`. It shows
 * within 2 s where a driver is paced by sleeping, and so loses the same time with every block. */
static double line_gain(const song_line *line, double otherwise)
{
    size_t slots = min_size(line->slot_count, LINE_SLOTS);
    if (slots <= LEAST_SLOPES)
        return otherwise;
    double gains[LINE_SLOTS];
    size_t count = slots - 1;
    for (size_t i = 0; i < count; i++) {
        thock_lead later = line->slots[(line->slot_count - 1 - i) % LINE_SLOTS];
        thock_lead earlier = line->slots[(line->slot_count - 2 - i) % LINE_SLOTS];
        gains[i] = (earlier.lead_ms - later.lead_ms) / fmax(later.at_ms - earlier.at_ms, 1);
    }
    thock_small_sort(gains, count);
    /* A late wake-up only adds to a slope, so the lower half decides. */
    double median = gains[count / 2];
    bool agree = median > 0 && median < THOCK_FASTEST_DRIFT && gains[0] > AGREEING_SHARE * median;
    return agree ? median : otherwise;
}

/* Notes how far behind the line a step came, at the least. True once so many have come late in a
 * row that the song has lost time, as in an underrun. */
static bool line_has_slipped(song_line *line, double now_ms, double behind_ms)
{
    double slip_ms = SLIP_MS + line->usual_behind_ms * SLIP_TIMES_USUAL;
    line->usual_behind_ms += USUAL_GAIN * (clamp(behind_ms, 0, slip_ms) - line->usual_behind_ms);
    if (behind_ms < slip_ms) {
        line->behind_steps = 0;
        return false;
    }
    if (line->behind_steps++ == 0)
        line->behind_since_ms = now_ms;
    return line->behind_steps >= SLIP_PROOF_STEPS &&
           now_ms - line->behind_since_ms >= SLIP_PROOF_MS;
}

/* Times are ms since origin_ns. Positions are divided by the speed, so they advance as time does.
 */
struct thock_song_clock {
    double speed;
    bool has_reading;
    int64_t origin_ns;
    double now_ms;
    double position_ms; /* the furthest reported */
    double stepped_ms;  /* when it stepped there, at the latest */
    double smooth_ms;
    bool is_stamped;  /* the game tells when each step came */
    bool is_resting;  /* the last reading showed no step */
    bool is_running;  /* the smooth clock is following the line */
    double reach_ms;  /* the largest recent jump */
    double anchor_ms; /* when the line was started */
    double gain;      /* the part of the drift that is certain */
    double played_ms;
    size_t interruptions;
    song_line line;
    thock_step_finder steps;
    thock_drift_tracker drift;
    thock_speed_gauge speed_gauge;
};

/* The position stepped to position_ms at some time from earliest_ms to latest_ms. */
typedef struct {
    double position_ms, earliest_ms, latest_ms;
} seen_step;

thock_status thock_song_clock_create(thock_song_clock **clock)
{
    if (!clock)
        return THOCK_BAD_ARGUMENT;
    *clock = calloc(1, sizeof **clock);
    if (!*clock)
        return THOCK_NO_MEMORY;
    (*clock)->speed = 1;
    return THOCK_OK;
}

void thock_song_clock_destroy(thock_song_clock *clock)
{
    free(clock);
}

thock_status thock_song_clock_restart(thock_song_clock *clock, double speed)
{
    if (!(speed >= SLOWEST_SPEED && speed <= FASTEST_SPEED))
        return THOCK_BAD_ARGUMENT;
    *clock = (thock_song_clock){.speed = speed};
    return THOCK_OK;
}

static void forget_line(thock_song_clock *clock)
{
    clock->interruptions += clock->line.slot_count > 0;
    line_forget(&clock->line);
    thock_drift_break(&clock->drift);
}

static double coast_ms(const thock_song_clock *clock)
{
    return clock->reach_ms + LATE_STEP_MS;
}

static double behind_line_ms(const thock_song_clock *clock, seen_step step)
{
    return line_lead_ms(&clock->line, step.latest_ms, clock->gain) -
           (step.position_ms - step.earliest_ms);
}

static bool continues_line(thock_song_clock *clock, seen_step step)
{
    double lead_ms = line_lead_ms(&clock->line, step.latest_ms, clock->gain);
    double ahead_ms = step.position_ms - step.latest_ms - lead_ms;
    double behind_ms = behind_line_ms(clock, step);
    return ahead_ms < coast_ms(clock) && behind_ms < coast_ms(clock) &&
           !line_has_slipped(&clock->line, step.latest_ms, behind_ms);
}

static thock_lead lead_at(const thock_song_clock *clock, double at_ms)
{
    return (thock_lead){at_ms, clock->position_ms - at_ms};
}

static void take_step(thock_song_clock *clock, seen_step step, double now_ms)
{
    double jump_ms = step.position_ms - clock->position_ms;
    if (clock->line.slot_count > 0 && continues_line(clock, step)) {
        thock_step_finder_add(&clock->steps, jump_ms, clock->is_resting);
        clock->reach_ms = fmax(jump_ms, clock->reach_ms * REACH_DECAY);
        clock->played_ms += jump_ms;
    } else {
        /* A slip is eased out, since a stutter would show more than the error. */
        if (!clock->is_running || fabs(behind_line_ms(clock, step)) >= coast_ms(clock))
            clock->anchor_ms = now_ms;
        forget_line(clock);
        clock->reach_ms = fmax(clock->reach_ms, fmin(jump_ms, SEEK_MS));
    }
    /* A step may have been due ever since the one before it was seen. */
    double uncertainty_ms = step.latest_ms - clock->stepped_ms + LATE_STEP_MS;
    clock->position_ms = step.position_ms;
    clock->stepped_ms = step.latest_ms;
    line_add(&clock->line, lead_at(clock, step.latest_ms));
    thock_speed_add(&clock->speed_gauge,
                    (thock_speed_point){step.latest_ms, uncertainty_ms, step.position_ms});

    thock_drift drift;
    if (thock_drift_result(&clock->drift, &drift))
        clock->gain = copysign(fmax(0, fabs(drift.gain) - drift.uncertainty), drift.gain);
    if (clock->is_stamped)
        clock->gain = line_gain(&clock->line, clock->gain);
}

static void follow_line(thock_song_clock *clock, double now_ms)
{
    double elapsed_ms = now_ms - clock->now_ms;
    double coasted_ms = clock->smooth_ms + elapsed_ms * (1 - clock->gain);
    double gap_ms = now_ms + line_lead_ms(&clock->line, now_ms, clock->gain) - coasted_ms;
    double ease_ms = fmin(EASE_MS, (now_ms - clock->anchor_ms) * EASE_SHARE_OF_AGE);
    double eased_ms = coasted_ms + gap_ms * (ease_ms > 0 ? -expm1(-elapsed_ms / ease_ms) : 1);

    double limit_ms = clock->position_ms + coast_ms(clock);
    clock->is_running = eased_ms < limit_ms;
    clock->smooth_ms = fmax(clock->smooth_ms, fmin(eased_ms, limit_ms));
}

static void start_at(thock_song_clock *clock, double position_ms)
{
    forget_line(clock);
    clock->position_ms = clock->smooth_ms = position_ms;
    clock->is_running = false;
    clock->speed_gauge = (thock_speed_gauge){0};
}

/* `stepped_ns` is NULL if the game does not tell it. */
static double update(thock_song_clock *clock, double position_ms, const int64_t *stepped_ns,
                     int64_t now_ns)
{
    position_ms /= clock->speed;
    if (!isfinite(position_ms))
        return clock->smooth_ms * clock->speed;
    if (!clock->has_reading) {
        clock->has_reading = true;
        clock->origin_ns = now_ns;
        start_at(clock, position_ms);
    }
    double now_ms = fmax(clock->now_ms, ms_from_ns(now_ns - clock->origin_ns));

    seen_step step = {position_ms, clock->now_ms, now_ms};
    clock->is_stamped = stepped_ns != NULL;
    if (stepped_ns)
        step.earliest_ms = step.latest_ms =
            fmin(now_ms, ms_from_ns(*stepped_ns - clock->origin_ns));

    bool has_stepped = position_ms > clock->position_ms;
    if (has_stepped)
        take_step(clock, step, now_ms);
    else if (position_ms < clock->position_ms - SEEK_MS)
        start_at(clock, position_ms);

    if (clock->line.slot_count > 0)
        follow_line(clock, now_ms);
    if (clock->is_running && clock->is_stamped)
        thock_drift_add(&clock->drift, lead_at(clock, clock->stepped_ms), NULL);
    else if (clock->is_running)
        thock_drift_add(&clock->drift, lead_at(clock, now_ms), &clock->steps);
    clock->is_resting = !has_stepped;
    clock->now_ms = now_ms;
    return clock->smooth_ms * clock->speed;
}

double thock_song_clock_update(thock_song_clock *clock, double position_ms, int64_t now_ns)
{
    return update(clock, position_ms, NULL, now_ns);
}

double thock_song_clock_update_stamped(thock_song_clock *clock, double position_ms,
                                       int64_t stepped_ns, int64_t now_ns)
{
    return update(clock, position_ms, &stepped_ns, now_ns);
}

double thock_song_clock_at(const thock_song_clock *clock, int64_t at_ns)
{
    if (!clock->is_running)
        return clock->smooth_ms * clock->speed;
    double ahead_ms = ms_from_ns(at_ns - clock->origin_ns) - clock->now_ms;
    return (clock->smooth_ms + ahead_ms * (1 - clock->gain)) * clock->speed;
}

thock_status thock_song_clock_step(const thock_song_clock *clock, double *step_ms)
{
    if (clock->steps.jump_count < LEAST_JUMPS)
        return THOCK_NOT_READY;
    thock_position_step step = thock_step_finder_result(&clock->steps);
    *step_ms = step.in_lockstep ? 0 : step.step_ms;
    return THOCK_OK;
}

thock_status thock_song_clock_drift(const thock_song_clock *clock, thock_song_drift *drift)
{
    thock_drift found;
    if (!thock_drift_result(&clock->drift, &found))
        return THOCK_NOT_READY;
    double gain_per_song_ms = found.gain / (1 - found.gain);
    *drift = (thock_song_drift){
        .drift_ppm = gain_per_song_ms * PPM,
        .uncertainty_ppm = found.uncertainty * PPM,
        .played_s = clock->played_ms / MS_PER_S,
        .game_ahead_ms = gain_per_song_ms * clock->played_ms,
        .interruptions = clock->interruptions,
    };
    return THOCK_OK;
}

/* What the clock has found, in words. */

/* The ± of `value` once that is rounded to a whole number, so that the truth stays inside. */
static double whole_uncertainty(double value, double uncertainty)
{
    return ceil(uncertainty + fabs(round(value) - value));
}

static void describe_speed(thock_speed found, double told, char *text, size_t capacity)
{
    int decimals = (int)clamp(ceil(-log10(found.uncertainty)), 2, 6);
    double scale = pow(10, decimals);
    double within = whole_uncertainty(found.ratio * scale, found.uncertainty * scale) / scale;
    thock_append_to(text, capacity,
                    "The song plays at %s ± %s times its normal speed, but the clock was told %s,"
                    " so its song time is wrong. Pass the speed to thock_song_clock_restart. If"
                    " the song is not meant to play so, check the position's unit and sample rate,"
                    " and look for underruns.",
                    thock_format_number(found.ratio, decimals).text,
                    thock_format_number(within, decimals).text, thock_format_number(told, 2).text);
}

static void describe_step(const thock_song_clock *clock, char *text, size_t capacity)
{
    thock_position_step step = thock_step_finder_result(&clock->steps);
    double step_ms, lag_ms = step.in_lockstep && !clock->is_stamped ? step.step_ms : 0;
    if (thock_song_clock_step(clock, &step_ms) != THOCK_OK)
        thock_append_to(text, capacity, "The song has barely moved.");
    else if (lag_ms > 0)
        thock_append_to(text, capacity,
                        "Any steps keep time with the frames, so the clock may lag by up to %s ms:"
                        " use thock_song_clock_update_stamped.",
                        thock_format_number(lag_ms, 1).text);
    else if (step_ms == 0)
        thock_append_to(text, capacity, "The song position shows no steps.");
    else
        thock_append_to(text, capacity, "The song position moves in steps of %s ms.",
                        thock_format_number(step_ms, 1).text);
}

static void describe_drift(const thock_song_clock *clock, char *text, size_t capacity)
{
    thock_song_drift drift;
    if (thock_song_clock_drift(clock, &drift) != THOCK_OK) {
        thock_append_to(text, capacity, " Drift takes some 20 s of song to measure.");
        return;
    }
    double size_ppm = round(fabs(drift.drift_ppm));
    double within_ppm = whole_uncertainty(drift.drift_ppm, drift.uncertainty_ppm);
    if (size_ppm <= within_ppm) {
        thock_append_to(text, capacity, " No drift shows: it is within %.0f ppm.",
                        size_ppm + within_ppm);
        return;
    }
    thock_append_to(text, capacity,
                    " The game's clock runs %.0f ± %.0f ppm %s the song: %.0f ms after %.0f s."
                    " A fixed offset cannot cure that; time the game by the song clock.",
                    size_ppm, within_ppm, drift.drift_ppm > 0 ? "ahead of" : "behind",
                    fabs(drift.game_ahead_ms), drift.played_s);
}

void thock_song_clock_describe(const thock_song_clock *clock, char *text, size_t capacity)
{
    if (capacity == 0)
        return;
    text[0] = '\0';
    thock_speed speed;
    if (thock_speed_result(&clock->speed_gauge, &speed) &&
        fabs(speed.ratio - 1) > THOCK_FASTEST_DRIFT + speed.uncertainty) {
        describe_speed((thock_speed){speed.ratio * clock->speed, speed.uncertainty * clock->speed},
                       clock->speed, text, capacity);
        return;
    }
    describe_step(clock, text, capacity);
    describe_drift(clock, text, capacity);
}

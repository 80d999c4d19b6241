#include "calib/timing/song_clock.h"

#include <math.h>
#include <stdlib.h>

#include "calib/support/units.h"
#include "calib/timing/drift.h"
#include "calib/timing/position_step.h"
#include "calib/timing/song_line.h"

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
    thock_song_line line;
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
    thock_song_line_forget(&clock->line);
    thock_drift_break(&clock->drift);
}

static double coast_ms(const thock_song_clock *clock)
{
    return clock->reach_ms + LATE_STEP_MS;
}

static double behind_line_ms(const thock_song_clock *clock, seen_step step)
{
    return thock_song_line_lead_ms(&clock->line, step.latest_ms, clock->gain) -
           (step.position_ms - step.earliest_ms);
}

static bool continues_line(thock_song_clock *clock, seen_step step)
{
    double lead_ms = thock_song_line_lead_ms(&clock->line, step.latest_ms, clock->gain);
    double ahead_ms = step.position_ms - step.latest_ms - lead_ms;
    double behind_ms = behind_line_ms(clock, step);
    return ahead_ms < coast_ms(clock) && behind_ms < coast_ms(clock) &&
           !thock_song_line_has_slipped(&clock->line, step.latest_ms, behind_ms);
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
    double doubt_ms = step.latest_ms - clock->stepped_ms + LATE_STEP_MS;
    clock->position_ms = step.position_ms;
    clock->stepped_ms = step.latest_ms;
    thock_song_line_add(&clock->line, lead_at(clock, step.latest_ms));
    thock_speed_add(&clock->speed_gauge,
                    (thock_speed_mark){step.latest_ms, doubt_ms, step.position_ms});

    thock_drift drift;
    if (thock_drift_result(&clock->drift, &drift))
        clock->gain = copysign(fmax(0, fabs(drift.gain) - drift.uncertainty), drift.gain);
    if (clock->is_stamped)
        clock->gain = thock_song_line_gain(&clock->line, clock->gain);
}

static void follow_line(thock_song_clock *clock, double now_ms)
{
    double elapsed_ms = now_ms - clock->now_ms;
    double coasted_ms = clock->smooth_ms + elapsed_ms * (1 - clock->gain);
    double gap_ms =
        now_ms + thock_song_line_lead_ms(&clock->line, now_ms, clock->gain) - coasted_ms;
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

bool thock_song_clock_has_wrong_speed(const thock_song_clock *clock, thock_speed *found,
                                      double *told)
{
    thock_speed speed;
    if (!thock_speed_result(&clock->speed_gauge, &speed) ||
        fabs(speed.ratio - 1) <= THOCK_FASTEST_DRIFT + speed.uncertainty)
        return false;
    *found = (thock_speed){speed.ratio * clock->speed, speed.uncertainty * clock->speed};
    *told = clock->speed;
    return true;
}

double thock_song_clock_lockstep_ms(const thock_song_clock *clock)
{
    thock_position_step step = thock_step_finder_result(&clock->steps);
    return step.in_lockstep && !clock->is_stamped ? step.step_ms : 0;
}

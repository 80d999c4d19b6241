#include "measure/clocks/game.h"

#include "calib/support/array.h"

#include <stdlib.h>

static const double DEFAULT_INTERVAL_MS = 200, DEFAULT_FPS = 144, DEFAULT_PHYSICS_HZ = 60;

/* Three flashes a second at most, with room for a late frame. */
static const double MIN_FLASH_INTERVAL_MS = 345;
static const double MIN_CLICK_INTERVAL_MS = 50;

/* Frames start a little after ticks, so that neither ever races the other for a deadline. */
static const double FRAME_PHASE = 0.1;

/* Engines cap a frame's delta, so a long hitch leaves a timer behind for good. */
static const double MAX_DELTA_TICKS = 8;

/* Time to draw a hit's own frame. */
static const int64_t DRAWING_NS = 12 * NS_PER_MS;

/* The settings with their defaults, and the interval as a whole number of ticks. */
static game_settings complete_settings(game_settings settings, bool on_screen)
{
    settings.interval_ms = settings.interval_ms > 0 ? settings.interval_ms : DEFAULT_INTERVAL_MS;
    settings.fps = settings.fps > 0 ? settings.fps : DEFAULT_FPS;
    settings.physics_hz = settings.physics_hz > 0 ? settings.physics_hz : DEFAULT_PHYSICS_HZ;
    settings.time_scale = settings.time_scale > 0 ? settings.time_scale : 1;

    double tick_ms = 1000 / settings.physics_hz;
    double least_ms = (on_screen ? MIN_FLASH_INTERVAL_MS : MIN_CLICK_INTERVAL_MS);
    settings.interval_ms =
        tick_ms * fmax(round(settings.interval_ms / tick_ms), ceil(least_ms / tick_ms - 1e-9));
    return settings;
}

void game_init(game *self, const clocks_config *config, game_audio audio, int64_t now_ns)
{
    *self = (game){.settings = config->settings,
                   .audio = audio,
                   .clock = config->clock,
                   .click_limit = config->click_limit,
                   .on_screen = config->on_screen,
                   .random = {(uint64_t)now_ns}};
    game_start_round(self, now_ns);
}

void game_free(game *self)
{
    free(self->hits);
}

static int64_t tick_due_ns(const game *self, int64_t tick)
{
    return self->round_ns + llround((double)tick * self->tick_ns);
}

static int64_t nearest_refresh_ns(const game *self, int64_t time_ns)
{
    if (self->refresh_period_ns <= 0)
        return time_ns;
    double periods = round((double)(time_ns - self->refresh_ns) / self->refresh_period_ns);
    return self->refresh_ns + llround(periods * self->refresh_period_ns);
}

/* Sounds are scheduled from ticks, so one is scheduled now if the next tick would be too late. */
static int64_t horizon_ns(const game *self)
{
    return llround(self->tick_ns) + self->audio.lead_ns;
}

static bool is_cancelled(const game_hit *hit)
{
    return hit->click.state == CLICK_CANCELLED;
}

void game_start_round(game *self, int64_t now_ns)
{
    int64_t last_flash_ns = self->last_flash_ns;
    for (size_t i = self->first_open; i < self->hit_count; i++) {
        game_hit *hit = &self->hits[i];
        if (!hit->played_ns)
            hit->click.state = CLICK_CANCELLED;
        if (!is_cancelled(hit) && !hit->shown_ns)
            last_flash_ns = hit->aim_ns + hit->flash_delay_ns;
    }

    self->settings = complete_settings(self->settings, self->on_screen);
    const game_settings *settings = &self->settings;
    self->tick_ns = 1e9 / (settings->physics_hz * settings->time_scale);
    self->frame_ns = 1e9 / (settings->fps * settings->time_scale);
    self->ticks_per_hit = llround(settings->interval_ms * settings->physics_hz / 1000);
    self->round_ns = self->last_frame_ns = now_ns;
    self->frame_due_ns = now_ns + llround(FRAME_PHASE * self->frame_ns);
    self->next_tick = 0;
    self->round_hits = 0;

    double wait_ns = fmax(fmax((double)self->dial_ns, 0) + 2 * (double)horizon_ns(self),
                          (double)(last_flash_ns - now_ns) + 1e6 * MIN_FLASH_INTERVAL_MS);
    self->next_hit_tick = (int64_t)ceil(wait_ns / self->tick_ns);
    self->timer_left_ns = (double)self->next_hit_tick * self->tick_ns;
}

/* Only the audio clock can play early. The others delay the flash, by whole refreshes where
 * there is vsync, and the sound makes up the difference. */
static void apply_dial(const game *self, game_hit *hit, int64_t now_ns)
{
    if (hit->click.clock == GAME_CLOCK_AUDIO) {
        if (hit->aim_ns - self->dial_ns - now_ns >= self->audio.lead_ns)
            hit->sound_shift_ns = -self->dial_ns;
        return;
    }
    double delay_ns = fmax((double)self->dial_ns, 0), period_ns = self->refresh_period_ns;
    hit->flash_delay_ns =
        llround(period_ns > 0 ? ceil(delay_ns / period_ns) * period_ns : delay_ns);
    hit->sound_shift_ns = hit->flash_delay_ns - self->dial_ns;
}

static bool wants_more_hits(const game *self)
{
    return !self->paused && self->hit_count < CLOCKS_MAX_CLICKS &&
           (self->click_limit == 0 || self->round_hits < self->click_limit);
}

static clocks_click planned_click(game_clock clock, int64_t due_ns)
{
    return (clocks_click){.clock = clock,
                          .due_ns = due_ns,
                          .clock_ms = NAN,
                          .buffer_ms = NAN,
                          .game_ms = NAN,
                          .mix_ms = NAN,
                          .hardware_ms = NAN,
                          .hardware_uncertainty_ms = NAN,
                          .flash_ms = NAN,
                          .ahead_ms = NAN};
}

/* Hits are known further ahead than any dial can reach. */
static void plan_hits(game *self, int64_t now_ns)
{
    int64_t until_ns = now_ns + CLOCKS_MAX_DIAL_MS * NS_PER_MS + 2 * horizon_ns(self);
    while (wants_more_hits(self) && tick_due_ns(self, self->next_hit_tick) <= until_ns) {
        game_hit *hits =
            thock_grow(self->hits, &self->hit_capacity, self->hit_count + 1, sizeof *hits);
        if (!hits)
            return;
        self->hits = hits;
        int64_t due_ns = tick_due_ns(self, self->next_hit_tick);
        hits[self->hit_count++] = (game_hit){
            .click = planned_click(self->clock, due_ns),
            .tick = self->next_hit_tick,
            .aim_ns = due_ns,
        };
        self->next_hit_tick += self->ticks_per_hit;
        self->round_hits++;
    }
}

static void play(game *self, game_hit *hit, int64_t now_ns)
{
    bool exact = hit->click.clock == GAME_CLOCK_AUDIO;
    int64_t wanted_ns = hit->aim_ns + hit->sound_shift_ns;
    hit->played_ns = now_ns;
    hit->click.voice =
        self->audio.play(self->audio.user, (size_t)(hit - self->hits), exact ? &wanted_ns : NULL);
    if (!hit->click.voice)
        hit->click.state = CLICK_DROPPED;
    hit->click.clock_ms = ms_from_ns(now_ns - wanted_ns);
    if (exact) {
        hit->click.ahead_ms = -hit->click.clock_ms;
        hit->click.clock_ms = fmax(hit->click.clock_ms, 0);
    }
}

static void trigger(game *self, game_hit *hit, int64_t now_ns)
{
    hit->triggered_ns = now_ns;
    if (hit->sound_shift_ns == 0)
        play(self, hit, now_ns);
}

static void run_tick(game *self, int64_t now_ns)
{
    plan_hits(self, now_ns);
    for (size_t i = self->first_open; i < self->hit_count; i++) {
        game_hit *hit = &self->hits[i];
        if (is_cancelled(hit) || hit->played_ns)
            continue;
        bool exact = hit->click.clock == GAME_CLOCK_AUDIO;
        if (!hit->dealt_ns && !hit->drawn_ns && !hit->triggered_ns) {
            hit->aim_ns = exact ? nearest_refresh_ns(self, hit->click.due_ns) : hit->click.due_ns;
            apply_dial(self, hit, now_ns);
        }
        if (exact && hit->aim_ns + hit->sound_shift_ns - now_ns <= horizon_ns(self))
            play(self, hit, now_ns);
        if (hit->tick == self->next_tick && hit->click.clock == GAME_CLOCK_PHYSICS)
            trigger(self, hit, now_ns);
    }
    for (size_t i = self->first_open; i < self->hit_count; i++)
        if (!self->hits[i].dealt_ns &&
            self->hits[i].click.due_ns <= tick_due_ns(self, self->next_tick))
            self->hits[i].dealt_ns = now_ns;
    self->next_tick++;
}

static void close_finished_hits(game *self)
{
    for (; self->first_open < self->hit_count; self->first_open++) {
        const game_hit *hit = &self->hits[self->first_open];
        if (!is_cancelled(hit) && !(hit->played_ns && hit->shown_ns))
            return;
    }
}

int64_t game_advance(game *self, int64_t now_ns)
{
    while (tick_due_ns(self, self->next_tick) <= now_ns)
        run_tick(self, now_ns);

    int64_t next_ns = tick_due_ns(self, self->next_tick);
    for (size_t i = self->first_open; i < self->hit_count; i++) {
        game_hit *hit = &self->hits[i];
        int64_t play_ns = hit->triggered_ns + hit->sound_shift_ns;
        if (!hit->triggered_ns || hit->played_ns || is_cancelled(hit))
            continue;
        if (play_ns <= now_ns)
            play(self, hit, now_ns);
        else if (play_ns < next_ns)
            next_ns = play_ns;
    }
    close_finished_hits(self);
    return next_ns;
}

/* When the hit's flash is to be presented in a frame of its own; 0 if it takes a regular one. */
static int64_t own_frame_ns(const game *self, const game_hit *hit)
{
    if (self->on_screen && hit->click.clock == GAME_CLOCK_AUDIO)
        return hit->aim_ns;
    return hit->drawn_ns && hit->flash_delay_ns > 0 ? hit->drawn_ns + hit->flash_delay_ns : 0;
}

static const game_hit *next_to_show(const game *self)
{
    for (size_t i = self->first_open; i < self->hit_count; i++)
        if (!is_cancelled(&self->hits[i]) && !self->hits[i].shown_ns)
            return &self->hits[i];
    return NULL;
}

clocks_frame game_next_frame(const game *self)
{
    clocks_frame frame = {.due_ns = nearest_refresh_ns(self, self->frame_due_ns)};
    if (self->refresh_period_ns > 0 && frame.due_ns <= self->refresh_ns)
        frame.due_ns = self->refresh_ns + llround(self->refresh_period_ns);
    const game_hit *hit = next_to_show(self);
    if (!hit)
        return frame;

    int64_t own_ns = own_frame_ns(self, hit);
    int64_t room_ns =
        self->refresh_period_ns > 0 ? llround(self->refresh_period_ns / 2) : DRAWING_NS;
    if (own_ns) {
        frame.shows_hit = own_ns < frame.due_ns + room_ns;
        frame.due_ns = frame.shows_hit ? nearest_refresh_ns(self, own_ns) : frame.due_ns;
    } else {
        frame.shows_hit = hit->flash_delay_ns == 0 && hit->click.due_ns <= frame.due_ns;
    }
    double left_ns = (double)(hit->aim_ns + hit->flash_delay_ns - frame.due_ns);
    double interval_ns = (double)self->ticks_per_hit * self->tick_ns;
    frame.hit_phase = frame.shows_hit ? 1 : clamp(1 - left_ns / interval_ns, 0, 1);
    return frame;
}

/* Like an engine's timer node, it carries what is left over into its next period. */
static void run_timer(game *self, int64_t now_ns)
{
    double longest_ns = fmax(MAX_DELTA_TICKS * self->tick_ns, 2 * self->frame_ns);
    self->timer_left_ns -= fmin((double)(now_ns - self->last_frame_ns), longest_ns);
    for (size_t i = self->first_open; i < self->hit_count && self->timer_left_ns <= 0; i++) {
        game_hit *hit = &self->hits[i];
        if (hit->click.clock == GAME_CLOCK_TIMER && !hit->triggered_ns && !is_cancelled(hit)) {
            trigger(self, hit, now_ns);
            self->timer_left_ns += (double)self->ticks_per_hit * self->tick_ns;
        }
    }
}

/* A window draws ahead of presenting, so it goes by what will have been dealt by then. */
static void draw_hits(game *self, const clocks_frame *frame, int64_t now_ns)
{
    /* The grid of refreshes may have moved since a hit was aimed at one. */
    int64_t until_ns =
        frame->due_ns + (frame->shows_hit ? llround(self->refresh_period_ns / 2) : 0);
    for (size_t i = self->first_open; i < self->hit_count; i++) {
        game_hit *hit = &self->hits[i];
        bool dealt = self->on_screen ? hit->aim_ns <= until_ns : hit->dealt_ns != 0;
        if (is_cancelled(hit) || hit->drawn_ns || !dealt)
            continue;
        hit->drawn_ns = now_ns;
        hit->click.flash_ms = ms_from_ns(now_ns - hit->aim_ns);
        if (hit->click.clock == GAME_CLOCK_RENDER)
            trigger(self, hit, now_ns);
        if (!self->on_screen)
            hit->shown_ns = now_ns;
    }
}

void game_frame_presented(game *self, const clocks_frame *frame, int64_t now_ns)
{
    draw_hits(self, frame, now_ns);
    const game_hit *next = next_to_show(self);
    if (self->on_screen && frame->shows_hit && next && next->drawn_ns)
        self->hits[next - self->hits].shown_ns = self->last_flash_ns = now_ns;
    run_timer(self, now_ns);
    close_finished_hits(self);

    /* Frames that were missed are skipped, as with vsync. */
    double jitter_ns = 1e6 * self->settings.frame_jitter_ms / self->settings.time_scale;
    int64_t after_ns = frame->due_ns > now_ns ? frame->due_ns : now_ns;
    after_ns += llround(self->refresh_period_ns / 2);
    self->last_frame_ns = now_ns;
    while (self->frame_due_ns <= after_ns)
        self->frame_due_ns +=
            llround(self->frame_ns + thock_random_between(&self->random, 0, jitter_ns));
}

void game_hit_started(game_hit *hit, int64_t handed_ns)
{
    clocks_click *click = &hit->click;
    click->state = CLICK_STARTED;
    /* A callback that was held up is dated by the stream's clock, but cannot precede play(). */
    handed_ns = handed_ns > hit->played_ns ? handed_ns : hit->played_ns;
    click->game_ms = ms_from_ns(handed_ns - hit->aim_ns - hit->sound_shift_ns);
    click->buffer_ms = click->game_ms - click->clock_ms;
}

bool game_all_played(const game *self)
{
    return !wants_more_hits(self) && self->first_open == self->hit_count;
}

static bool is_reported(const game_hit *hit)
{
    return hit->click.state != CLICK_PLANNED && !is_cancelled(hit);
}

size_t game_recent_clicks(const game *self, clocks_click *clicks, size_t capacity)
{
    size_t first = self->hit_count, count = 0;
    for (size_t found = 0; first > 0 && found < capacity;)
        found += is_reported(&self->hits[--first]);
    for (size_t i = first; i < self->hit_count; i++)
        if (is_reported(&self->hits[i]))
            clicks[count++] = self->hits[i].click;
    return count;
}

#include "measure/clocks/session.h"

#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "measure/clocks/click_finder.h"
#include "measure/clocks/game.h"
#include "measure/device/live.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <thock/mixer.h>
#include <thock/trace.h>

/* *trace is NULL if the config asks for none; the others then do nothing. */
static thock_status open_clocks_trace(const clocks_config *config, const audio_stream_info *stream,
                                      thock_trace **trace, thock_error *error)
{
    *trace = NULL;
    if (!config->trace_path)
        return THOCK_OK;
    thock_trace_config header = {.args = (const char *const *)config->arguments,
                                 .arg_count = (size_t)config->argument_count,
                                 .driver = stream->host_api,
                                 .simulated = stream->simulated};
    return thock_trace_open(config->trace_path, &header, trace, error);
}

static void add_wait(thock_trace *trace, int64_t job, const char *name, int64_t start_ns,
                     int64_t end_ns)
{
    thock_trace_add_stage(
        trace,
        &(thock_trace_stage){.job = job, .name = name, .start_ns = start_ns, .end_ns = end_ns});
}

/* Once the hit is done with. */
static void trace_hit(thock_trace *trace, int64_t job, const game_hit *hit)
{
    const clocks_click *click = &hit->click;
    if (click->state == CLICK_CANCELLED)
        return;
    const char *kind = game_clock_name(click->clock);
    int64_t voice = (int64_t)click->voice, wanted_ns = hit->aim_ns + hit->sound_shift_ns;
    if (click->state == CLICK_DROPPED) {
        thock_trace_plan_at(trace, job, kind, voice, wanted_ns);
        return;
    }
    /* The nearest sample may lie a little early, and a trace has no start before its plan. */
    int64_t handed_ns = wanted_ns + ns_from_ms(click->game_ms);
    int64_t planned_ns = handed_ns < wanted_ns ? handed_ns : wanted_ns;
    int64_t played_ns = planned_ns + ns_from_ms(clamp(click->clock_ms, 0, fmax(click->game_ms, 0)));
    thock_trace_plan_at(trace, job, kind, voice, planned_ns);
    add_wait(trace, job, "clock", planned_ns, played_ns);
    add_wait(trace, job, "buffer", played_ns, handed_ns);
    thock_trace_audio_start_at(trace, voice, handed_ns);
}

/* A trace that could not be written costs a warning, not the result. */
static void close_clocks_trace(thock_trace *trace, thock_notices *notices)
{
    thock_error error;
    if (trace && thock_trace_close(trace, &error) != THOCK_OK)
        THOCK_NOTIFY_WITH(notices, NOTICE_TRACE_NOT_WRITTEN, .text = {error.message});
}

/* Loud enough to find, and under -6 dBFS: someone may be wearing the headphones. */
static const float FULL_GAIN = 0.45F, LIMITER_CEILING = 0.5F;

/* An exact sample must be asked for before its block is rendered: a block ahead, plus what the
 * callback may come early and the tick late. */
static const double LEAD_JITTERS = 4, LEAD_MARGIN_MS = 8, MAX_EXTRA_LEAD_MS = 100;

/* A sound that the dial holds back is set by another thread, and must not be slept past. */
static const int64_t DIALLED_SLEEP_NS = NS_PER_MS, LONGEST_SLEEP_NS = 20 * NS_PER_MS;
static const double LISTEN_EVERY_MS = 10;
static const int64_t LAST_CLICK_LIMIT_NS = 6 * NS_PER_S;

enum { READ_FRAMES = 4096 };

struct clocks_session {
    live_run *stream;
    thock_mixer *mixer;
    click_bank bank;
    thock_trace *trace;
    thock_notices notices;
    thock_thread *ticker, *listener;
    atomic_bool stopping;

    /* The listener's. */
    click_finder finder;
    float input[READ_FRAMES * AUDIO_MAX_INPUT_CHANNELS];

    thock_mutex *lock; /* over the rest, and the mixer's control side */
    game game;
    audio_progress progress;
    double extra_lead_ms; /* added after each sound that came too late */
    float gain;
    size_t first_unsettled; /* all hits before it are heard, missing, dropped or cancelled */
};

static void render(void *user, const audio_block *block, float *output)
{
    clocks_session *session = user;
    thock_mixer_render(session->mixer, output, block->frames, block->steady_ns);
}

static unsigned disturbances(const clocks_session *session)
{
    return session->progress.xruns + session->progress.shifts;
}

static uint64_t play_hit(void *user, size_t hit, const int64_t *at_ns)
{
    clocks_session *session = user;
    thock_signal click = session->bank.sounds[hit % CLICK_VARIANTS];
    thock_sound sound = {.samples = click.samples, .frames = click.count};
    int64_t frame = at_ns ? llround(live_frame_at(session->stream, *at_ns)) : THOCK_NEXT_BLOCK;
    session->game.hits[hit].disturbances_at_play = disturbances(session);
    uint64_t voice = 0;
    (void)thock_mixer_play_at(session->mixer, &sound, frame, session->gain, &voice);
    return voice;
}

static int64_t lead_ns(const clocks_session *session)
{
    audio_stream_info info = live_info(session->stream);
    return ns_from_ms(ms_from_frames((double)info.buffer_frames, info.sample_rate) +
                      LEAD_JITTERS * session->progress.jitter_ms + LEAD_MARGIN_MS +
                      session->extra_lead_ms);
}

static void take_receipt(clocks_session *session, game_hit *hit, const thock_receipt *receipt)
{
    if (receipt->outcome == THOCK_VOICE_CANCELLED || receipt->outcome == THOCK_VOICE_POOL_FULL) {
        hit->click.state =
            receipt->outcome == THOCK_VOICE_CANCELLED ? CLICK_CANCELLED : CLICK_DROPPED;
        return;
    }
    size_t mix_frames = thock_mixer_delay_frames(session->mixer);
    game_hit_started(hit, receipt->handed_ns);
    hit->handed_frame = receipt->frame + (int64_t)mix_frames;
    hit->click.mix_ms = ms_from_frames((double)mix_frames, session->bank.sample_rate);
    hit->click.near_xrun = hit->disturbances_at_play != disturbances(session);
    if (receipt->outcome == THOCK_VOICE_STARTED_LATE && !hit->click.near_xrun)
        session->extra_lead_ms =
            clamp(session->extra_lead_ms + hit->click.game_ms, 0, MAX_EXTRA_LEAD_MS);
}

static void take_receipts(clocks_session *session)
{
    for (thock_receipt receipt; thock_mixer_take_receipt(session->mixer, &receipt);)
        for (size_t i = session->first_unsettled; i < session->game.hit_count; i++)
            if (session->game.hits[i].click.voice == receipt.voice)
                take_receipt(session, &session->game.hits[i], &receipt);
}

static void run_ticks(void *user)
{
    clocks_session *session = user;
    while (!session->stopping) {
        thock_os_lock(session->lock);
        session->progress = live_progress(session->stream);
        session->game.audio.lead_ns = lead_ns(session);
        take_receipts(session);
        int64_t now_ns = thock_now_ns();
        int64_t next_ns = game_advance(&session->game, now_ns);
        int64_t latest_ns = now_ns + (session->game.dial_ns ? DIALLED_SLEEP_NS : LONGEST_SLEEP_NS);
        thock_os_unlock(session->lock);
        thock_os_sleep_until(next_ns < latest_ns ? next_ns : latest_ns);
    }
}

/* Gives the oldest hit that waits to be found, and traces those that are done with. */
static bool next_to_find(clocks_session *session, size_t *index, int64_t *handed_frame)
{
    bool found = false;
    thock_os_lock(session->lock);
    for (; session->first_unsettled < session->game.hit_count; session->first_unsettled++) {
        const game_hit *hit = &session->game.hits[session->first_unsettled];
        found = hit->click.state == CLICK_STARTED;
        *index = session->first_unsettled;
        *handed_frame = hit->handed_frame;
        if (found || hit->click.state == CLICK_PLANNED)
            break;
        trace_hit(session->trace, (int64_t)*index, hit);
    }
    thock_os_unlock(session->lock);
    return found;
}

static void record_heard(clocks_session *session, size_t index, const click_search *search)
{
    double rate = session->bank.sample_rate;
    double uncertainty_ms = ms_from_frames(search->uncertainty_frames, rate);
    clocks_click *click = &session->game.hits[index].click;
    click->state = CLICK_HEARD;
    click->hardware_ms = ms_from_frames(search->delay_frames, rate);
    click->hardware_uncertainty_ms = uncertainty_ms;
    for (size_t left = search->revised_clicks; left > 0 && index > 0;) {
        click = &session->game.hits[--index].click;
        if (click->state != CLICK_HEARD)
            continue;
        click->hardware_ms += ms_from_frames(search->revision_frames, rate);
        click->hardware_uncertainty_ms = uncertainty_ms;
        left--;
    }
}

/* Returns whether it settled a click. */
static bool find_next_click(clocks_session *session)
{
    size_t index;
    int64_t handed_frame;
    if (!next_to_find(session, &index, &handed_frame))
        return false;
    click_search search =
        click_finder_search(&session->finder, index % CLICK_VARIANTS, handed_frame);
    if (search.outcome == SEARCH_WAITING)
        return false;

    thock_os_lock(session->lock);
    if (search.outcome == SEARCH_FOUND)
        record_heard(session, index, &search);
    else
        session->game.hits[index].click.state = CLICK_MISSING;
    thock_os_unlock(session->lock);
    return true;
}

static void run_listener(void *user)
{
    clocks_session *session = user;
    while (!session->stopping) {
        for (size_t frames; (frames = live_read(session->stream, session->input, READ_FRAMES));)
            click_finder_hear(&session->finder, session->input, frames);
        if (!find_next_click(session))
            thock_os_sleep_ms(LISTEN_EVERY_MS);
    }
}

static thock_status start_audio(clocks_session *session, const clocks_config *config,
                                thock_error *error)
{
    live_config stream = {
        .route = config->route, .input = AUDIO_INPUT_IF_ANY, .render = render, .user = session};
    thock_status status = live_open(&stream, &session->stream, &session->notices, error);
    if (status == THOCK_OK)
        status = live_wait_until_settled(session->stream, error);
    if (status == THOCK_OK)
        status = live_check_channel(session->stream, config->input_channel, error);
    if (status != THOCK_OK)
        return status;
    audio_stream_info info = live_info(session->stream);
    thock_mixer_config mixer = {.sample_rate = info.sample_rate,
                                .lookahead_ms = config->settings.lookahead_ms,
                                .ceiling = LIMITER_CEILING};
    if (thock_mixer_create(&mixer, &session->mixer) != THOCK_OK ||
        !click_bank_init(&session->bank, info.sample_rate) ||
        !click_finder_init(&session->finder, &session->bank, info.input_channels))
        return THOCK_OUT_OF_MEMORY(error);
    session->finder.only_channel = config->input_channel;
    status = open_clocks_trace(config, &info, &session->trace, error);
    return status == THOCK_OK ? live_begin(session->stream, error) : status;
}

static thock_status start_loop(clocks_session *session, const clocks_config *config,
                               thock_error *error)
{
    session->progress = live_progress(session->stream);
    game_audio audio = {.play = play_hit, .user = session, .lead_ns = lead_ns(session)};
    game_init(&session->game, config, audio, thock_now_ns());
    session->lock = thock_os_create_mutex();
    if (session->lock)
        session->ticker = thock_os_start_thread(run_ticks, session);
    if (session->ticker)
        session->listener = thock_os_start_thread(run_listener, session);
    return session->listener ? THOCK_OK : THOCK_OUT_OF_MEMORY(error);
}

thock_status clocks_start(const clocks_config *config, clocks_session **session, thock_error *error)
{
    *session = NULL;
    clocks_session *made = calloc(1, sizeof *made);
    if (!made)
        return THOCK_OUT_OF_MEMORY(error);
    made->gain = FULL_GAIN;
    thock_status status = start_audio(made, config, error);
    if (status == THOCK_OK)
        status = start_loop(made, config, error);
    if (status == THOCK_OK)
        *session = made;
    else
        clocks_stop(made);
    return status;
}

static void stop_threads(clocks_session *session)
{
    session->stopping = true;
    if (session->ticker)
        thock_os_join_thread(session->ticker);
    if (session->listener)
        thock_os_join_thread(session->listener);
    session->ticker = session->listener = NULL;
}

void clocks_stop(clocks_session *session)
{
    if (!session)
        return;
    stop_threads(session);
    live_close(session->stream);
    close_clocks_trace(session->trace, NULL);
    thock_mixer_destroy(session->mixer);
    click_finder_free(&session->finder);
    click_bank_free(&session->bank);
    game_free(&session->game);
    thock_os_destroy_mutex(session->lock);
    free(session);
}

clocks_frame clocks_next_frame(clocks_session *session)
{
    thock_os_lock(session->lock);
    clocks_frame frame = game_next_frame(&session->game);
    thock_os_unlock(session->lock);
    return frame;
}

void clocks_frame_presented(clocks_session *session, const clocks_frame *frame, int64_t now_ns)
{
    thock_os_lock(session->lock);
    game_frame_presented(&session->game, frame, now_ns);
    thock_os_unlock(session->lock);
}

void clocks_set_refresh(clocks_session *session, int64_t last_refresh_ns, double period_ns)
{
    thock_os_lock(session->lock);
    session->game.refresh_ns = last_refresh_ns;
    session->game.refresh_period_ns = period_ns;
    thock_os_unlock(session->lock);
}

thock_status clocks_check(clocks_session *session, thock_error *error)
{
    return live_poll(session->stream, error);
}

void clocks_set_clock(clocks_session *session, game_clock clock)
{
    thock_os_lock(session->lock);
    session->game.clock = clock;
    game_start_round(&session->game, thock_now_ns());
    thock_os_unlock(session->lock);
}

void clocks_set_time_scale(clocks_session *session, double time_scale)
{
    thock_os_lock(session->lock);
    session->game.settings.time_scale = time_scale;
    game_start_round(&session->game, thock_now_ns());
    thock_os_unlock(session->lock);
}

void clocks_set_paused(clocks_session *session, bool paused)
{
    thock_os_lock(session->lock);
    session->game.paused = paused;
    thock_mixer_set_paused(session->mixer, paused);
    game_start_round(&session->game, thock_now_ns());
    thock_os_unlock(session->lock);
}

void clocks_set_dial(clocks_session *session, double dial_ms)
{
    thock_os_lock(session->lock);
    session->game.dial_ns = ns_from_ms(clamp(dial_ms, -CLOCKS_MAX_DIAL_MS, CLOCKS_MAX_DIAL_MS));
    thock_os_unlock(session->lock);
}

void clocks_set_volume(clocks_session *session, double volume)
{
    thock_os_lock(session->lock);
    session->gain = FULL_GAIN * (float)clamp(volume, 0, 1);
    thock_os_unlock(session->lock);
}

audio_stream_info clocks_stream_info(const clocks_session *session)
{
    return live_info(session->stream);
}

const thock_notices *clocks_warnings(const clocks_session *session)
{
    return &session->notices;
}

size_t clocks_recent_clicks(clocks_session *session, clocks_click *clicks, size_t capacity)
{
    thock_os_lock(session->lock);
    size_t count = game_recent_clicks(&session->game, clicks, capacity);
    thock_os_unlock(session->lock);
    return count;
}

bool clocks_all_played(clocks_session *session)
{
    thock_os_lock(session->lock);
    bool played = game_all_played(&session->game);
    for (size_t i = session->first_unsettled; played && i < session->game.hit_count; i++)
        played = session->game.hits[i].click.state != CLICK_PLANNED;
    thock_os_unlock(session->lock);
    return played;
}

static thock_status wait_for_last_clicks(clocks_session *session, thock_error *error)
{
    for (int64_t limit_ns = thock_now_ns() + LAST_CLICK_LIMIT_NS; thock_now_ns() < limit_ns;) {
        thock_os_lock(session->lock);
        bool settled = session->first_unsettled == session->game.hit_count;
        thock_os_unlock(session->lock);
        thock_status status = clocks_check(session, error);
        if (settled || status != THOCK_OK)
            return status;
        thock_os_sleep_ms(LISTEN_EVERY_MS);
    }
    return THOCK_OK;
}

thock_status clocks_finish(clocks_session *session, clocks_result *result, thock_error *error)
{
    *result = (clocks_result){0};
    clocks_set_paused(session, true);
    thock_status status = wait_for_last_clicks(session, error);
    stop_threads(session);
    if (status == THOCK_CANCELLED)
        THOCK_NOTIFY(&session->notices, NOTICE_INTERRUPTED);
    else if (status != THOCK_OK)
        return status;
    status = THOCK_OK;
    close_clocks_trace(session->trace, &session->notices);
    session->trace = NULL;

    const game *loop = &session->game;
    *result = (clocks_result){.stream = live_info(session->stream),
                              .settings = loop->settings,
                              .clicks = calloc(loop->hit_count + 1, sizeof(clocks_click)),
                              .notices = session->notices};
    if (result->clicks)
        result->click_count = game_recent_clicks(loop, result->clicks, loop->hit_count);
    if (result->clicks && result->click_count == 0)
        status = THOCK_FAIL(error, THOCK_CANCELLED, "Stopped before the first click.");
    else if (!result->clicks || !clocks_conclude(result))
        status = THOCK_OUT_OF_MEMORY(error);
    if (status != THOCK_OK)
        clocks_free_result(result);
    return status;
}

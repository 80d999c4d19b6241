#include "measure/loopback/seeker.h"

#include "measure/delay/probe.h"
#include "measure/figure/course.h"

static const double START_PEAK = 0.1; /* -20 dBFS */
/* Most paths answer within the hold. After it the rise reaches the top by 2 s, since an output
 * that sleeps looks like a faint path until then. */
static const double HOLD_SECONDS = 0.7, RISE_DB_PER_S = 11;
static const double CUT_GAIN = 0.1; /* after the input has clipped */
static const double USUAL_DEADLINE_SECONDS = 6;
static const double SECONDS_FOR_A_NEW_WINDOW = 1;
/* Looks come further apart as the window, and their cost, grows. */
static const double SHORTEST_PAUSE_SECONDS = 0.1, LONGEST_PAUSE_SECONDS = 0.8, PAUSE_SHARE = 0.4;

/* Long enough to see voice processing cut in, and the least that is taken at the deadline. */
static const double ENOUGH_HEARD_SECONDS = 0.6, LEAST_HEARD_SECONDS = 0.25;
/* A path so exact has no loudspeaker in it, and processing that cuts in after 0.3 s still shows. */
static const double CABLE_ERROR_FRAMES = 0.5, CABLE_HEARD_SECONDS = 0.33;
static const double LOOK_MARGIN_SECONDS = 0.005;
static const double CALM_SECONDS = 0.3; /* after an xrun has come round */
/* At this ratio a direct sound shows even when it is far below its echoes. */
static const double ENOUGH_PEAK_TO_NOISE = 45;
static const double ENOUGH_PRECISION_FRAMES = 0.05;
/* The slowest Bluetooth that is reported takes 0.65 s, and must then be heard for a moment. */
static const double LEAST_WAIT_SECONDS = 0.75;

/* A probe that is 20 dB under its loudest has faded. Its gain is known once 20 ms have come. */
static const double FADED_GAIN_SHARE = 0.1, GAIN_KNOWN_SECONDS = 0.02;
static const double FADED_FOR_GOOD_SECONDS = 2;
/* The level stops rising when the recent input nears full scale, or has grown by 6 dB. */
static const double RECENT_SECONDS = 0.2;
static const double MAX_INPUT_PEAK = 0.8, PROBE_DOMINATES_GROWTH = 2;
static const double CUT_TOLERANCE = 1.05, CUT_SETTLES_SECONDS = 0.03;
enum { MAX_CUTS = 3, MANY_LOSSES = 3, EARLIEST_LAG = -16, EDGE_PARTS = 16 };

static int64_t frames_of(const loopback_seeker *seeker, double seconds)
{
    return frames_in(seconds, seeker->sample_rate);
}

loopback_seeker seeker_start(double sample_rate, size_t first_channel, size_t channels,
                             double longest_s)
{
    return (loopback_seeker){
        .sample_rate = sample_rate,
        .first_channel = first_channel,
        .channels = channels,
        .all_arrived = frames_in(longest_s + CABLE_HEARD_SECONDS, sample_rate),
        .peak = START_PEAK,
        .ceiling = PROBE_MAX_PEAK,
        .rising = true,
        .next_look = frames_in(SHORTEST_PAUSE_SECONDS, sample_rate),
        .deadline = frames_in(USUAL_DEADLINE_SECONDS, sample_rate),
        .last_xrun = INT32_MIN,
    };
}

thock_span seeker_lags(const loopback_seeker *seeker)
{
    return (thock_span){EARLIEST_LAG, frames_of(seeker, SEEKER_MAX_DELAY_SECONDS)};
}

delay_pair seeker_window(const loopback_seeker *seeker, const stream_history *history)
{
    int64_t now = history_now(history);
    thock_span played =
        thock_span_overlap((thock_span){seeker->heard_from - seeker_lags(seeker).end, now},
                           (thock_span){seeker->played_from, now});
    return (delay_pair){
        thock_signal_view(history->played, played),
        thock_signal_view(history->heard[seeker->estimate.channel],
                          (thock_span){seeker->heard_from, now}),
        seeker->sample_rate,
    };
}

static void start_window_at(loopback_seeker *seeker, int64_t frame)
{
    int64_t wanted = frame + frames_of(seeker, SECONDS_FOR_A_NEW_WINDOW);
    seeker->heard_from = frame;
    seeker->deadline = llround(
        clamp((double)wanted, (double)seeker->deadline, SEEKER_MAX_SECONDS * seeker->sample_rate));
    seeker->next_look = llround(fmin((double)(frame + frames_of(seeker, SHORTEST_PAUSE_SECONDS)),
                                     (double)seeker->deadline));
}

void seeker_advance(loopback_seeker *seeker, const stream_history *history, size_t frames)
{
    int64_t now = history_now(history), before = now - (int64_t)frames;
    double seconds = fmin((double)frames / seeker->sample_rate,
                          (double)now / seeker->sample_rate - HOLD_SECONDS);
    if (seeker->rising && seconds > 0)
        seeker->peak = fmin(seeker->peak * gain_from_db(RISE_DB_PER_S * seconds), seeker->ceiling);
    /* A cut takes effect a few blocks after it is asked for. */
    double peak = thock_signal_peak_in(history->played, (thock_span){before, now});
    if (seeker->cuts && peak > CUT_TOLERANCE * seeker->ceiling) {
        seeker->played_from = now;
        start_window_at(seeker, now + seeker->clipped_lag + frames_of(seeker, CUT_SETTLES_SECONDS));
    }
}

typedef bool search_function(const delay_reference *reference, const delay_source *source,
                             thock_span lags, delay_estimate *estimate);

static bool look(loopback_seeker *seeker, const stream_history *history, search_function *search)
{
    int64_t now = history_now(history);
    thock_signal heard[AUDIO_MAX_INPUT_CHANNELS] = {{0}};
    for (size_t i = 0; i < history->channels; i++)
        heard[i] = thock_signal_view(history->heard[i], (thock_span){seeker->heard_from, now});
    delay_source source = delay_source_of(heard, seeker->channels, seeker->sample_rate);
    source.first_channel = seeker->first_channel;
    thock_signal played = seeker_window(seeker, history).reference;
    thock_span lags =
        thock_span_overlap(seeker_lags(seeker), (thock_span){EARLIEST_LAG, now - played.first});
    if (search(&(delay_reference){.sound = played}, &source, lags, &seeker->estimate))
        return true;
    seeker->state = SEEKER_OUT_OF_MEMORY;
    return false;
}

bool seeker_look_again(const loopback_seeker *seeker, const stream_history *history,
                       delay_estimate *estimate)
{
    loopback_seeker again = *seeker;
    again.heard_from = history_now(history) - frames_of(seeker, CABLE_HEARD_SECONDS);
    bool ok =
        look(&again, history, delay_search) && (again.estimate.outcome != DELAY_FOUND ||
                                                look(&again, history, delay_search_other_channels));
    *estimate = again.estimate;
    return ok;
}

static void cut_level(loopback_seeker *seeker, const stream_history *history)
{
    const delay_estimate *estimate = &seeker->estimate;
    double peak = thock_signal_peak_in(history->played, estimate->heard);
    if (seeker->cuts == MAX_CUTS) {
        seeker->state = SEEKER_OVERDRIVEN;
        return;
    }
    seeker->cuts++;
    seeker->peak = seeker->ceiling = CUT_GAIN * fmin(peak, seeker->ceiling);
    seeker->clipped_lag = llround(fmax(0, estimate->line.lag.frames));
    seeker->played_from = history_now(history);
    start_window_at(seeker, seeker->played_from + seeker->clipped_lag);
    seeker->loudest_gain = 0;
}

/* Keeps only what follows the last change. */
static void move_window(loopback_seeker *seeker)
{
    const delay_estimate *estimate = &seeker->estimate;
    thock_span arrived = thock_span_shifted(estimate->heard, llround(estimate->line.lag.frames));
    int64_t past_edge = (int64_t)thock_span_frames(estimate->covered) / EDGE_PARTS;
    seeker->losses += estimate->ends_early;
    seeker->rising = false;
    start_window_at(seeker, estimate->ends_early ? arrived.end + past_edge : arrived.first);
}

static double heard_seconds(const loopback_seeker *seeker)
{
    return (double)thock_span_frames(seeker->estimate.heard) / seeker->sample_rate;
}

/* How many times clearer the probe must get; 1 or less when it is clear enough. */
static double shortfall_of(const delay_estimate *estimate)
{
    double from_noise = DELAY_COVERAGE_SIGMAS * estimate->line.sd_frames;
    return fmax(ENOUGH_PEAK_TO_NOISE / estimate->peak_to_noise,
                from_noise / fmax(ENOUGH_PRECISION_FRAMES, delay_systematic_frames(estimate)));
}

/* Louder helps against noise, but not against a room's own echoes. */
static bool should_rise(loopback_seeker *seeker, const stream_history *history)
{
    int64_t now = history_now(history);
    thock_signal recent = thock_signal_view(
        history->heard[seeker->estimate.channel],
        (thock_span){now - frames_of(seeker, fmin(RECENT_SECONDS, heard_seconds(seeker))), now});
    double rms = thock_signal_rms(recent);
    if (seeker->first_input_rms == 0)
        seeker->first_input_rms = rms;
    double gain_from_waiting = sqrt(1 + SECONDS_FOR_A_NEW_WINDOW / heard_seconds(seeker));
    bool near_clipping = thock_signal_peak(recent) > MAX_INPUT_PEAK;
    return shortfall_of(&seeker->estimate) > gain_from_waiting && !near_clipping &&
           rms < PROBE_DOMINATES_GROWTH * seeker->first_input_rms;
}

/* The frame from which the last look, if it stays as clear, may be trusted. */
static int64_t trusted_from(const loopback_seeker *seeker)
{
    const delay_estimate *estimate = &seeker->estimate;
    bool cable = delay_systematic_frames(estimate) < CABLE_ERROR_FRAMES;
    double heard = (double)(estimate->heard.first +
                            frames_of(seeker, cable ? CABLE_HEARD_SECONDS : ENOUGH_HEARD_SECONDS));
    double calm = (double)(seeker->last_xrun + frames_of(seeker, CALM_SECONDS));
    double frame = fmax(heard, calm) + estimate->line.lag.frames;
    bool overtaken = false;
    for (size_t i = 1; i < estimate->paths.count; i++)
        overtaken |= estimate->paths.items[i].channel == seeker->estimate.channel &&
                     estimate->paths.items[i].level_db > 0;
    int64_t wait = frames_of(seeker, LEAST_WAIT_SECONDS);
    if (estimate->gain < DELAY_LOUD_SHARE || overtaken || seeker->waits_for_all ||
        seeker->all_arrived < wait)
        wait = seeker->all_arrived;
    return llround(fmax(frame, (double)(seeker->played_from + wait)));
}

static bool has_faded(const loopback_seeker *seeker)
{
    const delay_estimate *estimate = &seeker->estimate;
    double gain = estimate->outcome == DELAY_ABSENT ? 0 : estimate->gain;
    return gain < FADED_GAIN_SHARE * seeker->loudest_gain;
}

static void weigh_finding(loopback_seeker *seeker, const stream_history *history)
{
    int64_t now = history_now(history), trusted = trusted_from(seeker);
    seeker->rising = should_rise(seeker, history);
    if (shortfall_of(&seeker->estimate) > 1)
        return;
    if (now >= trusted)
        seeker->state = SEEKER_CERTAIN;
    else if (trusted < seeker->next_look + frames_of(seeker, SHORTEST_PAUSE_SECONDS))
        seeker->next_look = trusted + frames_of(seeker, LOOK_MARGIN_SECONDS);
}

static seeker_state state_at_deadline(const loopback_seeker *seeker)
{
    const delay_estimate *estimate = &seeker->estimate;
    if (estimate->clipped)
        return SEEKER_OVERDRIVEN;
    if (has_faded(seeker))
        return SEEKER_FADED;
    if (estimate->outcome == DELAY_FOUND && heard_seconds(seeker) >= LEAST_HEARD_SECONDS)
        return SEEKER_CERTAIN;
    return seeker->losses >= MANY_LOSSES ? SEEKER_KEPT_JUMPING : SEEKER_NOTHING_HEARD;
}

static void plan_next_look(loopback_seeker *seeker, int64_t now)
{
    double window_seconds = (double)(now - seeker->heard_from) / seeker->sample_rate;
    int64_t pause = frames_of(
        seeker, clamp(PAUSE_SHARE * window_seconds, SHORTEST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS));
    /* A look just before the deadline would only make the last one late. */
    seeker->next_look = now + pause * 3 / 2 < seeker->deadline ? now + pause : seeker->deadline;
}

static void react(loopback_seeker *seeker, const stream_history *history)
{
    const delay_estimate *estimate = &seeker->estimate;
    if (estimate->clipped) {
        cut_level(seeker, history);
    } else if (has_faded(seeker)) {
        /* Louder is no cure, and an output that only blinked comes back by itself. */
        seeker->rising = false;
        if (history_now(history) - seeker->heard_from > frames_of(seeker, FADED_FOR_GOOD_SECONDS))
            seeker->state = SEEKER_FADED;
    } else if (estimate->outcome == DELAY_PARTIAL || estimate->outcome == DELAY_FOUND) {
        /* The first few frames to arrive can give any gain at all. */
        if (heard_seconds(seeker) >= GAIN_KNOWN_SECONDS)
            seeker->loudest_gain = fmax(seeker->loudest_gain, estimate->gain);
        if (estimate->outcome == DELAY_PARTIAL)
            move_window(seeker);
        else
            weigh_finding(seeker, history);
    }
}

/* Done last, since each channel costs as much as the first. A louder one must be certain too. */
static void look_at_other_channels(loopback_seeker *seeker, const stream_history *history)
{
    size_t channel = seeker->estimate.channel;
    if (!look(seeker, history, delay_search_other_channels) || seeker->estimate.channel == channel)
        return;
    double loudest_gain = seeker->loudest_gain;
    seeker->state = SEEKER_LISTENING;
    react(seeker, history);
    seeker->loudest_gain =
        fmin(seeker->loudest_gain, loudest_gain); /* the next look may not see it */
    if (seeker->state == SEEKER_LISTENING && history_now(history) >= seeker->deadline)
        seeker->state = state_at_deadline(seeker);
}

static bool is_alive(const loopback_seeker *seeker, const stream_history *history)
{
    for (size_t i = 0; i < seeker->channels; i++)
        if (thock_signal_peak(history->heard[seeker->first_channel + i]) > 0)
            return true;
    return false;
}

void seeker_think(loopback_seeker *seeker, const stream_history *history)
{
    int64_t now = history_now(history);
    if (seeker->state != SEEKER_LISTENING || now < seeker->next_look)
        return;
    if (now > seeker->heard_from) {
        if (!look(seeker, history, delay_search))
            return;
        plan_next_look(seeker, now);
        seeker->input_alive = seeker->input_alive || is_alive(seeker, history);
        react(seeker, history);
    }
    if (seeker->state == SEEKER_LISTENING && now >= seeker->deadline)
        seeker->state = state_at_deadline(seeker);
    if (seeker->state == SEEKER_CERTAIN)
        look_at_other_channels(seeker, history);
    /* From now on the level holds, at twice what is needed, but no lower than it started. */
    if (seeker->state == SEEKER_CERTAIN)
        seeker->peak = fmin(seeker->peak,
                            fmax(START_PEAK, 2 * shortfall_of(&seeker->estimate) * seeker->peak));
}

thock_status seeker_explain(const loopback_seeker *seeker, thock_notices *notices,
                            thock_error *error)
{
    switch (seeker->state) {
    case SEEKER_CERTAIN:
        return THOCK_OK;
    case SEEKER_LISTENING:
        return THOCK_FAIL(error, THOCK_CANCELLED, "Stopped before there was an answer.");
    case SEEKER_OUT_OF_MEMORY:
        return THOCK_OUT_OF_MEMORY(error);
    case SEEKER_OVERDRIVEN:
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "The input clips however quietly the probe is played. Turn the input's "
                          "gain down, or use a line input in place of the microphone's.");
    case SEEKER_KEPT_JUMPING:
        THOCK_NOTIFY(notices, NOTICE_TRY_LARGER_BUFFER);
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "The probe was heard, but its delay kept jumping, so no one figure is "
                          "right. Close other programs.");
    case SEEKER_FADED:
        THOCK_NOTIFY(notices, NOTICE_PROBE_REMOVED);
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "The probe was heard at first, and then faded. Turn off echo "
                          "cancellation, noise suppression and other voice processing on the "
                          "microphone, and measure again.");
    case SEEKER_NOTHING_HEARD:
        break;
    }
    if (!seeker->input_alive)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "The probe was not heard: the input gave pure silence. Check that the "
                          "system's privacy settings let thock use the microphone, that the input "
                          "is not muted, and that echo cancellation and noise suppression are "
                          "off. Then join the output to the input with a cable, or hold the "
                          "loudspeaker to the microphone.");
    THOCK_NOTIFY(notices, NOTICE_CHECK_DEFAULTS);
    return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                      "The probe was not heard. Join the output to the input with a cable, or hold "
                      "the loudspeaker or earbud to the microphone. Check that neither is muted, "
                      "that they are the right ones, and that echo cancellation and noise "
                      "suppression are off.");
}

#include "tests/support/player.h"

#include "measure/calibration/sounds.h"
#include "tests/support/test.h"

enum { TICK_MS = 10, LONGEST_S = 70, MAX_KEY_EVENTS = 1024, CLACK_MS = 30, SLIP_MS = 180 };
static const int64_t BEAT_NS = CALIBRATION_BEAT_MS * NS_PER_MS;
static const int64_t LOOKAHEAD_NS = FLOW_MAX_LOOKAHEAD_MS * NS_PER_MS;

typedef struct {
    int64_t at_ns;
    bool down, sent;
} key_event;

typedef struct {
    calibration_flow *flow;
    const simulated_player *player;
    thock_random random;
    double error_ms;
    int beats, beats_in_a_row;
    int64_t beat_ns, seen_ns;
    key_event keys[MAX_KEY_EVENTS];
    size_t key_count;
    float *click, *air;
    size_t click_frames, air_frames, frames_heard;
} simulation;

double next_tap_error(thock_random *random, double sd_ms, double correlation, double *error_ms)
{
    *error_ms = correlation * *error_ms +
                sd_ms * sqrt(1 - correlation * correlation) * thock_random_normal(random);
    return *error_ms;
}

static bool happens(simulation *world, double share)
{
    return thock_random_between(&world->random, 0, 1) < share;
}

static size_t frames_in(const simulation *world, double ms)
{
    return (size_t)lround(frames_from_ms(fmax(ms, 0), world->player->microphone.sample_rate));
}

static size_t frame_heard_at(const simulation *world, int64_t at_ns)
{
    const simulated_microphone *microphone = &world->player->microphone;
    return frames_in(world, ms_from_ns(at_ns) * (1 + microphone->drift_ppm / 1e6) +
                                microphone->latency_ms);
}

static void prepare_air(simulation *world)
{
    static const float no_room[] = {1};
    const simulated_microphone *microphone = &world->player->microphone;
    const float *room = microphone->room ? microphone->room : no_room;
    size_t room_frames = microphone->room ? microphone->room_frames : 1;
    world->air_frames = frames_in(world, 1000 * (LONGEST_S + 10));
    world->click_frames = frames_in(world, CLICK_MS) + room_frames;
    world->air = calloc(world->air_frames + 1, sizeof(float));
    world->click = calloc(world->click_frames, sizeof(float));
    require(world->air && world->click, "out of memory");

    double peak = 0;
    for (size_t i = 0; i < frames_in(world, CLICK_MS); i++) {
        double sample = click_sample(ms_from_frames((double)i, microphone->sample_rate));
        float played = (float)clamp(sample * fmax(microphone->overdrive, 1), -1, 1);
        for (size_t j = 0; j < room_frames; j++)
            world->click[i + j] += played * room[j];
    }
    for (size_t i = 0; i < world->click_frames; i++)
        peak = fmax(peak, fabsf(world->click[i]));
    for (size_t i = 0; peak > 0 && i < world->click_frames; i++)
        world->click[i] *= (float)(microphone->click_level / peak);
}

static void sound_click(simulation *world, int64_t at_ns)
{
    size_t first = frame_heard_at(world, at_ns);
    for (size_t i = 0; i < world->click_frames && first + i < world->air_frames; i++)
        world->air[first + i] += world->click[i];
}

static void strike(simulation *world, int64_t at_ns, bool down)
{
    const simulated_player *player = world->player;
    double level = (down ? player->microphone.press_level : player->microphone.release_level) *
                   thock_random_between(&world->random, 0.5, 1);
    size_t first = frame_heard_at(world, at_ns), decay_frames = frames_in(world, 4);
    for (size_t i = 0; i < frames_in(world, CLACK_MS) && first + i < world->air_frames; i++)
        world->air[first + i] += (float)(level * exp(-(double)i / (double)decay_frames) *
                                         thock_random_between(&world->random, -1, 1));

    double delay_ms =
        player->key_ms + player->key_polling_ms * thock_random_between(&world->random, -0.5, 0.5);
    require(world->key_count < MAX_KEY_EVENTS, "too many keys");
    world->keys[world->key_count++] = (key_event){at_ns + ns_from_ms(delay_ms), down, false};
}

static void tap(simulation *world, int64_t beat_ns)
{
    const simulated_player *player = world->player;
    double late_ms = player->bias_ms + next_tap_error(&world->random, player->sd_ms,
                                                      player->correlation, &world->error_ms);
    if (happens(world, player->miss_share))
        return;
    int64_t at_ns =
        beat_ns + ns_from_ms(late_ms + (happens(world, player->slip_share) ? SLIP_MS : 0));
    for (int taps = happens(world, player->double_share) ? 2 : 1; taps > 0; taps--) {
        strike(world, at_ns, true);
        strike(world, at_ns + ns_from_ms(thock_random_between(&world->random, 50, 100)), false);
        at_ns += 150 * NS_PER_MS;
    }
}

static void perceive_beat(simulation *world, int64_t at_ns)
{
    bool follows = world->beats > 0 && at_ns - world->beat_ns < BEAT_NS * 3 / 2;
    world->beats_in_a_row = follows ? world->beats_in_a_row + 1 : 1;
    world->beat_ns = at_ns;
    if (world->beats++ < world->player->beats_before_joining)
        return;
    tap(world, at_ns);
    if (world->player->taps_in_rests && world->beats_in_a_row == 3)
        tap(world, at_ns + BEAT_NS);
}

/* Expecting another bar, a person taps its first beat. */
static void overshoot(simulation *world, int64_t now_ns)
{
    int64_t expected_ns = world->beat_ns + 2 * BEAT_NS;
    if (world->player->taps_after_the_end && world->beats_in_a_row == 3 &&
        now_ns > expected_ns - ns_from_ms(world->player->sound_ms)) {
        world->beats_in_a_row = 0;
        tap(world, expected_ns);
    }
}

static void play_beats(simulation *world, int64_t now_ns)
{
    const simulated_player *player = world->player;
    for (flow_click click; flow_take_click(world->flow, now_ns + LOOKAHEAD_NS, &click);) {
        flow_click_handed(world->flow, click.due_ns, click.due_ns);
        sound_click(world, click.due_ns + ns_from_ms(player->sound_ms));
        perceive_beat(world, click.due_ns + ns_from_ms(player->sound_ms));
    }
    int64_t due_ns;
    if (!flow_next_cue(world->flow, &due_ns))
        return;
    int64_t frame_ns = player->refresh_hz > 0 ? ns_from_s(1 / player->refresh_hz) : 1;
    int64_t presented_ns = (due_ns + frame_ns - 1) / frame_ns * frame_ns;
    if (due_ns != world->seen_ns && due_ns <= now_ns + LOOKAHEAD_NS) {
        world->seen_ns = due_ns;
        perceive_beat(world, presented_ns + ns_from_ms(player->display_ms));
    }
    if (presented_ns <= now_ns)
        flow_cue_presented(world->flow, presented_ns);
}

static void send_keys(simulation *world, int64_t now_ns)
{
    for (size_t i = 0; i < world->key_count; i++) {
        key_event *event = &world->keys[i];
        if (!event->sent && event->at_ns <= now_ns) {
            flow_key(world->flow, ' ', event->down, event->at_ns);
            event->sent = true;
        }
    }
}

static void send_sound(simulation *world, int64_t now_ns)
{
    const simulated_microphone *microphone = &world->player->microphone;
    size_t first = world->frames_heard;
    world->frames_heard = frames_in(world, ms_from_ns(now_ns));
    if (!flow_wants_microphone(world->flow) || world->frames_heard == first)
        return;
    double reach = microphone->noise_rms * sqrt(3);
    for (size_t i = first; i < world->frames_heard; i++)
        world->air[i] += (float)thock_random_between(&world->random, -reach, reach);
    flow_hear(world->flow, &(heard_block){world->air + first, world->frames_heard - first, 1,
                                          microphone->sample_rate,
                                          ns_from_s((double)first / microphone->sample_rate)});
}

static void pause_if_due(simulation *world, int64_t now_ns)
{
    double paused_s = s_from_ns(now_ns) - world->player->pause_at_s;
    if (paused_s >= 0 && paused_s < world->player->pause_s)
        flow_pause(world->flow, now_ns);
    else
        flow_resume(world->flow);
}

double play_step(calibration_flow *flow, calibration_step step, const simulated_player *player)
{
    simulation world = {.flow = flow, .player = player, .random = {player->seed}};
    prepare_air(&world);
    flow->microphone_allowed = player->microphone.sample_rate > 0;
    flow_start(flow, step);
    int64_t now_ns = 0;
    for (; flow->phase != PHASE_FINISHED; now_ns += TICK_MS * NS_PER_MS) {
        require(now_ns < LONGEST_S * NS_PER_S, "the step never ended");
        pause_if_due(&world, now_ns);
        flow_begin(flow, now_ns);
        play_beats(&world, now_ns);
        overshoot(&world, now_ns);
        send_keys(&world, now_ns);
        send_sound(&world, now_ns);
        flow_update(flow, now_ns);
    }
    free(world.air);
    free(world.click);
    return s_from_ns(now_ns);
}

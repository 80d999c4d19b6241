#include "tests/support/watched_game.h"

#include "calib/support/random.h"
#include "tests/support/test.h"

static const double BEGAN_S = 5000, LEAD_S = 1.2, GAP_S = 0.6, MUSIC_S = 9.7;

static thock_signal silence_of(double seconds, double sample_rate)
{
    thock_signal signal = thock_signal_new((thock_span){0, llround(seconds * sample_rate)});
    require(signal.samples, "out of memory");
    return signal;
}

static double wave(double hz, double at_s)
{
    return sin(2 * THOCK_PI * hz * at_s);
}

static double effect_at(effect_kind kind, double at_s, double noise)
{
    const double head_s = 0.04;
    double late_hit = at_s < head_s ? 0 : 0.3 * noise * exp((head_s - at_s) / 0.017);
    switch (kind) {
    case EFFECT_COIN:
        return 0.2 * wave(at_s < 0.08 ? 987.5 : 1325, at_s);
    case EFFECT_THUMP:
        return 0.3 * wave(160 - 200 * at_s, at_s) * exp(-at_s / 0.06);
    case EFFECT_SWELL:
        return 0.3 * noise * (at_s < 0.12 ? at_s / 0.12 : exp((0.12 - at_s) / 0.03));
    case EFFECT_WHISPER_HIT:
        return at_s < head_s ? 0.05 * noise : late_hit;
    case EFFECT_HUM_HIT:
        return at_s < head_s ? 0.1 * wave(200, at_s) : late_hit;
    default:
        return 0.3 * noise * exp(-at_s / 0.017);
    }
}

thock_signal make_effect(effect_kind kind, double sample_rate, uint64_t seed)
{
    thock_random random = {seed};
    thock_signal effect = silence_of(0.24, sample_rate);
    for (size_t i = 0; i < effect.count; i++)
        effect.samples[i] =
            (float)effect_at(kind, (double)i / sample_rate, thock_random_between(&random, -1, 1));
    return effect;
}

/* Plucked notes of a scale, a few to the beat. */
static void add_notes(thock_signal music, double sample_rate, double beat_s, thock_random *random)
{
    static const int scale[] = {0, 3, 5, 7, 10, 12, 15, 19, 24, 27, 31, 36, 38};
    size_t length = (size_t)(2 * beat_s * sample_rate);
    for (int beat = 0; beat * beat_s < MUSIC_S; beat++) {
        size_t first = (size_t)(beat * beat_s * sample_rate);
        double hz = 110 * exp2(scale[thock_random_below(random, 13)] / 12.0);
        for (size_t i = 0; i < length && first + i < music.count; i++) {
            double at_s = (double)i / sample_rate, turn = wave(hz, at_s);
            music.samples[first + i] +=
                (float)((turn + 0.6 * turn * turn * turn) * (1 - (double)i / (double)length));
        }
    }
}

thock_signal make_music(music_kind kind, double sample_rate, uint64_t seed)
{
    thock_random random = {seed};
    thock_signal music = silence_of(MUSIC_S, sample_rate);
    double beat_s = thock_random_between(&random, 0.2, 0.35);
    /* The drum is one sample, played again and again: the easiest thing to mistake for an answer.
     */
    thock_signal drum = make_effect(EFFECT_HIT, sample_rate, ~seed);
    for (int beat = 0; beat * beat_s < MUSIC_S; beat++)
        thock_signal_add(music, thock_signal_shifted(drum, llround(beat * beat_s * sample_rate)),
                         5);
    thock_signal_free(&drum);
    if (kind == MUSIC_BAND) {
        add_notes(music, sample_rate, beat_s, &random);
        for (size_t i = 0; i < music.count; i++)
            music.samples[i] += (float)thock_random_between(&random, -0.1, 0.1);
    }
    float gain = (float)sqrt((double)music.count / thock_signal_energy(music));
    for (size_t i = 0; i < music.count; i++)
        music.samples[i] *= gain;
    return music;
}

/* Returns the frames from the sound's first to its first audible one. */
static int64_t play(thock_signal mix, thock_signal sound, int64_t first, double speed)
{
    double audible = 0.0316 * thock_signal_peak(sound);
    int64_t start = -1;
    for (int64_t i = 0; (double)i * speed < (double)sound.count && first + i < (int64_t)mix.count;
         i++) {
        float sample = thock_signal_at(sound, llround((double)i * speed));
        mix.samples[first + i] += sample;
        if (start < 0 && fabsf(sample) >= audible)
            start = i;
    }
    return start;
}

static void paint(uint32_t *pixels, int left, int top, int width, int height, uint32_t shade)
{
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width && x < PICTURE_COLUMNS; x++)
            pixels[y * PICTURE_COLUMNS + x] = shade * 0x010101;
}

/* `age` counts the frames since the latest answer began, and `answers` all so far. */
static void draw(scene_kind scene, long frame, long age, size_t answers, uint8_t *cells)
{
    uint32_t pixels[PICTURE_CELLS] = {0};
    if (scene == SCENE_BAR || scene == SCENE_BAR_AND_LAMP)
        paint(pixels, (int)(frame * 3 / 5 % PICTURE_COLUMNS), 0, 5, PICTURE_ROWS, 110);
    if ((scene == SCENE_BAR_AND_LAMP || scene == SCENE_GRAIN) && age < 8)
        paint(pixels, 40, 30, 8, 8, 220);
    if (scene == SCENE_TOOLTIP && answers % 2 && age > 30)
        paint(pixels, 42, 10, 16, 8, 200);
    if (scene == SCENE_MENU || scene == SCENE_TOOLTIP)
        paint(pixels, 20, 10 + 8 * (int)(answers % 3), 20, 2, 90);
    if (scene == SCENE_JUMP)
        paint(pixels, 30, 40 - (age < 16 ? (int)fmin((double)age + 1, 16 - (double)age) : 0), 3, 4,
              200);
    if (scene == SCENE_LEAP) {
        double flight = age < 30 ? (double)(age + 1) / 30 : 0;
        paint(pixels, 40, 38 - (int)(120 * flight * (1 - flight)), 8, 8, 220);
    }
    thock_random grain = {(uint64_t)frame};
    for (size_t cell = 0; cell < PICTURE_CELLS; cell++)
        cells[cell] =
            (uint8_t)(pixels[cell] + (scene == SCENE_GRAIN ? thock_random_bits(&grain) & 7 : 0));
}

static void add_pictures(const watched_game *game, double frame_s, double end_s,
                         const long *answer_frames, game_capture *capture)
{
    size_t answers = 0, frames = (size_t)(end_s / frame_s);
    picture_grid *pictures = capture->pictures = calloc(frames, sizeof *pictures);
    require(pictures, "out of memory");
    for (long frame = 0; frame < (long)frames; frame++) {
        if (answers < capture->press_count && answer_frames[answers] == frame)
            answers++;
        picture_grid *picture = &pictures[capture->picture_count];
        picture->at_s = BEGAN_S + (double)frame * frame_s;
        draw(game->scene, frame, answers ? frame - answer_frames[answers - 1] : 1000, answers,
             picture->cells);
        if (frame == 0 || memcmp(picture->cells, picture[-1].cells, PICTURE_CELLS) != 0)
            capture->picture_count++;
        capture_add_to_series(capture, &capture->presents_s, picture->at_s);
    }
}

static void add_stamps(const watched_game *game, double end_s, double frames_per_s,
                       thock_random *random, game_capture *capture)
{
    double block = frames_from_ms(game->server_block_ms, game->sample_rate), at_s = 0;
    while ((at_s += thock_random_between(random, 0.01, 0.04)) < end_s) {
        double frame = at_s * frames_per_s,
               late_s = thock_random_between(random, 0, 5e-5 + game->stamps_late_ms / 1000);
        if (block > 0)
            frame = ceil(frame / block) * block;
        if (at_s > game->lost_at_s)
            frame -= round(frames_from_ms(game->lost_ms, game->sample_rate));
        if (thock_random_below(random, 50) == 0)
            late_s = 0.008;
        capture_add_stamp(capture, (capture_stamp){frame, BEGAN_S + at_s + late_s});
    }
    capture->stamp_kind = block > 0 ? STAMPS_BY_BLOCK : STAMPS_CENTRED;
}

void capture_watched_game(const watched_game *game, game_capture *capture, watched_truth *truth)
{
    thock_random random = {game->seed};
    double rate = game->sample_rate, frames_per_s = rate * (1 + game->drift_ppm / 1e6);
    double frame_s = game->frame_ms > 0 ? game->frame_ms / 1000 : 1 / 60.0;
    double block_ms = game->block_ms > 0 ? game->block_ms : 10,
           block = frames_from_ms(block_ms, rate);
    *capture = (game_capture){.output = "Speakers",
                              .server = "PulseAudio",
                              .window = "A game",
                              .reach_ms = 1000 * GAP_S,
                              .sample_rate = rate,
                              .press_count = game->presses ? game->presses : 24};
    double end_s = LEAD_S;
    for (size_t i = 0; i < capture->press_count; i++) {
        end_s += i ? GAP_S * thock_random_between(&random, 1, 1.5)
                   : thock_random_between(&random, 0, 0.1);
        capture->presses[i] =
            (capture_press){BEGAN_S + end_s, thock_random_between(&random, 55, 135),
                            game->keys ? i % game->keys : 0};
        if (game->beat_s > 0) {
            end_s = game->beat_s * (double)(i + 2) - 0.05 + 0.015 * thock_random_normal(&random);
            capture->presses[i] = (capture_press){BEGAN_S + end_s, NAN, 0};
        }
    }
    end_s += GAP_S + 0.5;

    thock_signal mix = silence_of(end_s, rate);
    size_t music_from =
        game->music.count && game->beat_s == 0 ? thock_random_below(&random, game->music.count) : 0;
    for (size_t i = 0; i < mix.count && game->music.count; i++)
        mix.samples[i] =
            (float)game->music_gain * game->music.samples[(music_from + i) % game->music.count];
    long answer_frames[MAX_CUES] = {0};
    for (size_t i = 0; i < capture->press_count; i++) {
        const capture_press *press = &capture->presses[i];
        double at_s = press->at_s - BEGAN_S;
        double seen_frame =
            ceil((at_s + (game->sounds_on_release ? press->held_ms / 1000 : 0)) / frame_s);
        int64_t first =
            llround(ceil(seen_frame * frame_s * frames_per_s / block) * block) +
            llround(frames_from_ms(
                game->queue_ms + game->hidden_ms + (i % 4 == 3 ? game->spike_ms : 0), rate));
        first += play(mix, game->sounds[press->key], first,
                      1 + game->pitch_spread * thock_random_between(&random, -1, 1));
        answer_frames[i] = (long)seen_frame + game->picture_frames;
        truth->sound_ms[i] = 1000 * ((double)first / frames_per_s - at_s);
        truth->picture_ms[i] = 1000 * ((double)answer_frames[i] * frame_s - at_s);
    }
    size_t kept = (size_t)(game->lost_at_s * frames_per_s);
    size_t resumed = kept + (size_t)round(frames_from_ms(game->lost_ms, rate));
    capture_add_sound(capture, mix.samples, kept);
    capture_add_sound(capture, mix.samples + resumed, mix.count - resumed);
    thock_signal_free(&mix);

    add_stamps(game, end_s, frames_per_s, &random, capture);
    if (game->queue_ms > 0)
        capture_add_to_series(capture, &capture->queues_ms, game->queue_ms + block_ms / 2);
    if (game->scene != SCENE_NONE)
        add_pictures(game, frame_s, end_s, answer_frames, capture);
}

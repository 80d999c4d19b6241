#include "tests/support/filmed_game.h"

#include "calib/support/random.h"
#include "measure/effect/effect.h"
#include "tests/support/test.h"

enum { GAME_FPS = 60, LIT_FRAMES = 6, FALL_FRAMES = 40, MOST_HITS = 8000 };

typedef struct {
    filmed_game game;
    long hit_frames[MOST_HITS], recorded;
    double sounds_s[MOST_HITS];
    size_t count, next;
    thock_signal sound, music;
} film;

static void paint(picture_grid *picture, int left, long top, int width, int height, uint8_t shade)
{
    for (long row = top; row < top + height; row++)
        memset(picture->cells + row * PICTURE_COLUMNS + left, shade, (size_t)width);
}

static bool read_picture(void *user, picture_grid *picture)
{
    film *made = user;
    film_scene scene = made->game.scene;
    picture->at_s = (double)made->recorded++ / made->game.fps;
    long frame = (long)(picture->at_s * GAME_FPS + 1e-6);
    for (size_t cell = 0; cell < PICTURE_CELLS; cell++)
        picture->cells[cell] = (uint8_t)(100 + labs(((long)cell + frame / 4) % 32 - 16));
    paint(picture, 2, 2, 12, 8, frame % 47 < 9 ? 250 : 10);
    while (made->next < made->count && frame >= made->hit_frames[made->next] + LIT_FRAMES)
        made->next++;
    for (size_t hit = made->next; hit < made->count && made->hit_frames[hit] - frame <= FALL_FRAMES;
         hit++) {
        long wait = made->hit_frames[hit] - frame;
        if (wait > 0 && scene >= FILM_NOTES)
            paint(picture, 41, FALL_FRAMES - wait, 4, 2, 200);
        if (wait <= 0 && scene != FILM_ONLY_NOTES)
            paint(picture, 40, FALL_FRAMES, 6, 6, scene == FILM_DARK_FLASH ? 20 : 240);
    }
    return picture->at_s < made->game.seconds;
}

static void read_sound(void *user, size_t track, thock_signal to)
{
    (void)track;
    const film *made = user;
    for (size_t i = 0; i < to.count; i++)
        to.samples[i] = (float)made->game.music_rms *
                        made->music.samples[((size_t)to.first + i) % made->music.count];
    for (size_t hit = 0; hit < made->count; hit++)
        if (made->sounds_s[hit] < made->game.silent_from_s)
            thock_signal_add(to,
                             thock_signal_shifted(made->sound, llround(made->sounds_s[hit] *
                                                                       made->game.sample_rate)),
                             1);
}

static double or_else(double value, double otherwise)
{
    return value > 0 ? value : otherwise;
}

thock_status sync_filmed_game(const filmed_game *game, sync_result *result, double *truth_ms,
                              thock_notices *notices, thock_error *error)
{
    static film made;
    static double delays_ms[MOST_HITS];
    made = (film){.game = *game};
    made.game.seconds = or_else(game->seconds, 25);
    made.game.fps = or_else(game->fps, GAME_FPS);
    made.game.silent_from_s = or_else(game->silent_from_s, INFINITY);
    double rate = made.game.sample_rate = or_else(game->sample_rate, 8000),
           gap_s = or_else(game->gap_s, 0.6);
    made.sound = make_effect(game->sound, rate, game->seed);
    made.music = make_music(MUSIC_BAND, rate, game->seed + 1);
    thock_random random = {game->seed};
    double at_s = game->from_s + 2.6, other_s = at_s,
           audible_s = (double)effect_first_audible(made.sound) / rate;
    for (; at_s < made.game.seconds - 2.8 && made.count < MOST_HITS; made.count++) {
        long frame = made.hit_frames[made.count] = lround(at_s * GAME_FPS);
        double shown_s = (double)frame / GAME_FPS;
        double due_ms =
            1000 * (game->is_unrelated ? other_s : shown_s) * (1 + game->drift_ppm / 1e6) +
            game->late_ms + (shown_s > game->step_at_s ? game->step_ms : 0);
        made.sounds_s[made.count] =
            (game->block_ms > 0 ? ceil(due_ms / game->block_ms) * game->block_ms : due_ms) / 1000;
        delays_ms[made.count] = 1000 * (made.sounds_s[made.count] + audible_s -
                                        ceil(shown_s * made.game.fps - 1e-6) / made.game.fps);
        at_s += or_else(game->beat_s, gap_s * thock_random_between(&random, 1, 2));
        other_s += gap_s * thock_random_between(&random, 0.5, 2.5);
    }
    *truth_ms = thock_median(delays_ms, made.count);
    *result = (sync_result){.aspect = NAN, .track_count = 1};
    sync_outcome outcome =
        sync_search(&(sync_source){read_picture, read_sound, &made, 1, {rate}, false},
                    &result->pairing, &result->seconds);
    thock_signal_free(&made.sound);
    thock_signal_free(&made.music);
    return sync_judge(outcome, 0, result, notices, error);
}

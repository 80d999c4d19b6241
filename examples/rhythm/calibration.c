#include "rhythm.h"

#include <math.h>
#include <stdio.h>

static const int64_t MS = 1000000, LEAD_IN_MS = 2000, HALF_BEAT_MS = 300;

static void play_click(game_state *game, thock_beat beat)
{
    int64_t frame;
    if (thock_mixer_frame_at(game->mixer, beat.due_ns, &frame) == THOCK_OK)
        thock_mixer_play_at(game->mixer, &game->clicks[beat.place == 0], frame, 0.5F, NULL);
}

/* It lands on each beat, and hangs at the top through a rest. */
static void draw_square(game_state *game, const thock_taps *taps, int64_t now_ns)
{
    thock_beat beat;
    double to_top = 0;
    if (thock_taps_next_beat(taps, now_ns - HALF_BEAT_MS * MS, &beat))
        to_top = fmax(0, 1 - fabs((double)(beat.due_ns - now_ns)) / (double)(HALF_BEAT_MS * MS));
    int top = FLOOR_Y - SIDE - (int)(130 * (1 - to_top * to_top));
    fill(game, (SDL_Rect){(WIDTH - SIDE) / 2, top, SIDE, SIDE}, AMBER);
    fill(game, (SDL_Rect){WIDTH / 2 - 2 * SIDE, FLOOR_Y, 4 * SIDE, 2}, GREY);
}

static void draw(game_state *game, const thock_taps *taps, double fraction, bool by_ear)
{
    write_text(game, 24, 4, WHITE,
               by_ear ? "Press Space on the clicks" : "Press Space as it lands");
    write_text(game, 60, 2, GREY, "Tap, tap, tap, rest. Escape skips.");
    write_text(game, 90, 2, AMBER, game->message);
    if (!by_ear)
        draw_square(game, taps, thock_now_ns());
    fill(game, (SDL_Rect){0, HEIGHT - 8, (int)(WIDTH * fraction), 8}, AMBER);
    present(game);
}

/* False if the player leaves. */
static bool run_taps(game_state *game, thock_taps *taps, bool by_ear)
{
    int64_t scheduled_ns = thock_now_ns();
    thock_taps_progress progress;
    while ((progress = thock_taps_update(taps, thock_now_ns())).state != THOCK_TAPS_DONE) {
        thock_beat beat;
        if (by_ear && thock_taps_next_beat(taps, scheduled_ns, &beat) &&
            beat.due_ns < thock_now_ns() + AHEAD_MS * MS) {
            play_click(game, beat);
            scheduled_ns = beat.due_ns;
        }
        for (SDL_KeyboardEvent key; next_key(game, &key);) {
            if (key.keysym.sym == SDLK_ESCAPE && key.state == SDL_PRESSED)
                return false;
            thock_taps_key(taps, key.keysym.sym, key.state == SDL_PRESSED, thock_now_ns());
        }
        draw(game, taps, progress.fraction, by_ear);
    }
    return true;
}

/* False if the taps were refused. */
static bool try_step(game_state *game, bool by_ear, double *offset_ms)
{
    thock_taps *taps;
    thock_tap_result result;
    thock_error error = {0};
    if (thock_taps_create(NULL, thock_now_ns() + LEAD_IN_MS * MS, &taps, &error) == THOCK_OK &&
        run_taps(game, taps, by_ear) && thock_taps_result(taps, &result, &error) == THOCK_OK) {
        *offset_ms = result.offset_ms;
        SDL_snprintf(error.message, sizeof error.message, "%s: %+.0f ms, give or take %.0f.",
                     by_ear ? "Sound" : "Sight", result.offset_ms, ceil(result.margin_ms + 0.5));
    }
    thock_taps_destroy(taps);
    SDL_strlcpy(game->message, error.message, sizeof game->message);
    puts(game->message);
    return error.status == THOCK_OK;
}

void calibrate(game_state *game)
{
    game->message[0] = '\0';
    while (!game->has_quit && !try_step(game, true, &game->audio_ms)) {
    }
    while (!game->has_quit && !try_step(game, false, &game->video_ms)) {
    }
}

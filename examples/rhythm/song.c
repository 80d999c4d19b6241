#include "rhythm.h"

#include <math.h>
#include <stdio.h>

/* The song repeats this, with a letter for each half beat. */
static const char CHART[] = "X.x.x.x.X.xx..x.";
enum { LETTERS = sizeof CHART - 1, LETTER_MS = 250, LEAD_IN_MS = 2000 };
enum { PERFECT_MS = 40, HIT_MS = 120, MS_PER_PIXEL = 4, TARGET_X = 100 };

typedef struct {
    double start_ms; /* of the first note, in the mixer's time */
    int to_schedule, to_judge, streak;
    char verdict[32];
} song_state;

static int note_after(int note)
{
    while (CHART[++note % LETTERS] == '.') {
    }
    return note;
}

static double note_ms(const song_state *song, int note)
{
    return song->start_ms + note * LETTER_MS;
}

static void give_verdict(song_state *song, double error_ms)
{
    if (error_ms < -HIT_MS)
        return;
    song->to_judge = note_after(song->to_judge);
    song->streak = fabs(error_ms) <= PERFECT_MS ? song->streak + 1 : 0;
    if (error_ms > HIT_MS) {
        SDL_strlcpy(song->verdict, "Miss", sizeof song->verdict);
        return;
    }
    const char *word = song->streak ? "Perfect" : error_ms > 0 ? "Late" : "Early";
    SDL_snprintf(song->verdict, sizeof song->verdict, "%s %+.0f ms", word, error_ms);
    puts(song->verdict);
}

static void judge_key(const game_state *game, song_state *song, const thock_song_clock *clock)
{
    double heard_ms = thock_song_clock_at(clock, thock_now_ns()) - game->audio_ms;
    give_verdict(song, heard_ms - note_ms(song, song->to_judge));
}

static void draw(game_state *game, const song_state *song, double seen_ms)
{
    enum { LANE_Y = 230 };
    char streak[32];
    SDL_snprintf(streak, sizeof streak, "Streak %d", song->streak);
    write_text(game, 24, 2, AMBER, game->message);
    write_text(game, 80, 6, WHITE, song->verdict);
    write_text(game, 130, 3, GREY, streak);
    write_text(game, HEIGHT - 40, 2, GREY, "Space hits. C calibrates. Escape quits.");
    for (int note = song->to_judge;; note = note_after(note)) {
        int x = TARGET_X + (int)((note_ms(song, note) - seen_ms) / MS_PER_PIXEL);
        if (x > WIDTH + SIDE)
            break;
        fill(game, (SDL_Rect){x - SIDE / 2, LANE_Y, SIDE, SIDE}, AMBER);
    }
    fill(game, (SDL_Rect){TARGET_X - 1, LANE_Y - SIDE, 2, 3 * SIDE}, WHITE);
    present(game);
}

static void play_frame(game_state *game, song_state *song, thock_song_clock *clock)
{
    thock_mixer_position block = thock_mixer_get_position(game->mixer);
    double song_ms = thock_song_clock_update_stamped(clock, (double)block.frame * 1000 / RATE,
                                                     block.block_ns, thock_now_ns());
    draw(game, song, song_ms - game->audio_ms + game->video_ms);

    for (int note; note_ms(song, note = song->to_schedule) < song_ms + AHEAD_MS;) {
        thock_mixer_play_at(game->mixer, &game->clicks[CHART[note % LETTERS] == 'X'],
                            llround(note_ms(song, note) * RATE / 1000), 0.5F, NULL);
        song->to_schedule = note_after(note);
    }
    if (song_ms - game->audio_ms - note_ms(song, song->to_judge) > HIT_MS)
        give_verdict(song, INFINITY);
}

void play_song(game_state *game)
{
    thock_song_clock *clock;
    if (thock_song_clock_create(&clock) != THOCK_OK)
        game->has_quit = true;
    double now_ms = (double)thock_mixer_get_position(game->mixer).frame * 1000 / RATE;
    song_state song = {.start_ms = now_ms + LEAD_IN_MS, .verdict = "Ready"};
    for (bool wants_calibration = false; !game->has_quit && !wants_calibration;) {
        play_frame(game, &song, clock);
        for (SDL_KeyboardEvent key; next_key(game, &key);) {
            SDL_Keycode pressed = key.state == SDL_PRESSED ? key.keysym.sym : SDLK_UNKNOWN;
            if (pressed == SDLK_SPACE)
                judge_key(game, &song, clock);
            wants_calibration |= pressed == SDLK_c;
            if (pressed == SDLK_ESCAPE) {
                game->has_quit = true;
                break;
            }
        }
    }
    thock_song_clock_destroy(clock);
}

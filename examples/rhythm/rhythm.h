/* A small rhythm game with its calibration screen. calibration.c and song.c are the parts to copy.
 */
#ifndef RHYTHM_H
#define RHYTHM_H

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <thock/thock.h>

enum { RATE = 48000, WIDTH = 640, HEIGHT = 400, FLOOR_Y = 320, SIDE = 36 };
enum { WHITE = 0xe8eaf0, GREY = 0x9ba3b5, AMBER = 0xffc65c };

/* Sounds are scheduled this far ahead: more than the longest frame and a block. */
enum { AHEAD_MS = 200 };

typedef struct {
    SDL_Renderer *renderer;
    thock_mixer *mixer;
    thock_sound clicks[2]; /* plain and stressed */
    double audio_ms, video_ms;
    char message[sizeof(thock_error)];
    bool has_quit;
} game_state;

/* Has the player tap to clicks, and then to a bouncing square. Escape skips a step. */
void calibrate(game_state *game);

/* Plays until the player quits, or asks to calibrate. */
void play_song(game_state *game);

/* stage.c: the window and the sound. False, with SDL's error set, if either does not open. */
bool open_stage(game_state *game);
void close_stage(game_state *game);

/* False when no key waits. Closing the window sets has_quit, and presses Escape. */
bool next_key(game_state *game, SDL_KeyboardEvent *key);

void fill(game_state *game, SDL_Rect area, Uint32 rgb);

/* Centred, and wrapped at spaces. */
void write_text(game_state *game, int y, int scale, Uint32 rgb, const char *text);

/* Shows the frame, and clears the next. */
void present(game_state *game);

#endif

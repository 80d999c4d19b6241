/* The recent plays of a game that keeps them, read while its page is open. */
#ifndef UI_SCREEN_PAGES_GAME_PLAYS_H
#define UI_SCREEN_PAGES_GAME_PLAYS_H

#include "measure/plays/plays.h"
#include "ui/screen/pages/background.h"

/* {0} has not started. Poll and stop `work`. */
typedef struct {
    background work;
    const thock_game *game;
    plays_result result;
    thock_notices notices;
    thock_error error;
} game_plays;

void game_plays_start(game_plays *plays, const thock_game *game);

/* NULL while they are being read, and where they give no figure. */
const plays_result *game_plays_found(const game_plays *plays);

/* The progress, the reason for no figure, or each play and the spread of the hits. */
void game_plays_draw(scene *frame, box area, const game_plays *plays);

#endif

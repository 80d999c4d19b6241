/* The state of one game's page, which game.c changes and game_drawing.c draws. */
#ifndef UI_SCREEN_PAGES_GAME_VIEW_H
#define UI_SCREEN_PAGES_GAME_VIEW_H

#include "ui/screen/draw/menu.h"
#include "ui/screen/pages/game_parts.h"

/* Where the new values start from. */
typedef enum { START_PRESENT, START_SWITCH, START_FIRST_GUESS, START_COUNT } game_start;

/* The page's rows are the start, each of the game's keys, and the player's hits. */
enum { START_ROW, FIRST_KEY_ROW, TYPED_NUMBER_BYTES = 8 };

typedef struct {
    thock_export_request request;
    thock_export_plan plan;
    thock_error trouble; /* of the plan */
    thock_error refusal; /* of the last Apply or Undo */
    const char *outcome; /* of one that worked, until the next edit */
    bool has_profile, offered[START_COUNT];
    game_start start;
    menu rows;
    char typed[TYPED_NUMBER_BYTES];       /* into the row in focus */
    char undo_label[sizeof(figure_text)]; /* "" if there is nothing to undo */
    game_details details;
} game_view;

static inline int hits_row(const game_view *view)
{
    return FIRST_KEY_ROW + (int)thock_game_key_count(view->request.game);
}

/* Whether the game has a settings file that thock has not found. */
static inline bool is_lost(const game_view *view)
{
    return view->request.game->kind == THOCK_GAME_FILE && view->plan.by_hand;
}

bool game_can_apply(const game_view *view);

/* What the key would be after Apply; NaN if that is unknown. */
double game_new_ms(const game_view *view, size_t key);

void game_draw(app *ui, scene *frame, int64_t frame_ns);

#endif

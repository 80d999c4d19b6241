/* The state of the page that switches all games, which game_switch.c changes and
 * game_switch_drawing.c draws. */
#ifndef UI_SCREEN_PAGES_GAME_SWITCH_VIEW_H
#define UI_SCREEN_PAGES_GAME_SWITCH_VIEW_H

#include "calib/games/switch.h"
#include "ui/screen/draw/menu.h"
#include "ui/screen/pages/game_parts.h"

enum { MAX_PROFILES = 200 };

typedef enum { ASK_TO, ASK_FROM, SHOW_GAMES } switch_stage;

typedef struct {
    switch_stage stage;
    char names[MAX_PROFILES][THOCK_PROFILE_TEXT_BYTES];
    int name_count;
    menu list;
    char to[THOCK_PROFILE_TEXT_BYTES], from[THOCK_PROFILE_TEXT_BYTES];
    char last[THOCK_PROFILE_TEXT_BYTES];
    bool afresh, can_undo, more_below;
    thock_switch result;
    thock_error failure;
    size_t first_row;
    game_details details;
} switch_view;

size_t switch_count_problems(const thock_switch *result, thock_status status);

/* The games whose values change on this basis. */
size_t switch_count_changed(const thock_switch *result, thock_basis basis);

/* Whether Enter writes, or tries again; else it leaves. */
bool switch_can_go_on(const switch_view *view);
bool switch_can_shift_afresh(const switch_view *view);

void switch_draw(app *ui, scene *frame, int64_t frame_ns);

#endif

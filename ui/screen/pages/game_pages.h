/* The pages that change games, beside games_page and game_page. */
#ifndef UI_SCREEN_PAGES_GAME_PAGES_H
#define UI_SCREEN_PAGES_GAME_PAGES_H

#include "ui/screen/app.h"

/* Finds the folder of the game at ui->picked.game_index. */
extern const page game_folder_page;

/* Switches all games to ui->guide.profile, and asks which if that has no name. */
extern const page switch_page;

/* Goes there. `from` may be NULL; it counts only for games that thock cannot place itself. */
void switch_page_open(app *ui, const char *to, const char *from);

#endif

#include "calib/games/running.h"

#include "calib/games/system.h"
#include "calib/games/traps.h"
#include "calib/support/array.h"
#include "calib/support/text.h"

#include <string.h>

static const char *const ENDINGS[] = {"", ".exe", ".x86_64", ".jar", ".AppImage"};

typedef struct {
    const thock_game *game;
    bool found;
} program_search;

static bool is_named(const char *program, const char *name)
{
    for (size_t i = 0; i < THOCK_COUNT(ENDINGS); i++) {
        thock_path whole = thock_make_path("%s%s", name, ENDINGS[i]);
        if (thock_same_ignoring_case(thock_last_name(program), whole.text))
            return true;
    }
    return false;
}

bool thock_game_owns_program(const thock_game *game, const char *program)
{
    for (size_t i = 0; i < THOCK_MAX_GAME_PROGRAMS && game->programs[i]; i++)
        if (is_named(program, game->programs[i]))
            return !game->traps || !game->traps->owns_program || game->traps->owns_program(program);
    return false;
}

static void offer_program(const char *program, void *user)
{
    program_search *search = user;
    search->found |= thock_game_owns_program(search->game, program);
}

bool thock_game_is_running(const thock_game *game)
{
    program_search search = {.game = game};
    thock_visit_running_programs(offer_program, &search);
    return search.found;
}

thock_status thock_refuse_running(const thock_game *game, thock_error *error)
{
    return THOCK_FAIL(error, THOCK_NOT_READY,
                      "%s is running, so it was left for later. Close it and try again.",
                      game->name);
}

#include "measure/follow/follow.h"
#include "ui/cli/outcome.h"

#include <ctype.h>

static const struct {
    const char *code, *words;
} STATES[] = {
    [THOCK_STATE_RIGHT] = {"right", "right"},
    [THOCK_STATE_ELSEWHERE] = {"elsewhere", "not switched"},
    [THOCK_STATE_RUNNING] = {"running", "running, not switched"},
    [THOCK_STATE_NO_PROFILE] = {"no_profile", "not known"},
    [THOCK_STATE_PROBLEM] = {"problem", "cannot be switched"},
};

#define GAME_STATE_ROWS(X)                                                                        \
    X(game, TEXT, plan->game->id, NULL)                                                           \
    X(name, TEXT, plan->game->name, "Game", .is_main = true)                                      \
    X(file, TEXT, text_or_null(plan->path), NULL)                                                 \
    X(offset_ms, NUMBER, plan->present_ms[thock_game_judging_key(plan->game)], "Offset", UNIT_MS, \
      .is_main = true)                                                                            \
    X(profile, TEXT, text_or_null(plan->from), "Set for", .is_main = true)                        \
    X(state, TEXT, STATES[game->state].code, NULL)                                                \
    X(verdict, TEXT,                                                                              \
      STATES[game->problem.status == THOCK_AMBIGUOUS ? THOCK_STATE_NO_PROFILE : game->state]      \
          .words,                                                                                 \
      "For this output", .is_main = true)                                                         \
    X(problem, TEXT, game->state == THOCK_STATE_PROBLEM ? game->problem.message : NULL, NULL)
DECLARE_FIELDS(GAME_STATE, GAME_STATE_ROWS);
DEFINE_PRIVATE_FIELDS(GAME_STATE, GAME_STATE_ROWS,
                      state_json(const thock_switched_game *game, const thock_export_plan *plan))

static json_t *known_game_json(const thock_switched_game *game)
{
    return thock_is_step(&game->plan) ? NULL : state_json(game, &game->plan);
}

#define GAMES_STATUS_ROWS(X)                                                     \
    X(output, TEXT, text_or_null(output), "Output", .is_main = true)             \
    X(profile, TEXT, text_or_null(games->to), "Profile", .is_main = true)        \
    X(following, FLAG, follow_is_running(), "Following", .is_main = true)        \
    X(games, LIST, (games->game_count, known_game_json(&games->games[i])), NULL, \
      .inner = GAME_STATE.rows)
DECLARE_FIELDS(GAMES_STATUS, GAMES_STATUS_ROWS);
DEFINE_PRIVATE_FIELDS(GAMES_STATUS, GAMES_STATUS_ROWS,
                      status_json(const char *output, const thock_switch *games))

static size_t count_in(const thock_switch *games, thock_game_state state)
{
    size_t count = 0;
    for (size_t i = 0; i < games->game_count; i++)
        count += games->games[i].state == state && !thock_is_step(&games->games[i].plan);
    return count;
}

/* Any other name would need each shell's own quoting. */
static bool is_one_word(const char *name)
{
    while (isalnum((unsigned char)*name))
        name++;
    return !*name;
}

static cli_exit show(cli_call *call, const char *output, const thock_switch *games)
{
    json_t *result = status_json(output, games);
    print_fields(result, GAMES_STATUS.rows, false);
    field_list rows = field_items(result, &GAMES_STATUS.games, thock_game_count());
    cli_print("\n%s", rows.count ? "" : "No game's settings were found.\n");
    print_table(rows, GAME_STATE.rows);
    for (size_t i = 0; i < games->game_count; i++) {
        const thock_switched_game *game = &games->games[i];
        if (cli_has(call, "details") && game->plan.path[0])
            cli_print("%s: %s\n", game->plan.game->name, game->plan.path);
        if (game->state == THOCK_STATE_PROBLEM &&
            !(games->is_first && game->problem.status == THOCK_AMBIGUOUS))
            cli_paragraph(0, "%s", game->problem.message);
    }
    if (!output[0])
        cli_paragraph(0, "No sound output was found. `thock devices` says why.");
    else if (!games->to[0])
        cli_paragraph(0, "This output has no profile. Run `thock` to make one.");
    else if (games->is_first && rows.count)
        cli_paragraph(0, "Say once which profile your games feel right on: `thock use NEW --from "
                         "USUAL --write`.");
    else if (count_in(games, THOCK_STATE_ELSEWHERE))
        cli_paragraph(0, "To switch them: `thock use %s --write`.",
                      is_one_word(games->to) ? games->to : "PROFILE");
    bool all_right = games->to[0] && count_in(games, THOCK_STATE_RIGHT) == rows.count;
    return cli_finish_as(call, result, all_right ? CLI_EXIT_RESULT : CLI_EXIT_NO_ANSWER);
}

static cli_exit run_status(cli_call *call)
{
    char output[THOCK_PROFILE_TEXT_BYTES];
    follow_find_output(output);
    thock_switch games;
    thock_error error;
    cli_exit code = thock_games_status(output, &games, &error) == THOCK_OK
                        ? show(call, output, &games)
                        : cli_fail(call, &error);
    thock_free_switch(&games);
    return code;
}

const cli_command status_command = {
    .name = "status",
    .audience = CLI_FOR_PLAYERS,
    .summary = "see whether each game is right for the output in use",
    .description =
        "Shows the output that the system plays on, its profile, and each game's offset. "
        "It changes nothing. The exit code is 3 unless every game is right.",
    .examples = "thock status",
    .opens_devices = true,
    .run = run_status,
};

#include "ui/results/export.h"

#include "calib/games/stored.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "ui/cli/flags.h"
#include "ui/cli/outcome.h"

enum { MAX_HIT_ERROR_MS = 1000 };

static const cli_option OPTIONS[] = {
    {"list", CLI_SWITCH, .help = "list the games, and which are found on this machine"},
    {"profile", CLI_TEXT, "NAME", .help = "the profile to export (the only one, or \"default\")"},
    {"played-late-ms", CLI_NUMBER, "MS",
     "instead, correct the game for hits that average this late on its results screen",
     -MAX_HIT_ERROR_MS, MAX_HIT_ERROR_MS},
    {"played-early-ms", CLI_NUMBER, "MS", "or for hits that average this early", -MAX_HIT_ERROR_MS,
     MAX_HIT_ERROR_MS},
    {"current-ms", CLI_NUMBER, "MS", "with those, for a game that you type into: its value now",
     -THOCK_PROFILE_MAX_MS, THOCK_PROFILE_MAX_MS},
    {"set-ms", CLI_NUMBER, "MS",
     "instead, set the game's main offset to this, in the game's own sign", -THOCK_PROFILE_MAX_MS,
     THOCK_PROFILE_MAX_MS},
    {"config", CLI_TEXT, "FILE",
     .help = "the settings file, or the game's folder (its usual places); for an engine, the "
             "file to write"},
    {"remember", CLI_SWITCH, .help = "only remember --config as the place of this game's settings"},
    {"write", CLI_SWITCH, .help = "apply the change"},
    {"undo", CLI_SWITCH, .help = "take one more change back, as far as your own value"},
    {0},
};

static const char *const EXCLUSIVE[][2] = {
    {"write", "undo"},
    {"played-late-ms", "played-early-ms"},
    {"profile", "played-late-ms"},
    {"profile", "played-early-ms"},
    {"undo", "played-late-ms"},
    {"undo", "played-early-ms"},
    {"list", "write"},
    {"list", "undo"},
    {"set-ms", "profile"},
    {"set-ms", "played-late-ms"},
    {"set-ms", "played-early-ms"},
    {"set-ms", "undo"},
    {"remember", "write"},
    {"remember", "undo"},
};

static bool corrects_from_play(const cli_call *call)
{
    return cli_has(call, "played-late-ms") || cli_has(call, "played-early-ms");
}

static thock_status check_flags(const cli_call *call, thock_error *error)
{
    for (size_t i = 0; i < THOCK_COUNT(EXCLUSIVE); i++)
        if (cli_has(call, EXCLUSIVE[i][0]) && cli_has(call, EXCLUSIVE[i][1]))
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT, "Give --%s or --%s, not both.",
                              EXCLUSIVE[i][0], EXCLUSIVE[i][1]);
    /* Results screens show early as -12, which typed here could mean either. */
    if (cli_number(call, "played-early-ms", 0) < 0)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "Give --played-early-ms without a minus sign. For late hits, use "
                          "--played-late-ms.");
    return THOCK_OK;
}

static thock_status choose_game(const cli_call *call, const thock_game **game, thock_error *error)
{
    if (call->operand_count == 0)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "Name a game, as in `thock export osu-lazer`. `thock export --list` "
                          "lists them.");
    const char *id = call->operands[0];
    *game = thock_game_with_id(id);
    if (*game)
        return THOCK_OK;
    thock_nearest_name nearest = {.typed = id};
    for (size_t i = 0; i < thock_game_count(); i++)
        thock_offer_name(&nearest, thock_game_at(i)->id);
    for (size_t i = 0; !nearest.best && id[0] && i < thock_game_count(); i++)
        if (thock_contains_ignoring_case(thock_game_at(i)->name, id))
            nearest.best = thock_game_at(i)->id;
    return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                      "There is no game \"%s\".%s `thock export --list` lists them.", id,
                      nearest.best ? prose_of(" Did you mean %s?", nearest.best).text : "");
}

static thock_status check_game_flags(const cli_call *call, const thock_game *game,
                                     thock_error *error)
{
    if (game->kind == THOCK_GAME_TYPE_IN && cli_has(call, "config"))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "%s has no file that thock can edit. Leave out --config, and thock says "
                          "what to type.",
                          game->name);
    if (cli_has(call, "current-ms") &&
        !(game->menu && corrects_from_play(call) && !cli_has(call, "config")))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "--current-ms goes with --played-late-ms or --played-early-ms, for a "
                          "game whose value thock cannot read. Leave it out.");
    if (cli_has(call, "remember") && !(game->kind == THOCK_GAME_FILE && cli_has(call, "config")))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "--remember goes with --config, for a game that has a settings file.");
    return THOCK_OK;
}

static const char *const KINDS[] = {
    [THOCK_GAME_FILE] = "file", [THOCK_GAME_TYPE_IN] = "type_in", [THOCK_GAME_ENGINE] = "engine"};

#define LISTED_GAME_ROWS(X)                            \
    X(id, TEXT, game->id, "Name it", .is_main = true)  \
    X(name, TEXT, game->name, "Game", .is_main = true) \
    X(kind, TEXT, KINDS[game->kind], NULL)             \
    X(file, TEXT, file, "Found", .is_main = true)      \
    X(source, TEXT, game->source, NULL)
DECLARE_FIELDS(LISTED_GAME, LISTED_GAME_ROWS);
DEFINE_PRIVATE_FIELDS(LISTED_GAME, LISTED_GAME_ROWS,
                      listed_json(const thock_game *game, const char *file))

static cli_exit list_games(cli_call *call)
{
    json_t *games = json_array();
    for (size_t i = 0; i < thock_game_count(); i++) {
        thock_path path;
        bool is_found = thock_game_find_settings(thock_game_at(i), NULL, &path);
        (void)json_array_append_new(games,
                                    listed_json(thock_game_at(i), is_found ? path.text : NULL));
    }
    print_table((field_list){games, json_array_size(games), 0}, LISTED_GAME.rows);
    return cli_finish(call, json_pack("{s:o}", "games", games));
}

static cli_exit remember_place(cli_call *call, const thock_game *game)
{
    thock_error error;
    if (thock_choose_place(game, cli_text(call, "config", ""), &error) != THOCK_OK)
        return cli_fail(call, &error);
    thock_path place = thock_stored_place(game->id);
    cli_print("From now on, thock finds %s's settings in %s\n", game->name, place.text);
    return cli_finish(call, json_pack("{s:s, s:s, s:o}", "game", game->id, "name", game->name,
                                      "place", json_text(place.text)));
}

static thock_export_request read_request(const cli_call *call, const thock_game *game)
{
    thock_export_request request = {
        .game = game,
        .settings_path = cli_text(call, "config", NULL),
        .played_late_ms =
            cli_number(call, "played-late-ms", 0) - cli_number(call, "played-early-ms", 0),
        .current = {cli_has(call, "current-ms"), cli_number(call, "current-ms", 0)},
        .by_hand = cli_has(call, "current-ms"),
        .force = cli_has(call, "force")};
    request.typed[thock_game_judging_key(game)] =
        (thock_given_value){cli_has(call, "set-ms"), cli_number(call, "set-ms", 0)};
    return request;
}

static thock_status carry_out(const thock_export_request *request, export_action action,
                              thock_export_plan *plan, thock_error *error)
{
    const thock_game *game = request->game;
    thock_status status = action == EXPORT_UNDO
                              ? thock_plan_undo(game, request->settings_path, plan, error)
                              : thock_plan_export(request, plan, error);
    /* thock records what a typed-in game has only on the player's word. */
    bool unfounded = action == EXPORT_UNDO ? status == THOCK_NOT_FOUND
                                           : action == EXPORT_WRITE && request->profile;
    if (plan->by_hand && unfounded)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "thock has no file of %s's to change. Type the value into the game%s. "
                          "`thock export %s --set-ms MS --write` then tells thock what you typed.",
                          game->name, game->file_name ? ", or name its folder with --config" : "",
                          game->id);
    return status == THOCK_OK && action != EXPORT_PREVIEW ? thock_export_apply(plan, error)
                                                          : status;
}

static cli_exit run_export(cli_call *call)
{
    thock_error error;
    if (check_flags(call, &error) != THOCK_OK)
        return cli_fail(call, &error);
    if (cli_has(call, "list"))
        return list_games(call);
    const thock_game *game;
    if (choose_game(call, &game, &error) != THOCK_OK ||
        check_game_flags(call, game, &error) != THOCK_OK)
        return cli_fail(call, &error);
    if (cli_has(call, "remember"))
        return remember_place(call, game);

    export_action action = cli_has(call, "undo")    ? EXPORT_UNDO
                           : cli_has(call, "write") ? EXPORT_WRITE
                                                    : EXPORT_PREVIEW;
    thock_export_request request = read_request(call, game);
    thock_profile profile;
    if (action != EXPORT_UNDO && !corrects_from_play(call) && !cli_has(call, "set-ms")) {
        if (thock_profile_load(cli_text(call, "profile", NULL), &profile, &error) != THOCK_OK)
            return cli_fail(call, &error);
        request.profile = &profile;
    }
    thock_export_plan plan;
    thock_status status = carry_out(&request, action, &plan, &error);
    thock_add_notices(&call->notices, &plan.notices);
    if (status != THOCK_OK)
        return cli_fail(call, &error);
    export_print(&plan, &request, action, cli_has(call, "details"));
    return cli_finish(call, export_json(&plan, &request));
}

const cli_command export_command = {
    .name = "export",
    .audience = CLI_FOR_PLAYERS,
    .summary = "set one game's offsets, from a profile or from how you play",
    .operands = "GAME",
    .description =
        "Shows the game's offsets as they are and as they would be, or says what to type. A value "
        "from one profile is a first guess: if the game already feels right on another output, "
        "`thock use` does better.\n"
        "For game makers, json, godot, unity and c-header give a file that a game can load.",
    .examples = "thock export --list\n"
                "thock export osu-lazer --profile headphones --write\n"
                "thock export osu-lazer --played-late-ms 12 --write\n"
                "thock export osu-lazer --undo\n"
                "thock export etterna --config ~/Games/Etterna --remember\n"
                "thock export godot --config thock-calibration.cfg --write",
    .max_operands = 1,
    .options = {OPTIONS, cli_force_options},
    .run = run_export,
};

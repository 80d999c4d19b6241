#include "ui/results/plays.h"

#include "ui/cli/outcome.h"
#include "ui/results/export.h"

#include <stdlib.h>

enum { FILES_BETWEEN_REPORTS = 200 };

static const cli_option OPTIONS[] = {
    {"config", CLI_TEXT, "PATH",
     .help = "the settings file, or the game's folder (its usual places)"},
    {"last", CLI_WHOLE, "N", "take at most this many plays (20)", PLAYS_FEWEST, PLAYS_MOST},
    {"write", CLI_SWITCH, .help = "correct the game's offset, if the plays call for it"},
    {0},
};

static bool show_progress(void *user, size_t done, size_t total)
{
    (void)user;
    if (done % FILES_BETWEEN_REPORTS == 0)
        cli_progress("A first look at the game's files: %zu of %zu", done, total);
    return true;
}

static void print_result(const cli_call *call, const plays_result *result, const json_t *json,
                         const thock_export_plan *plan)
{
    cli_paragraph(0, "%s", describe_plays(result).text);
    if (!result->has_record && !plan->written)
        cli_paragraph(0, "%s --last N takes fewer.", describe_plays_taken(result).text);
    for (size_t i = 0; i < plan->change_count; i++)
        export_print_change(&plan->changes[i], plan->by_hand);
    if (plan->written)
        cli_print("Written. `thock export %s --undo` takes it back.\n", plan->game->id);
    else if (plan->change_count > 0)
        cli_print("Add --write to apply this.\n");
    if (cli_has(call, "details"))
        print_fields(json, PLAYS.rows, true);
}

static thock_status correct(cli_call *call, const plays_request *request, double late_ms,
                            thock_export_plan *plan, thock_error *error)
{
    thock_export_request correction = {
        .game = request->game, .settings_path = request->settings_path, .played_late_ms = late_ms};
    thock_status status = thock_plan_export(&correction, plan, error);
    if (status == THOCK_OK && cli_has(call, "write"))
        status = thock_export_apply(plan, error);
    thock_add_notices(&call->notices, &plan->notices);
    return status;
}

static cli_exit answer(cli_call *call, const plays_request *request, plays_result *result)
{
    thock_error error;
    if (read_plays(request, result, &call->notices, &error) != THOCK_OK)
        return cli_fail(call, &error);
    thock_export_plan plan = {.game = request->game};
    thock_status status =
        result->needs_change ? correct(call, request, result->offset_ms, &plan, &error) : THOCK_OK;
    json_t *json = plays_json(request->game, result);
    if (status != THOCK_OK) {
        cli_paragraph(0, "%s", describe_plays(result).text);
        return cli_fail_beside(call, &error, json);
    }
    json_object_set_new(json, "changes", export_changes_json(&plan));
    json_object_set_new(json, "written", json_boolean(plan.written));
    print_result(call, result, json, &plan);
    return cli_finish(call, json);
}

static cli_exit run(cli_call *call)
{
    plays_request request = {.game = thock_game_with_id(call->operands[0]),
                             .settings_path = cli_text(call, "config", NULL),
                             .last = (size_t)cli_number(call, "last", 0),
                             .progress = {show_progress, NULL}};
    if (!request.game || !game_keeps_plays(request.game))
        return cli_fail_usage(call, "Name osu-stable or osu-lazer. For another game, "
                                    "give its results screen's figure to `thock export GAME "
                                    "--played-late-ms MS`.");
    plays_result *result = malloc(sizeof *result);
    if (!result) {
        thock_error error;
        (void)THOCK_OUT_OF_MEMORY(&error);
        return cli_fail(call, &error);
    }
    cli_exit code = answer(call, &request, result);
    free(result);
    return code;
}

const cli_command plays_command = {
    .name = "plays",
    .audience = CLI_FOR_PLAYERS,
    .summary = "refine osu!'s offset from your recent plays",
    .operands = "GAME",
    .description =
        "GAME is osu-stable or osu-lazer. Reads your standard and mania replays since the "
        "offset last changed, and says how early or late you hit. Five plays are enough.",
    .examples = "thock plays osu-lazer\n"
                "thock plays osu-stable --last 10 --write",
    .min_operands = 1,
    .max_operands = 1,
    .options = {OPTIONS},
    .run = run,
};

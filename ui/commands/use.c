#include "ui/results/export.h"

#include "measure/follow/desktop.h"
#include "ui/cli/outcome.h"

static const cli_option OPTIONS[] = {
    {"from", CLI_TEXT, "OTHER",
     .help = "the profile that the games are tuned for now; needed only the first time"},
    {"afresh", CLI_SWITCH,
     .help = "forget what you tuned on NAME, and go by the measured difference"},
    {"write", CLI_SWITCH, .help = "apply the changes"},
    {"undo", CLI_SWITCH, .help = "take the last switch back"},
    {0},
};

static thock_status carry_out(const cli_call *call, thock_switch *result, thock_error *error)
{
    if (cli_has(call, "undo")) {
        if (call->operand_count > 0 || cli_has(call, "from") || cli_has(call, "afresh") ||
            cli_has(call, "write"))
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT, "Give --undo alone: `thock use --undo`.");
        return thock_undo_switch(result, error);
    }
    if (call->operand_count == 0) {
        char now[THOCK_PROFILE_TEXT_BYTES];
        bool known = thock_games_profile(now);
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "Name the profile to switch to; `thock profile list` lists them.%s%s%s",
                          known ? " Your games are on \"" : "", now, known ? "\" now." : "");
    }
    thock_switch_request request = {.to = call->operands[0],
                                    .from = cli_text(call, "from", NULL),
                                    .insists = true,
                                    .afresh = cli_has(call, "afresh"),
                                    .write = cli_has(call, "write")};
    return thock_switch_games(&request, result, error);
}

static cli_exit show(cli_call *call, const thock_switch *result)
{
    use_print(result, cli_has(call, "details"));
    if (result->is_first && result->written && desktop_can_follow() && !desktop_follows_at_login())
        cli_paragraph(0, "To have them switch by themselves: `thock follow --at-login on`.");
    return cli_finish_as(call, use_json(result),
                         result->problem_count ? CLI_EXIT_NO_ANSWER : CLI_EXIT_RESULT);
}

static cli_exit run_use(cli_call *call)
{
    thock_switch result = {0};
    thock_error error;
    thock_status status = carry_out(call, &result, &error);
    thock_add_notices(&call->notices, &result.notices);
    for (size_t i = 0; i < result.game_count; i++)
        if (result.games[i].problem.status == THOCK_AMBIGUOUS)
            THOCK_NOTIFY(&call->notices, NOTICE_GAME_UNPLACED);
    cli_exit code = status == THOCK_OK ? show(call, &result) : cli_fail(call, &error);
    thock_free_switch(&result);
    return code;
}

const cli_command use_command = {
    .name = "use",
    .audience = CLI_FOR_PLAYERS,
    .summary = "switch all your games to another profile, such as earbuds or the TV",
    .operands = "NAME",
    .description =
        "Gives every game the offsets that you tuned on the profile NAME. Where you tuned none, "
        "your latest ones are moved by the difference between the profiles. A game that is "
        "running, or cannot be switched, is named and stays as it is; the exit code is then 3.",
    .examples = "thock use earbuds --from wired --write\n"
                "thock use wired --write\n"
                "thock use --undo",
    .max_operands = 1,
    .options = {OPTIONS},
    .run = run_use,
};

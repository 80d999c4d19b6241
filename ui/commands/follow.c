#include "measure/follow/follow.h"

#include "calib/support/text.h"
#include "measure/follow/desktop.h"
#include "ui/cli/outcome.h"
#include "ui/notices/notices.h"
#include "ui/results/export.h"
#include "ui/results/use.h"

#include <math.h>
#include <string.h>

static const cli_option OPTIONS[] = {
    {"once", CLI_SWITCH, .help = "switch for the output in use, and exit; for a game's launcher"},
    {"at-login", CLI_CHOICE, "on|off", .help = "set whether following starts with the desktop"},
    {"stop", CLI_SWITCH, .help = "end the thock that is following"},
    {0},
};

#define FOLLOWING_ROWS(X)                               \
    X(following, FLAG, follow_is_running(), NULL)       \
    X(at_login, FLAG, desktop_follows_at_login(), NULL) \
    X(output, TEXT, output, NULL, .is_optional = true)  \
    X(pass, PART, pass ? use_json(pass) : NULL, NULL)
DECLARE_FIELDS(FOLLOWING, FOLLOWING_ROWS);
DEFINE_PRIVATE_FIELDS(FOLLOWING, FOLLOWING_ROWS,
                      following_json(const char *output, const thock_switch *pass))

typedef struct {
    bool logs;
    char troubles[2048]; /* as last told, so that each is told once */
} teller;

#define ADD(to, ...) thock_append_to(to, sizeof(to), __VA_ARGS__)

static void tell(const char *output, const thock_switch *pass, const thock_error *failure,
                 void *user)
{
    teller *self = user;
    char title[2 * THOCK_PROFILE_TEXT_BYTES] = "", body[4096] = "",
                   troubles[sizeof self->troubles] = "";
    bool has_written = false;
    for (size_t i = 0; !failure && i < pass->game_count; i++) {
        const thock_switched_game *game = &pass->games[i];
        const thock_export_plan *plan = &game->plan;
        has_written |= plan->written;
        if (game->state == THOCK_STATE_RUNNING)
            ADD(troubles, "%s switches to %s when you close it.\n", plan->game->name, pass->to);
        else if (game->problem.status != THOCK_OK)
            ADD(troubles, "%s\n", game->problem.message);
        else if (plan->written && plan->by_hand)
            ADD(body, "In %s, set %s to %s.\n", plan->game->name, plan->changes[0].key,
                plan->changes[0].new_text);
        else if (plan->written)
            ADD(body, "%s: %s → %s ms\n", plan->game->name,
                thock_short_number(round(plan->changes[0].old_ms)).text,
                thock_short_number(round(plan->changes[0].new_ms)).text);
    }
    for (size_t i = 0; has_written && i < pass->notices.count; i++)
        if (pass->notices.items[i].id == NOTICE_NEW_GAME)
            ADD(body, "%s\n",
                notice_words(NOTICE_NEW_GAME, thock_notice_facts(&pass->notices, i),
                             NOTICE_FOR_WINDOW)
                    .text);
    if (failure)
        ADD(troubles, "%s Open thock to see your games.\n", failure->message);
    if (has_written || strcmp(troubles, self->troubles) != 0)
        ADD(body, "%s", troubles);
    memcpy(self->troubles, troubles, sizeof troubles);
    if (pass->is_new_output)
        ADD(body, "Your games stay as they are. Open thock to add this output.\n");
    if (!body[0])
        return;
    body[strlen(body) - 1] = '\0';
    ADD(title, "%s %s",
        has_written           ? "Games set for"
        : pass->is_new_output ? "No profile for"
                              : "Not switched for",
        has_written ? pass->to : output);
    if (self->logs)
        cli_tell("%s\n%s", title, body);
    desktop_notify(title, body);
}

static cli_exit follow_once(cli_call *call)
{
    char output[THOCK_PROFILE_TEXT_BYTES];
    follow_find_output(output);
    if (!output[0])
        return cli_fail(call, &(thock_error){THOCK_NO_DEVICE, "No sound output was found."});
    thock_switch pass;
    thock_error error;
    thock_status status = thock_follow_output(output, &pass, &error);
    tell(output, &pass, status == THOCK_OK ? NULL : &error, &(teller){0});
    if (status == THOCK_OK && !pass.to[0] && !pass.undone)
        status = THOCK_FAIL(&error, THOCK_NOT_MEASURED,
                            "\"%s\" has no profile, so the games stay as they are. Run `thock` to "
                            "make one.",
                            output);
    thock_add_notices(&call->notices, &pass.notices);
    if (status == THOCK_OK && !call->json)
        use_print(&pass, cli_has(call, "details"));
    cli_exit code = status == THOCK_OK ? cli_finish(call, following_json(output, &pass))
                                       : cli_fail(call, &error);
    if (code == CLI_EXIT_RESULT && pass.problem_count > 0)
        code = CLI_EXIT_NO_ANSWER;
    thock_free_switch(&pass);
    return code;
}

static thock_status keep_following(const cli_call *call, const char **outcome, thock_error *error)
{
    if (!desktop_can_follow())
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "thock cannot watch the output on this system. Run `thock follow --once` "
                          "before you play.");
    if (!call->json && !follow_is_running())
        cli_tell("Following the system's output. Ctrl-C stops.");
    thock_status status = follow_run(tell, &(teller){.logs = !call->json}, error);
    *outcome = status == THOCK_DEVICE_BUSY ? "Your games follow the output already." : "Stopped.";
    return status == THOCK_DEVICE_BUSY ? THOCK_OK : status;
}

static cli_exit run_follow(cli_call *call)
{
    if (cli_has(call, "once") + cli_has(call, "at-login") + cli_has(call, "stop") > 1)
        return cli_fail_usage(call, "Give only one of --once, --at-login and --stop.");
    if (cli_has(call, "once"))
        return follow_once(call);
    thock_error error;
    thock_status status;
    const char *outcome = "Your games no longer follow the output.";
    if (cli_has(call, "at-login")) {
        bool on = strcmp(cli_text(call, "at-login", ""), "on") == 0;
        status = desktop_follow_at_login(on, &error);
        outcome = !on ? "Following no longer starts when you log in."
                  : follow_is_running()
                      ? "Following starts when you log in."
                      : "Following starts when you log in. `thock follow` starts it now.";
    } else {
        status =
            cli_has(call, "stop") ? follow_stop(&error) : keep_following(call, &outcome, &error);
    }
    if (status != THOCK_OK)
        return cli_fail(call, &error);
    if (!call->json)
        cli_print("%s\n", outcome);
    return cli_finish(call, following_json(NULL, NULL));
}

const cli_command follow_command = {
    .name = "follow",
    .audience = CLI_FOR_PLAYERS,
    .summary = "switch your games by themselves whenever the output changes",
    .description = "Keeps every game on the profile of the system's output, and says so in a "
                   "notification. A running game is switched when it ends. A switch or an undo by "
                   "hand stands until the output next changes. It needs PulseAudio, PipeWire or "
                   "Windows; elsewhere, use --once.",
    .examples = "thock follow --at-login on\n"
                "thock follow\n"
                "thock follow --once",
    .options = {OPTIONS},
    .opens_devices = true,
    .run = run_follow,
};

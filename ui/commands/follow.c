#include "measure/follow/follow.h"

#include "measure/follow/desktop.h"
#include "ui/cli/outcome.h"
#include "ui/notices/notices.h"
#include "ui/results/export.h"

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
    prose troubles; /* as last told, so that each is told once */
} teller;

static void tell(const char *output, const thock_switch *pass, const thock_error *failure,
                 void *user)
{
    teller *self = user;
    prose body = {""}, troubles = {""};
    bool has_written = false;
    for (size_t i = 0; !failure && i < pass->game_count; i++) {
        const thock_switched_game *game = &pass->games[i];
        const thock_export_plan *plan = &game->plan;
        has_written |= plan->written;
        if (game->state == THOCK_STATE_RUNNING)
            say(&troubles, "%s switches to %s when you close it.\n", plan->game->name, pass->to);
        else if (game->problem.status != THOCK_OK)
            say(&troubles, "%s\n", game->problem.message);
        else if (plan->written && plan->by_hand)
            say(&body, "In %s, set %s to %s.\n", plan->game->name, plan->changes[0].key,
                plan->changes[0].new_text);
        else if (plan->written)
            say(&body, "%s: %s → %s ms\n", plan->game->name,
                thock_short_number(round(plan->changes[0].old_ms)).text,
                thock_short_number(round(plan->changes[0].new_ms)).text);
    }
    for (size_t i = 0; has_written && i < pass->notices.count; i++)
        if (pass->notices.items[i].id == NOTICE_NEW_GAME)
            say(&body, "%s\n",
                notice_words(NOTICE_NEW_GAME, thock_notice_facts(&pass->notices, i),
                             NOTICE_FOR_WINDOW)
                    .text);
    if (failure)
        say(&troubles, "%s Open thock to see your games.\n", failure->message);
    if (has_written || strcmp(troubles.text, self->troubles.text) != 0)
        say(&body, "%s", troubles.text);
    self->troubles = troubles;
    if (pass->is_new_output)
        say(&body, "Your games stay as they are. Open thock to add this output.\n");
    if (!body.text[0])
        return;
    body.text[strlen(body.text) - 1] = '\0';
    const char *refusal = pass->is_new_output ? "No profile for" : "Not switched for";
    prose title =
        has_written ? prose_of("Games set for %s", pass->to) : prose_of("%s %s", refusal, output);
    if (self->logs)
        cli_tell("%s\n%s", title.text, body.text);
    desktop_notify(title.text, body.text);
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
    if (status == THOCK_OK)
        use_print(&pass, cli_has(call, "details"));
    cli_exit code = pass.problem_count ? CLI_EXIT_NO_ANSWER : CLI_EXIT_RESULT;
    code = status == THOCK_OK ? cli_finish_as(call, following_json(output, &pass), code)
                              : cli_fail(call, &error);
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
    const char *outcome = follow_is_running() ? "Your games no longer follow the output."
                                              : "Your games were not following the output.";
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

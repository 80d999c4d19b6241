#include "ui/results/profile.h"
#include "calib/games/switch.h"
#include "calib/profile/figures.h"
#include "calib/profile/store.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "measure/follow/follow.h"
#include "ui/cli/outcome.h"
#include "ui/results/calibration_words.h"

#include <string.h>

static const cli_option options[] = {
    {"audio-ms", CLI_NUMBER, "MS", "set: how late sound is, with the key's delay",
     -THOCK_PROFILE_MAX_MS, THOCK_PROFILE_MAX_MS},
    {"video-ms", CLI_NUMBER, "MS", "set: how late the picture is, with the key's delay",
     -THOCK_PROFILE_MAX_MS, THOCK_PROFILE_MAX_MS},
    {"reported-ms", CLI_NUMBER, "MS", "set: the output latency that the driver reports", 0,
     THOCK_PROFILE_MAX_MS},
    {"round-trip-ms", CLI_NUMBER, "MS", "set: output plus input, from a loopback", 0,
     THOCK_PROFILE_MAX_MS},
    {"output", CLI_TEXT, "DEVICE",
     .help = "set: the connected output that it is for, by its name or a unique part"},
    {0},
};

static bool has_figure(const cli_call *call)
{
    for (const cli_option *option = options; option->name; option++)
        if (cli_has(call, option->name))
            return true;
    return false;
}

static void print_row(const char *audio, const char *video, const char *date, const char *name,
                      const char *output)
{
    cli_print("%-17s %-17s %-10.10s  %s%s%s%s\n", audio, video, prose_printable(date).text,
              prose_printable(name).text, *output ? " (" : "", prose_printable(output).text,
              *output ? ")" : "");
}

/* Taps can be early, and a sound cannot. */
static prose offset_cell(thock_figure offset)
{
    return prose_of("%s%s", offset.method == THOCK_METHOD_TAPS ? "taps " : "",
                    describe_figure(offset).value);
}

typedef struct {
    thock_notices *notices;
    json_t *entries;
} profile_listing;

/* One that did not load has only its name. */
static void list_one(const thock_profile *profile, const thock_error *problem, void *user)
{
    profile_listing *listing = user;
    if (json_array_size(listing->entries) == 0)
        print_row("Sound offset", "Picture offset", "Saved", "Name", "output");
    if (!problem) {
        bool is_compared = !profile->audio.method && profile->round_trip.method;
        print_row(is_compared ? "round trip only" : offset_cell(profile->audio).text,
                  offset_cell(profile->video).text, profile->date, profile->name, profile->output);
        (void)json_array_append_new(listing->entries, profile_json(profile));
        return;
    }
    THOCK_NOTIFY_WITH(listing->notices, NOTICE_UNREADABLE_PROFILE, .text = {problem->message});
    print_row("unreadable", "", "", profile->name, "");
    (void)json_array_append_new(
        listing->entries,
        json_pack("{s:o, s:o}", "name", json_text(profile->name), "problem",
                  message_json(thock_status_code(problem->status), problem->message)));
}

static cli_exit run_list(cli_call *call, const char *name)
{
    if (name)
        return cli_fail_usage(call, "`thock profile list` takes no name. Try `show` for one.");
    profile_listing listing = {&call->notices, json_array()};
    thock_error error;
    if (thock_profile_list(list_one, &listing, &error) != THOCK_OK) {
        json_decref(listing.entries);
        return cli_fail(call, &error);
    }
    if (json_array_size(listing.entries) == 0)
        cli_print("No profile is saved yet. Run `thock` to calibrate.\n");
    return cli_finish(call, json_pack("{s:o}", "profiles", listing.entries));
}

static cli_exit run_show(cli_call *call, const char *name)
{
    thock_profile profile;
    thock_error error;
    if (thock_profile_load(name, &profile, &error) != THOCK_OK) {
        if (error.status == THOCK_NOT_FOUND)
            thock_append_to(
                error.message, sizeof error.message,
                " To make a new one, run `thock`, or enter its figures with `thock profile set`.");
        return cli_fail(call, &error);
    }
    thock_profile_warn_of_old_reported(&profile, &call->notices);
    print_profile(&profile, cli_has(call, "details"));
    return cli_finish(call, profile_json(&profile));
}

static void set_figure(const cli_call *call, const char *option, thock_figure *figure)
{
    if (cli_has(call, option))
        *figure = (thock_figure){THOCK_METHOD_MANUAL, cli_number(call, option, 0), 0};
}

typedef struct {
    const cli_call *call;
    char output[THOCK_PROFILE_TEXT_BYTES]; /* its whole name */
} profile_setting;

static thock_status set_figures(thock_profile *profile, void *user, thock_error *error)
{
    (void)error;
    const profile_setting *setting = user;
    const cli_call *call = setting->call;
    set_figure(call, "audio-ms", &profile->audio);
    set_figure(call, "video-ms", &profile->video);
    set_figure(call, "reported-ms", &profile->reported);
    set_figure(call, "round-trip-ms", &profile->round_trip);
    if (cli_has(call, "output"))
        thock_copy_text(profile->output, sizeof profile->output, setting->output);
    if (cli_has(call, "audio-ms"))
        profile->audio_queue_ms = 0;
    if (cli_has(call, "reported-ms"))
        profile->reported_queue_ms = 0;
    if (cli_has(call, "round-trip-ms")) {
        profile->round_trip_queue_ms = 0;
        profile->microphone[0] = '\0';
        profile->round_trip_starts = 0;
    }
    /* With no measured offset left, there is none that the bias was taken out of. */
    if (profile->audio.method <= THOCK_METHOD_MANUAL &&
        profile->video.method <= THOCK_METHOD_MANUAL)
        profile->bias = (thock_figure){0};
    return THOCK_OK;
}

static cli_exit run_set(cli_call *call, const char *name)
{
    if (!name || !has_figure(call))
        return cli_fail_usage(call, "Give a name and a figure, as in `thock profile set TV "
                                    "--audio-ms 130 --video-ms 40`.");
    profile_setting setting = {.call = call};
    const char *typed = cli_text(call, "output", "");
    thock_error error;
    if (*typed && !cli_has(call, "verbose"))
        cli_hide_chatter();
    if (*typed && !thock_output_is_generic(typed) &&
        follow_name_output(typed, setting.output, &error) != THOCK_OK)
        return cli_fail(call, &error);
    if (thock_output_is_generic(typed) || thock_output_is_generic(setting.output))
        return cli_fail_usage(
            call, "\"%s\" could be any output. Give its own name, as `thock status` shows it.",
            typed);
    if (thock_profile_update(name, set_figures, &setting, &error) != THOCK_OK)
        return cli_fail(call, &error);
    return run_show(call, name);
}

static cli_exit run_remove(cli_call *call, const char *name)
{
    if (!name)
        return cli_fail_usage(call, "Name the profile to remove. `thock profile list` shows them.");
    thock_profile profile;
    bool loads = thock_profile_load(name, &profile, NULL) == THOCK_OK;
    thock_path folder;
    thock_error error;
    if (thock_profile_folder(&folder, &error) != THOCK_OK ||
        thock_remove_profile(name, &error) != THOCK_OK)
        return cli_fail(call, &error);
    if (!loads)
        THOCK_NOTIFY_WITH(&call->notices, NOTICE_KEPT_ASIDE, .text = {folder.text});
    cli_print("Removed \"%s\".\n", name);
    return cli_finish(call, json_pack("{s:o}", "removed", json_text(name)));
}

static cli_exit run_rename(cli_call *call, const char *name)
{
    if (call->operand_count < 3)
        return cli_fail_usage(call, "Give both names: `thock profile rename OLD NEW`.");
    thock_error error;
    if (thock_rename_profile(name, call->operands[2], &error) != THOCK_OK)
        return cli_fail(call, &error);
    return run_show(call, call->operands[2]);
}

static cli_exit run(cli_call *call)
{
    static const struct {
        const char *name;
        cli_exit (*run)(cli_call *call, const char *name);
    } actions[] = {{"list", run_list},
                   {"show", run_show},
                   {"set", run_set},
                   {"rename", run_rename},
                   {"remove", run_remove}};

    thock_nearest_name nearest = {.typed = call->operand_count ? call->operands[0] : "list"};
    for (size_t i = 0; i < THOCK_COUNT(actions); i++) {
        thock_offer_name(&nearest, actions[i].name);
        if (strcmp(nearest.typed, actions[i].name) != 0)
            continue;
        if (actions[i].run != run_set && has_figure(call))
            return cli_fail_usage(call, "Only `thock profile set NAME` takes figures.");
        if (actions[i].run != run_rename && call->operand_count > 2)
            return cli_fail_usage(call, "Give one name, in quotes if it has a space.");
        return actions[i].run(call, call->operand_count > 1 ? call->operands[1] : NULL);
    }
    if (nearest.best)
        return cli_fail_usage(call, "There is no `profile %s`. Did you mean `profile %s`?",
                              nearest.typed, nearest.best);
    return cli_fail_usage(call, "There is no `profile %s`. Use list, show, set, rename or remove.",
                          nearest.typed);
}

const cli_command profile_command = {
    .name = "profile",
    .audience = CLI_FOR_PLAYERS,
    .summary = "list, show, set, rename or remove profiles",
    .operands = "list | show NAME | set NAME | rename OLD NEW | remove NAME",
    .description = "A profile holds the delays of one output, such as \"TV\" or \"earbuds\". "
                   "Positive means late. "
                   "`set` changes only what is given. `rename` keeps all that you tuned on it.",
    .examples = "thock profile list\n"
                "thock profile set TV --audio-ms 130 --video-ms 40\n"
                "thock profile set TV --output \"LG TV\"\n"
                "thock profile rename TV telly",
    .max_operands = 3,
    .options = {options},
    .run = run,
};

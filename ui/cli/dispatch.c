#include "ui/cli/command.h"

#include "calib/os/thread.h"
#include "calib/support/text.h"
#include "measure/device/devices.h"
#include "measure/source/sound_file.h"
#include "ui/cli/outcome.h"

#include <SDL_ttf.h>
#include <errno.h>
#include <jansson.h>
#include <samplerate.h>
#include <stdlib.h>
#include <string.h>

enum { COMMAND_COLUMNS = 12, OPTION_COLUMNS = 26 };

/* CMake writes command_list.inc from the names of the files in ui/commands/. */
#define COMMAND(name) extern const cli_command name##_command;
#include "command_list.inc"
#undef COMMAND

const cli_command *const *cli_commands(void)
{
    static const cli_command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "command_list.inc"
        NULL};
    return commands;
}

const cli_command *cli_find_command(const char *name)
{
    for (const cli_command *const *command = cli_commands(); *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static void list_commands(const char *heading, cli_audience audience)
{
    cli_print("\n%s\n", heading);
    for (const cli_command *const *command = cli_commands(); *command; command++) {
        if ((*command)->audience == audience)
            cli_labelled(prose_of("  %s", (*command)->name).text, COMMAND_COLUMNS, "%s",
                         (*command)->summary);
    }
}

static void print_overview(void)
{
    cli_print("thock tells why a game's sound is late.\n\n"
              "Usage: thock [COMMAND] [FLAGS]\n"
              "With no command it opens the calibration screen.\n");
    list_commands("For players", CLI_FOR_PLAYERS);
    list_commands("For developers", CLI_FOR_DEVELOPERS);
    cli_print("\nthock COMMAND --help explains a command; thock --version names the libraries.\n"
              "With no sound card, try: thock clocks --device virtual\n\n");
    cli_paragraph(0, "Exit codes: 0 a result; 1 a device or file failed; 2 wrong usage; 3 no "
                     "answer that thock can stand behind; 4 a result beyond a --max-… limit.");
}

static void print_help(const cli_command *command)
{
    cli_print("Usage: thock %s %s%s[FLAGS]\n\n", command->name,
              command->operands ? command->operands : "", command->operands ? " " : "");
    cli_paragraph(0, "%s", command->description);
    cli_print("\nFlags\n");
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        prose label = prose_of("  --%s", option->name);
        if (option->value)
            say(&label, " %s", option->value);
        cli_labelled(label.text, OPTION_COLUMNS, "%s", option->help);
    }
    cli_print("\nExamples\n");
    for (const char *line = command->examples; *line;) {
        size_t length = strcspn(line, "\n");
        cli_print("  %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

static void print_version(void)
{
    SDL_version sdl;
    SDL_GetVersion(&sdl);
    const SDL_version *ttf = TTF_Linked_Version();
    const char *samplerate = src_get_version();
    cli_print("thock %s\n", THOCK_PROGRAM_VERSION);
    cli_print("  %s\n", audio_library_version());
    cli_print("  SDL %d.%d.%d\n", sdl.major, sdl.minor, sdl.patch);
    cli_print("  SDL_ttf %d.%d.%d\n", ttf->major, ttf->minor, ttf->patch);
    cli_print("  %s\n", sound_library_version());
    cli_print("  %.*s\n", (int)strcspn(samplerate, " "), samplerate);
    cli_print("  Jansson %s\n", jansson_version_str());
    cli_print("  KissFFT %s\n", THOCK_KISSFFT_VERSION);
}

static const char DEFAULT_COMMAND[] = "screen";

static cli_call *running; /* NULL once the command has returned */

/* Looked for before parsing, so that even a usage error is given as JSON. */
static bool was_typed(const cli_call *call, const char *flag)
{
    for (int i = 0; i < call->argument_count && strcmp(call->arguments[i], "--") != 0; i++)
        if (strcmp(call->arguments[i], flag) == 0)
            return true;
    return false;
}

static cli_exit fail_unknown_command(cli_call *call, const char *name)
{
    thock_nearest_name nearest = {.typed = name};
    for (const cli_command *const *command = cli_commands(); *command; command++)
        thock_offer_name(&nearest, (*command)->name);
    if (nearest.best)
        return cli_fail_usage(call, "There is no command \"%s\". Did you mean thock %s?", name,
                              nearest.best);
    return cli_fail_usage(call, "There is no command \"%s\". thock --help lists them.", name);
}

/* Xlib, for one, calls exit() when its server goes, and we hide the libraries' stderr. */
static void explain_early_exit(void)
{
    static const thock_error error = {THOCK_NO_DISPLAY,
                                      "A library ended the program, as happens when the display's "
                                      "server goes. Run again with --verbose for its reason."};
    if (running)
        (void)cli_fail(running, &error);
}

static cli_exit dispatch(cli_call *call)
{
    int count = call->argument_count;
    char **arguments = call->arguments;
    bool wants_help = was_typed(call, "--help") || was_typed(call, "-h");
    if (count > 0 && strcmp(arguments[0], "help") == 0) {
        wants_help = true;
        count--;
        arguments++;
    }
    if (was_typed(call, "--version")) {
        print_version();
        return CLI_EXIT_RESULT;
    }

    int named = count > 0 && arguments[0][0] != '-';
    if (wants_help && !named) {
        print_overview();
        return CLI_EXIT_RESULT;
    }
    const char *name = named ? arguments[0] : DEFAULT_COMMAND;
    call->command = cli_find_command(name);
    if (!call->command)
        return fail_unknown_command(call, name);
    if (wants_help) {
        print_help(call->command);
        return CLI_EXIT_RESULT;
    }

    thock_error error;
    if (cli_parse(call, count - named, arguments + named, &error) != THOCK_OK)
        return cli_fail(call, &error);
    if (call->command->opens_devices && !cli_has(call, "verbose")) {
        cli_hide_chatter();
        (void)atexit(explain_early_exit);
    }
    if (!call->command->opens_devices)
        cli_end_when_interrupted(call);
    if (call->json)
        cli_hide_text();
    running = call;
    cli_exit code = call->command->run(call);
    running = NULL;
    return code;
}

int cli_main(int argc, char **argv)
{
    cli_call call = {
        .argument_count = argc - 1, .arguments = argv + 1, .load_before = thock_os_load()};
    call.json = was_typed(&call, "--json");
    cli_exit code = dispatch(&call);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_tell("thock: Cannot write the output: %s. Check where it leads.", strerror(errno));
        return CLI_EXIT_FAILED;
    }
    return (int)code;
}

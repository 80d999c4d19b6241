#include "ui/cli/help.h"

#include "calib/support/text.h"
#include "measure/device/devices.h"
#include "measure/source/sound_file.h"
#include "ui/cli/options.h"
#include "ui/cli/terminal.h"

#include <SDL_ttf.h>
#include <jansson.h>
#include <samplerate.h>
#include <string.h>

enum { COMMAND_COLUMNS = 12, OPTION_COLUMNS = 26 };

static void list_commands(const char *heading, cli_audience audience)
{
    cli_print("\n%s\n", heading);
    for (const cli_command *const *command = cli_commands(); *command; command++) {
        char label[64];
        thock_print_to(label, sizeof label, "  %s", (*command)->name);
        if ((*command)->audience == audience)
            cli_labelled(label, COMMAND_COLUMNS, "%s", (*command)->summary);
    }
}

void cli_print_overview(void)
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

void cli_print_help(const cli_command *command)
{
    cli_print("Usage: thock %s %s%s[FLAGS]\n\n", command->name,
              command->operands ? command->operands : "", command->operands ? " " : "");
    cli_paragraph(0, "%s", command->description);
    cli_print("\nFlags\n");
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        char label[128];
        thock_print_to(label, sizeof label, "  --%s", option->name);
        if (option->value)
            thock_append_to(label, sizeof label, " %s", option->value);
        cli_labelled(label, OPTION_COLUMNS, "%s", option->help);
    }
    cli_print("\nExamples\n");
    for (const char *line = command->examples; *line;) {
        size_t length = strcspn(line, "\n");
        cli_print("  %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

void cli_print_version(void)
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

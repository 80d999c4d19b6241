/* The program to double-click: the guided calibration, with no console. It needs no DLL, so it
 * also starts from inside a zip that was never unpacked. */
#include "calib/os/wide_windows.h"
#include "measure/os/console.h"
#include "ui/cli/command.h"
#include "ui/screen/screen.h"

#include <stdlib.h>
#include <string.h>

extern const cli_command follow_command;

/* Windows' own box, since SDL may be what failed. */
static void show_failure(const char *message)
{
    thock_wide wide;
    bool readable = thock_os_widen(message, &wide) == 0;
    MessageBoxW(NULL, readable ? wide.text : L"Run thock.exe in a terminal to see why.",
                L"thock has to close", MB_OK | MB_ICONERROR | MB_SETFOREGROUND);
}

/* It is started from here so that it opens no console. The other commands need the DLLs. */
static int follow(int count, char **arguments)
{
    cli_call call = {.command = &follow_command, .argument_count = count, .arguments = arguments};
    return cli_parse(&call, count - 1, arguments + 1, NULL) == THOCK_OK
               ? (int)follow_command.run(&call)
               : CLI_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    thock_os_prepare_console(&argc, &argv);
    if (argc > 1 && strcmp(argv[1], "follow") == 0)
        return follow(argc - 1, argv + 1);
    screen_outcome outcome;
    thock_error error;
    if (screen_run(&(screen_options){.mode = SCREEN_GUIDED}, &outcome, &error) == THOCK_OK)
        return EXIT_SUCCESS;
    show_failure(error.message);
    return EXIT_FAILURE;
}

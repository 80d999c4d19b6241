/* The program to double-click: the guided calibration, with no console. It needs no DLL, so it
 * also starts from inside a zip that was never unpacked. */
#include "calib/os/wide_windows.h"
#include "measure/os/console.h"
#include "ui/cli/dispatch.h"
#include "ui/screen/run/screen.h"

#include <stdlib.h>

/* Windows' own box, since SDL may be what failed. */
static void show_failure(const char *message)
{
    thock_wide wide;
    bool readable = thock_os_widen(message, &wide) == 0;
    MessageBoxW(NULL, readable ? wide.text : L"Run thock.exe in a terminal to see why.",
                L"thock has to close", MB_OK | MB_ICONERROR | MB_SETFOREGROUND);
}

int main(int argc, char **argv)
{
    thock_os_prepare_console(&argc, &argv);
    if (argc > 1) /* as `follow` is run, which must open no console */
        return cli_main(argc, argv);
    screen_outcome outcome;
    thock_error error;
    if (screen_run(&(screen_options){.mode = SCREEN_GUIDED}, &outcome, &error) == THOCK_OK)
        return EXIT_SUCCESS;
    show_failure(error.message);
    return EXIT_FAILURE;
}

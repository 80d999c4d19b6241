#include "measure/os/console.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <windows.h>

static atomic_bool interrupted;
static UINT shell_code_page;

/* FALSE leaves the event to Windows, which ends the process. */
static BOOL WINAPI on_control(DWORD event)
{
    bool is_interrupt = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    return is_interrupt && !atomic_exchange(&interrupted, true);
}

/* The code page belongs to the console, and would outlive the program. */
static void restore_code_page(void)
{
    (void)fflush(NULL);
    SetConsoleOutputCP(shell_code_page);
}

static void allow_escape_sequences(DWORD stream)
{
    DWORD mode;
    if (GetConsoleMode(GetStdHandle(stream), &mode))
        SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* PortAudio polls WASAPI every 2 to 5 ms, and Windows stretches each wait to 15.6 ms unless the
 * process asks otherwise. Windows 11 ignores the wish of one that is silent and out of sight, as
 * thock is behind a game, unless it also declines to save power. */
static void ask_for_fine_timers(void)
{
    timeBeginPeriod(1);
    PROCESS_POWER_THROTTLING_STATE declined = {
        .Version = PROCESS_POWER_THROTTLING_CURRENT_VERSION,
        .ControlMask = PROCESS_POWER_THROTTLING_EXECUTION_SPEED |
                       PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION};
    SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, &declined, sizeof declined);
}

void thock_os_prepare_console(int *argument_count, char ***arguments)
{
    /* Before Windows 10 1903, main's own arguments have lost most of Unicode. */
    int count = 0;
    char **narrow = thock_os_split_command_line(GetCommandLineW(), &count);
    if (narrow) {
        *argument_count = count;
        *arguments = narrow;
    }

    shell_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        (void)atexit(restore_code_page);
    allow_escape_sequences(STD_OUTPUT_HANDLE);
    allow_escape_sequences(STD_ERROR_HANDLE);
    SetConsoleCtrlHandler(on_control, TRUE);
    ask_for_fine_timers();
}

bool thock_os_interrupted(void)
{
    return interrupted;
}

/* _isatty would say yes to NUL as well. */
bool thock_os_is_terminal(FILE *stream)
{
    DWORD mode;
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

/* Windows shows a failed assertion in a box of its own. */
void thock_os_say_on_abort(const char *words)
{
    (void)words;
}

FILE *thock_os_divert_stderr(void)
{
    int kept = _dup(_fileno(stderr));
    FILE *stream = kept < 0 ? NULL : _fdopen(kept, "w");
    if (!stream)
        return stderr;
    (void)setvbuf(stream, NULL, _IONBF, 0);
    int nowhere = _open("NUL", _O_WRONLY);
    if (nowhere >= 0) {
        (void)_dup2(nowhere, _fileno(stderr));
        (void)_close(nowhere);
    }
    return stream;
}

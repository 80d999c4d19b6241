#include "calib/os/wide_windows.h"
#include "measure/os/console.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>

#include <shellapi.h>

enum { MOST_BYTES_PER_UTF16_UNIT = 3 };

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

/* The list and its text are one block, which lives as long as the process. */
static char **narrow_arguments(wchar_t *const *wide, size_t count)
{
    size_t text_bytes = 0;
    for (size_t i = 0; i < count; i++)
        text_bytes += wcslen(wide[i]) * MOST_BYTES_PER_UTF16_UNIT + 1;
    char **arguments = calloc((count + 1) * sizeof *arguments + text_bytes, 1);
    if (!arguments)
        return NULL;
    char *text = (char *)(arguments + count + 1);
    for (size_t i = 0; i < count; i++) {
        size_t capacity = wcslen(wide[i]) * MOST_BYTES_PER_UTF16_UNIT + 1;
        (void)thock_os_narrow(wide[i], text, capacity);
        arguments[i] = text;
        text += capacity;
    }
    return arguments;
}

void thock_os_prepare_console(int *argument_count, char ***arguments)
{
    /* main's own arguments are in the ANSI code page, which has lost most of Unicode. */
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char **narrow = wide ? narrow_arguments(wide, (size_t)count) : NULL;
    if (narrow) {
        *argument_count = count;
        *arguments = narrow;
    }
    LocalFree(wide);

    shell_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        (void)atexit(restore_code_page);
    allow_escape_sequences(STD_OUTPUT_HANDLE);
    allow_escape_sequences(STD_ERROR_HANDLE);
    SetConsoleCtrlHandler(on_control, TRUE);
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

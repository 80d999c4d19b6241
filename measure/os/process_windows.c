#include "measure/os/process.h"

#include "calib/os/wide_windows.h"
#include "calib/support/array.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

enum { PIPE_BYTES = 1 << 16, MAX_LINE_CHARACTERS = 32767 };

typedef struct {
    wchar_t text[MAX_LINE_CHARACTERS];
    size_t length;
} long_text;

/* Windows' own search would also take a program from the current folder, where downloads lie. */
static int find_program(const char *name, thock_wide *found)
{
    thock_wide wide_name, own_folder;
    long_text path;
    DWORD capacity = THOCK_COUNT(found->text);
    int failure = thock_os_widen(name, &wide_name);
    if (failure)
        return failure;
    DWORD length = GetModuleFileNameW(NULL, own_folder.text, capacity);
    wchar_t *slash = length > 0 && length < capacity ? wcsrchr(own_folder.text, L'\\') : NULL;
    if (slash) {
        *slash = L'\0';
        length = SearchPathW(own_folder.text, wide_name.text, L".exe", capacity, found->text, NULL);
        if (length > 0 && length < capacity)
            return 0;
    }
    length = GetEnvironmentVariableW(L"PATH", path.text, MAX_LINE_CHARACTERS);
    if (length == 0 || length >= MAX_LINE_CHARACTERS)
        return ENOENT;
    length = SearchPathW(path.text, wide_name.text, L".exe", capacity, found->text, NULL);
    return length > 0 && length < capacity ? 0 : ENOENT;
}

static void put(long_text *line, wchar_t character, size_t count)
{
    while (count-- > 0 && line->length < MAX_LINE_CHARACTERS)
        line->text[line->length++] = character;
}

/* By the rules of CommandLineToArgvW: backslashes are doubled only ahead of a quote. */
static void put_quoted(long_text *line, const wchar_t *argument)
{
    size_t backslashes = 0;
    put(line, L'"', 1);
    for (; *argument; argument++) {
        if (*argument == L'"')
            put(line, L'\\', backslashes + 1);
        put(line, *argument, 1);
        backslashes = *argument == L'\\' ? backslashes + 1 : 0;
    }
    put(line, L'\\', backslashes);
    put(line, L'"', 1);
}

static int write_line(const char *const *arguments, long_text *line)
{
    line->length = 0;
    for (; *arguments; arguments++) {
        thock_wide argument;
        int failure = thock_os_widen(*arguments, &argument);
        if (failure)
            return failure;
        put_quoted(line, argument.text);
        put(line, arguments[1] ? L' ' : L'\0', 1);
    }
    return line->length < MAX_LINE_CHARACTERS ? 0 : E2BIG;
}

/* The program is killed when the last handle of `job` closes, as it does when thock ends. */
static int start(const char *const *arguments, HANDLE input, HANDLE output, HANDLE errors,
                 HANDLE job, HANDLE *process)
{
    thock_wide program;
    long_text line;
    int failure = find_program(arguments[0], &program);
    if (!failure)
        failure = write_line(arguments, &line);
    if (failure)
        return failure;

    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    if (input)
        SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SetHandleInformation(errors, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = input,
                            .hStdOutput = output,
                            .hStdError = errors};
    PROCESS_INFORMATION started;
    if (!CreateProcessW(program.text, line.text, NULL, NULL, TRUE,
                        CREATE_NO_WINDOW | CREATE_SUSPENDED, NULL, NULL, &startup, &started))
        return thock_os_last_error();
    AssignProcessToJobObject(job, started.hProcess);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    *process = started.hProcess;
    return 0;
}

/* Closes the handle if it fails. */
static FILE *stream_of(HANDLE handle, int flags, const char *mode)
{
    int descriptor = _open_osfhandle((intptr_t)handle, flags | _O_BINARY);
    FILE *file = descriptor >= 0 ? _fdopen(descriptor, mode) : NULL;
    if (descriptor < 0)
        CloseHandle(handle);
    else if (!file)
        _close(descriptor);
    return file;
}

static HANDLE handle_of(FILE *file)
{
    return file ? (HANDLE)_get_osfhandle(_fileno(file)) : NULL;
}

int thock_os_start_program(const char *const *arguments, FILE *input, FILE *errors,
                           thock_program *program)
{
    HANDLE read_end, write_end, process = NULL;
    if (!CreatePipe(&read_end, &write_end, NULL, PIPE_BYTES))
        return thock_os_last_error();
    FILE *output = stream_of(read_end, _O_RDONLY, "rb");
    if (!output) {
        CloseHandle(write_end);
        return EMFILE;
    }
    HANDLE job = CreateJobObjectW(NULL, NULL);
    /* A handle that can only append, since reading the file moves the place that the two share. */
    HANDLE self = GetCurrentProcess(), log = NULL;
    int failure = job && DuplicateHandle(self, handle_of(errors), self, &log,
                                         FILE_APPEND_DATA | SYNCHRONIZE, FALSE, 0)
                      ? start(arguments, handle_of(input), write_end, log, job, &process)
                      : thock_os_last_error();
    CloseHandle(write_end);
    if (log)
        CloseHandle(log);
    if (failure)
        (void)fclose(output);
    if (failure && job)
        CloseHandle(job);
    *program = (thock_program){(intptr_t)process, (intptr_t)job, output};
    return failure;
}

int thock_os_end_program(thock_program *program, bool at_once, int *exit_code)
{
    HANDLE process = (HANDLE)program->process;
    DWORD code = 1;
    if (at_once)
        TerminateProcess(process, code);
    (void)fclose(program->output);
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &code);
    CloseHandle(process);
    CloseHandle((HANDLE)program->job);
    *exit_code = (int)code;
    return 0;
}

FILE *thock_os_nameless_file(void)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    HANDLE handle = INVALID_HANDLE_VALUE;
    if (GetTempPathW(THOCK_COUNT(folder), folder) && GetTempFileNameW(folder, L"thk", 0, path))
        handle = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_DELETE, NULL,
                             OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        errno = thock_os_last_error();
        return NULL;
    }
    return stream_of(handle, _O_RDWR, "w+b");
}

#include "calib/os/real_path.h"
#include "calib/os/wide_windows.h"
#include "calib/support/array.h"

/* Windows answers in its form for long paths; the usual one is what a person knows. */
static const wchar_t *usual_form(wchar_t *path)
{
    static const wchar_t network[] = L"\\\\?\\UNC\\", local[] = L"\\\\?\\";
    if (wcsncmp(path, network, wcslen(network)) == 0) {
        wchar_t *server = path + wcslen(network) - 2;
        *server = L'\\';
        return server;
    }
    return wcsncmp(path, local, wcslen(local)) == 0 ? path + wcslen(local) : path;
}

bool thock_os_real_path(const char *path, char real[THOCK_MAX_PATH_BYTES])
{
    HANDLE file = thock_os_open_to_inspect(path);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    thock_wide wide;
    DWORD length = GetFinalPathNameByHandleW(file, wide.text, THOCK_COUNT(wide.text), 0);
    CloseHandle(file);
    return length > 0 && length < THOCK_COUNT(wide.text) &&
           thock_os_narrow(usual_form(wide.text), real, THOCK_MAX_PATH_BYTES) == 0;
}

void thock_os_use_own_slashes(char *path)
{
    for (; *path; path++)
        if (*path == '/')
            *path = '\\';
}

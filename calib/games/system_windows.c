#include "calib/games/system.h"

#include "calib/os/wide_windows.h"

#include <tlhelp32.h>

/* Empty for a process that this user may not ask about, which is somebody else's. */
static thock_path program_of(DWORD id)
{
    thock_path path = {""};
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id);
    if (!process)
        return path;
    thock_wide wide;
    DWORD length = THOCK_MAX_PATH_BYTES;
    if (!QueryFullProcessImageNameW(process, 0, wide.text, &length) ||
        thock_os_narrow(wide.text, path.text, sizeof path.text) != 0)
        path.text[0] = '\0';
    CloseHandle(process);
    return path;
}

void thock_visit_running_programs(void (*visit)(const char *program, void *user), void *user)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    if (snapshot == INVALID_HANDLE_VALUE)
        return;
    PROCESSENTRY32W entry = {.dwSize = sizeof entry};
    for (BOOL more = Process32FirstW(snapshot, &entry); more;
         more = Process32NextW(snapshot, &entry)) {
        thock_path program = program_of(entry.th32ProcessID);
        if (program.text[0])
            visit(program.text, user);
    }
    CloseHandle(snapshot);
}

thock_path thock_registered_steam_folder(void)
{
    thock_path folder;
    thock_wide wide;
    DWORD size = sizeof wide.text;
    if (RegGetValueW(HKEY_CURRENT_USER, L"Software\\Valve\\Steam", L"SteamPath", RRF_RT_REG_SZ,
                     NULL, wide.text, &size) != ERROR_SUCCESS ||
        thock_os_narrow(wide.text, folder.text, sizeof folder.text) != 0)
        folder.text[0] = '\0';
    return folder;
}

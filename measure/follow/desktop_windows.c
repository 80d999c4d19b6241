#include "measure/follow/desktop.h"

#include "calib/file/file.h"
#include "calib/os/clock.h"
#include "calib/os/wide_windows.h"
#include "calib/support/array.h"
#include "calib/support/units.h"

#include <shellapi.h>
#include <stdlib.h>

static const wchar_t RUN_KEY[] = L"Software\\Microsoft\\Windows\\CurrentVersion\\Run";
static const wchar_t RUN_VALUE[] = L"thock";
static const int64_t SHOWN_NS = 20 * NS_PER_S;

/* A notification hangs on an icon in the tray, and goes with it. */
static NOTIFYICONDATAW icon = {.cbSize = sizeof icon};
static int64_t shown_ns;

bool desktop_can_follow(void)
{
    return true;
}

static void remove_icon(void)
{
    if (shown_ns)
        (void)Shell_NotifyIconW(NIM_DELETE, &icon);
    shown_ns = 0;
}

static void put_text(wchar_t *to, size_t capacity, const char *text)
{
    thock_wide wide;
    if (thock_os_widen(text, &wide) == 0)
        (void)lstrcpynW(to, wide.text, (int)capacity);
}

void desktop_notify(const char *title, const char *body)
{
    if (!icon.hWnd) {
        icon.hWnd = CreateWindowW(L"STATIC", L"thock", 0, 0, 0, 0, 0, NULL, NULL, NULL, NULL);
        icon.hIcon = LoadIconW(GetModuleHandleW(NULL), MAKEINTRESOURCEW(1));
        icon.uFlags = NIF_ICON | NIF_TIP | NIF_INFO;
        icon.dwInfoFlags = NIIF_NOSOUND;
        put_text(icon.szTip, THOCK_COUNT(icon.szTip), "thock");
        (void)atexit(remove_icon);
    }
    put_text(icon.szInfoTitle, THOCK_COUNT(icon.szInfoTitle), title);
    put_text(icon.szInfo, THOCK_COUNT(icon.szInfo), body);
    (void)Shell_NotifyIconW(shown_ns ? NIM_MODIFY : NIM_ADD, &icon);
    shown_ns = thock_now_ns();
}

void desktop_tend(void)
{
    for (MSG message; PeekMessageW(&message, NULL, 0, 0, PM_REMOVE);)
        (void)DispatchMessageW(&message);
    if (thock_now_ns() - shown_ns > SHOWN_NS)
        remove_icon();
}

/* The program that has no console lies beside this one. */
static thock_wide follower_command(void)
{
    thock_wide program = {L""}, command;
    (void)GetModuleFileNameW(NULL, program.text, THOCK_MAX_PATH_BYTES / 2);
    wchar_t *name = wcsrchr(program.text, L'\\');
    if (name)
        name[1] = L'\0';
    (void)swprintf(command.text, THOCK_COUNT(command.text), L"\"%lsStart thock.exe\" follow",
                   program.text);
    return command;
}

bool desktop_follows_at_login(void)
{
    return RegGetValueW(HKEY_CURRENT_USER, RUN_KEY, RUN_VALUE, RRF_RT_REG_SZ, NULL, NULL, NULL) ==
           ERROR_SUCCESS;
}

thock_status desktop_follow_at_login(bool on, thock_error *error)
{
    thock_wide command = follower_command();
    DWORD bytes = (DWORD)((wcslen(command.text) + 1) * sizeof(wchar_t));
    LSTATUS status =
        on ? RegSetKeyValueW(HKEY_CURRENT_USER, RUN_KEY, RUN_VALUE, REG_SZ, command.text, bytes)
           : RegDeleteKeyValueW(HKEY_CURRENT_USER, RUN_KEY, RUN_VALUE);
    if (status == ERROR_SUCCESS || (!on && status == ERROR_FILE_NOT_FOUND))
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_IO_ERROR,
                      "Windows refused to change what starts at login (error %ld). Ask whoever "
                      "manages this computer.",
                      status);
}

thock_status desktop_start_follower(thock_error *error)
{
    thock_wide command = follower_command();
    STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_FORCEOFFFEEDBACK};
    PROCESS_INFORMATION process;
    if (!CreateProcessW(NULL, command.text, NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL,
                        &startup, &process))
        return thock_file_error(error, "start", "Start thock.exe", thock_os_last_error());
    CloseHandle(process.hThread);
    CloseHandle(process.hProcess);
    return THOCK_OK;
}

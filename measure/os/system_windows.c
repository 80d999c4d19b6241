#include "measure/os/system.h"

#include "calib/os/wide_windows.h"
#include "calib/support/text.h"

/* Windows 11 calls itself 10.0 too; its builds start at 22000. */
void thock_os_describe_system(char *text, size_t capacity)
{
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    (void)GetVersionExW(&version);
    bool is_wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
    thock_print_to(text, capacity, "Windows %lu.%lu.%lu%s", version.dwMajorVersion,
                   version.dwMinorVersion, version.dwBuildNumber, is_wine ? " (Wine)" : "");
}

#include "measure/os/system.h"

#include "calib/os/wide_windows.h"
#include "calib/support/text.h"

#include <limits.h>

/* Windows 11 calls itself 10.0 too; its builds start at 22000. */
void thock_os_describe_system(char *text, size_t capacity)
{
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    (void)GetVersionExW(&version);
    bool is_wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
    thock_print_to(text, capacity, "Windows %lu.%lu.%lu%s", version.dwMajorVersion,
                   version.dwMinorVersion, version.dwBuildNumber, is_wine ? " (Wine)" : "");
}

bool thock_os_request_realtime(void)
{
    return SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
}

bool thock_os_pin_to_cpu(int cpu)
{
    if (cpu < 0 || (size_t)cpu >= sizeof(DWORD_PTR) * CHAR_BIT)
        return false;
    return SetThreadAffinityMask(GetCurrentThread(), (DWORD_PTR)1 << cpu) != 0;
}

thock_semaphore *thock_os_create_semaphore(void)
{
    return CreateEventW(NULL, FALSE, FALSE, NULL);
}

void thock_os_post(thock_semaphore *semaphore)
{
    (void)SetEvent(semaphore);
}

void thock_os_wait(thock_semaphore *semaphore)
{
    (void)WaitForSingleObject(semaphore, INFINITE);
}

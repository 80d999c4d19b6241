#include "calib/os/wide_windows.h"
#include "measure/os/scheduling.h"

#include <limits.h>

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

#include "measure/os/scheduling.h"

/* macOS lets no program choose its processor. */
bool thock_os_pin_to_cpu(int cpu)
{
    (void)cpu;
    return false;
}

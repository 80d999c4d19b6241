#include "measure/os/doorbell.h"

#include <windows.h>

doorbell *doorbell_create(void)
{
    return CreateEventW(NULL, FALSE, FALSE, NULL);
}

void doorbell_destroy(doorbell *bell)
{
    if (bell)
        (void)CloseHandle(bell);
}

void doorbell_ring(doorbell *bell)
{
    (void)SetEvent(bell);
}

void doorbell_wait(doorbell *bell)
{
    (void)WaitForSingleObject(bell, INFINITE);
}

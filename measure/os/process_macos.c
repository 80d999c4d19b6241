#include "measure/os/process_posix.h"

/* Not supported: here the child ends at its next write to the pipe that nobody reads. */
void thock_os_end_with_parent(pid_t parent)
{
    (void)parent;
}

int thock_os_open_unnamed(const char *folder)
{
    (void)folder;
    return -1;
}

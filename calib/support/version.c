#include <thock/version.h>

int thock_version(void)
{
    return THOCK_VERSION;
}

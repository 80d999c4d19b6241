/* Which libthock a game was compiled with, and which it runs with. */
#ifndef THOCK_VERSION_H
#define THOCK_VERSION_H

#include <thock/api.h>

#define THOCK_VERSION_MAJOR 0
#define THOCK_VERSION_MINOR 3
#define THOCK_VERSION_PATCH 0

/* A version as one number, which grows with each release: 0.2.0 is 2000. */
#define THOCK_VERSION_OF(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))
#define THOCK_VERSION \
    THOCK_VERSION_OF(THOCK_VERSION_MAJOR, THOCK_VERSION_MINOR, THOCK_VERSION_PATCH)

/* The THOCK_VERSION of the library that is loaded. Any thread. */
THOCK_API int thock_version(void);

#endif

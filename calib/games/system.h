/* What only the operating system knows about the games. */
#ifndef CALIB_GAMES_SYSTEM_H
#define CALIB_GAMES_SYSTEM_H

#include "calib/file/file.h"

#ifdef _WIN32
enum { THOCK_ON_WINDOWS = 1 };

/* Where the registry says that Steam is installed, or "". */
thock_path thock_registered_steam_folder(void);
#else
enum { THOCK_ON_WINDOWS = 0 };

static inline thock_path thock_registered_steam_folder(void)
{
    return (thock_path){""};
}
#endif

/* Calls `visit` with the path, or else the name, of each program that this user is running. */
void thock_visit_running_programs(void (*visit)(const char *program, void *user), void *user);

#endif

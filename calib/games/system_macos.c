#include "calib/games/system.h"

void thock_visit_running_programs(void (*visit)(const char *program, void *user), void *user)
{
    (void)visit;
    (void)user;
}

thock_path thock_registered_steam_folder(void)
{
    return (thock_path){""};
}

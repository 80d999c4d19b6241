#include "calib/os/files.h"
#include "calib/support/text.h"

bool thock_os_settings_folder(char *path, size_t capacity)
{
    static const char below_home[] = "/Library/Application Support";
    if (capacity < sizeof below_home ||
        !thock_os_environment("HOME", path, capacity - sizeof below_home))
        return false;
    thock_append_to(path, capacity, "%s", below_home);
    return true;
}

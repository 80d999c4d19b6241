#include "calib/os/files.h"

bool thock_os_settings_folder(char *path, size_t capacity)
{
    return thock_os_environment("APPDATA", path, capacity);
}

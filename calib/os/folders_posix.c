#include "calib/os/folders.h"

#include "calib/os/files.h"
#include "calib/support/text.h"

#include <string.h>

static bool below_home(const char *folder, char *path, size_t capacity)
{
    if (capacity <= strlen(folder) ||
        !thock_os_environment("HOME", path, capacity - strlen(folder)))
        return false;
    thock_append_to(path, capacity, "%s", folder);
    return true;
}

bool thock_os_settings_folder(char *path, size_t capacity)
{
#ifdef __APPLE__
    return below_home("/Library/Application Support", path, capacity);
#else
    return thock_os_environment("XDG_CONFIG_HOME", path, capacity) ||
           below_home("/.config", path, capacity);
#endif
}

bool thock_os_documents_folder(char *path, size_t capacity)
{
    return below_home("/Documents", path, capacity);
}

#include "calib/os/folders.h"

#include "calib/os/files.h"
#include "calib/os/wide_windows.h"

#include <shlobj.h>

bool thock_os_settings_folder(char *path, size_t capacity)
{
    return thock_os_environment("APPDATA", path, capacity);
}

/* This asks for FOLDERID_Documents, and spares libthock a link to COM. */
bool thock_os_documents_folder(char *path, size_t capacity)
{
    thock_wide wide;
    return SHGetFolderPathW(NULL, CSIDL_PERSONAL, NULL, SHGFP_TYPE_CURRENT, wide.text) == S_OK &&
           thock_os_narrow(wide.text, path, capacity) == 0;
}

/* Replacing a file whole or not at all. */
#include "calib/os/files.h"
#include "calib/os/lock.h"
#include "calib/os/real_path.h"
#include "calib/os/wide_windows.h"
#include "calib/support/units.h"

#include <errno.h>

enum { WRITE_STEP_BYTES = 1 << 24 };

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

static int write_all(HANDLE file, const char *data, size_t size)
{
    int failure = 0;
    while (size > 0 && !failure) {
        DWORD written = 0;
        if (!WriteFile(file, data, (DWORD)min_size(size, WRITE_STEP_BYTES), &written, NULL))
            failure = thock_os_last_error();
        data += written;
        size -= written;
    }
    if (!failure && GetFileType(file) == FILE_TYPE_DISK && !FlushFileBuffers(file))
        failure = thock_os_last_error();
    return failure;
}

static int write_and_rename(const char *path, const void *data, size_t size, const char *like_path)
{
    thock_file_lock unfinished;
    int failure = thock_os_take_lock(path, THOCK_UNFINISHED_ENDING, like_path, &unfinished);
    if (failure)
        return failure;
    failure = write_all((HANDLE)unfinished.file, data, size);
    if (!failure)
        return thock_os_drop_lock_as(&unfinished, path);
    thock_os_drop_lock(&unfinished);
    return failure;
}

int thock_os_replace_file(const char *path, const void *data, size_t size)
{
    const char *like_path = NULL;
    thock_wide wide;
    int failure = thock_os_widen_path(path, &wide);
    if (failure)
        return failure;
    if (thock_os_path_kind(path) == THOCK_PATH_FOLDER)
        return EISDIR;

    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY)
        return EACCES;

    /* Opening to write changes nothing, and fails if the file is protected or in use. */
    char target[THOCK_MAX_PATH_BYTES];
    HANDLE old = CreateFileW(wide.text, GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (old == INVALID_HANDLE_VALUE) {
        failure = thock_os_last_error();
        if (failure != ENOENT)
            return failure;
    } else if (GetFileType(old) != FILE_TYPE_DISK) {
        failure = write_all(old, data, size);
        CloseHandle(old);
        return failure;
    } else {
        CloseHandle(old);
        if (thock_os_real_path(path, target))
            path = target;
        like_path = path;
    }
    failure = write_and_rename(path, data, size, like_path);
    if (!failure && like_path) /* hidden, or not to be indexed */
        (void)SetFileAttributesW(wide.text, attributes | FILE_ATTRIBUTE_ARCHIVE);
    return failure;
}

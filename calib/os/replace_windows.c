/* Locks, and the replacing of a file, whose new content is written to a locked file beside it. */
#include "calib/os/files.h"
#include "calib/os/wide_windows.h"
#include "calib/support/units.h"

#include <errno.h>
#include <stdlib.h>

/* A virus scanner holds a new file open for a moment, and a file that is being deleted refuses
 * access for one. */
enum { REFUSED_TRIES = 40 };

/* Who may use the file. The caller frees it; NULL on a disk that keeps no such thing. */
static void *read_permissions(const char *path)
{
    thock_wide wide;
    DWORD size = 0;
    if (thock_os_widen_path(path, &wide) != 0)
        return NULL;
    GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    void *permissions = size > 0 ? malloc(size) : NULL;
    if (permissions &&
        GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, permissions, size, &size))
        return permissions;
    free(permissions);
    return NULL;
}

static int try_to_create(const wchar_t *path, void *permissions, thock_file_lock *lock)
{
    /* Sharing nothing, this opens only a file that nobody holds. */
    HANDLE abandoned = CreateFileW(path, GENERIC_WRITE | DELETE, 0, NULL, OPEN_EXISTING,
                                   FILE_FLAG_DELETE_ON_CLOSE, NULL);
    if (abandoned != INVALID_HANDLE_VALUE)
        CloseHandle(abandoned);

    SECURITY_ATTRIBUTES security = {sizeof security, permissions, FALSE};
    HANDLE file = CreateFileW(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, &security,
                              CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    int failure = file == INVALID_HANDLE_VALUE ? thock_os_last_error() : 0;
    lock->file = (intptr_t)file;
    return failure == EEXIST ? EBUSY : failure;
}

int thock_os_take_lock(const char *path, const char *ending, const char *like_path,
                       thock_file_lock *lock)
{
    int length = snprintf(lock->path, sizeof lock->path, "%s%s", path, ending);
    if (length < 0 || (size_t)length >= sizeof lock->path)
        return ENAMETOOLONG;
    thock_wide wide;
    int failure = thock_os_widen_path(lock->path, &wide);
    if (failure)
        return failure;
    if (like_path && thock_os_path_kind(like_path) == THOCK_PATH_ABSENT)
        return ENOENT;

    void *permissions = like_path ? read_permissions(like_path) : NULL;
    for (int tries = 0, refusals = 0; tries < THOCK_LOCK_TRIES; tries++) {
        failure = try_to_create(wide.text, permissions, lock);
        if (failure != EBUSY && (failure != EACCES || ++refusals == REFUSED_TRIES))
            break;
        Sleep(THOCK_LOCK_PAUSE_MS);
    }
    free(permissions);
    return failure;
}

bool thock_os_lock_is_held(const char *path, const char *ending)
{
    char name[THOCK_MAX_PATH_BYTES];
    thock_wide wide;
    (void)snprintf(name, sizeof name, "%s%s", path, ending);
    if (thock_os_widen_path(name, &wide) != 0)
        return false;
    /* The holder writes to it, which this open does not allow. */
    HANDLE file = CreateFileW(wide.text, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

void thock_os_drop_lock(thock_file_lock *lock)
{
    (void)thock_os_remove(lock->path);
    CloseHandle((HANDLE)lock->file);
}

/* Renames the file to `path` and lets go. If that fails, it is removed. */
static int drop_lock_as(thock_file_lock *lock, const char *path)
{
    int failure = thock_os_rename(lock->path, path);
    for (int tries = 1; tries < REFUSED_TRIES && (failure == EBUSY || failure == EACCES); tries++) {
        Sleep(THOCK_LOCK_PAUSE_MS);
        failure = thock_os_rename(lock->path, path);
    }
    if (failure)
        (void)thock_os_remove(lock->path);
    CloseHandle((HANDLE)lock->file);
    return failure;
}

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
        return drop_lock_as(&unfinished, path);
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

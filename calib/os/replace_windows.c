/* Replacing a file whole or not at all. */
#include "calib/os/files.h"
#include "calib/os/real_path.h"
#include "calib/os/wide_windows.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TEMPORARY_TRIES = 100, WRITE_STEP_BYTES = 1 << 24, TEMPORARY_ENDING_BYTES = 32 };
/* A virus scanner holds a new file open for a moment. */
enum { RENAME_TRIES = 10, RENAME_PAUSE_MS = 20 };

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

static int write_and_close(HANDLE file, const char *data, size_t size)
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
    CloseHandle(file);
    return failure;
}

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

static int create_beside(const char *path, void *permissions, char *temporary, size_t capacity,
                         HANDLE *file)
{
    if (strlen(path) + TEMPORARY_ENDING_BYTES > capacity)
        return ENAMETOOLONG;
    SECURITY_ATTRIBUTES security = {sizeof security, permissions, FALSE};
    int failure = EEXIST;
    for (int attempt = 0; attempt < MAX_TEMPORARY_TRIES && failure == EEXIST; attempt++) {
        thock_wide wide;
        thock_print_to(temporary, capacity, "%s.%lu-%d.tmp", path, GetCurrentProcessId(), attempt);
        failure = thock_os_widen_path(temporary, &wide);
        if (failure)
            break;
        *file = CreateFileW(wide.text, GENERIC_WRITE, 0, &security, CREATE_NEW,
                            FILE_ATTRIBUTE_NORMAL, NULL);
        failure = *file == INVALID_HANDLE_VALUE ? thock_os_last_error() : 0;
    }
    return failure;
}

static int rename_patiently(const char *from, const char *to)
{
    int failure = thock_os_rename(from, to);
    for (int tries = 1; tries < RENAME_TRIES && (failure == EBUSY || failure == EACCES); tries++) {
        Sleep(RENAME_PAUSE_MS);
        failure = thock_os_rename(from, to);
    }
    return failure;
}

static int write_and_rename(const char *path, const void *data, size_t size, const char *like_path)
{
    char temporary[THOCK_MAX_PATH_BYTES];
    HANDLE file = INVALID_HANDLE_VALUE;
    void *permissions = read_permissions(like_path);
    int failure = create_beside(path, permissions, temporary, sizeof temporary, &file);
    free(permissions);
    if (failure)
        return failure;
    failure = write_and_close(file, data, size);
    if (!failure)
        failure = rename_patiently(temporary, path);
    if (failure)
        (void)thock_os_remove(temporary);
    return failure;
}

int thock_os_replace_file(const char *path, const void *data, size_t size, const char *like_path)
{
    thock_wide wide;
    int failure = thock_os_widen_path(path, &wide);
    if (failure)
        return failure;
    if (thock_os_path_kind(path) == THOCK_PATH_FOLDER)
        return EISDIR;
    if (like_path && thock_os_path_kind(like_path) == THOCK_PATH_ABSENT)
        return ENOENT;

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
        return write_and_close(old, data, size);
    } else {
        CloseHandle(old);
        if (thock_os_real_path(path, target))
            path = target;
    }
    return write_and_rename(path, data, size, like_path ? like_path : path);
}

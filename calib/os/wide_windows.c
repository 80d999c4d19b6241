#include "calib/os/wide_windows.h"
#include "calib/support/array.h"

#include <errno.h>
#include <limits.h>

/* Leaves room below MAX_PATH for a temporary file's ending, or a folder's listing pattern. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 32 };

int thock_os_last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return EPIPE;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_INVALID_NAME:
        return EINVAL;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    default:
        return EIO;
    }
}

int thock_os_widen(const char *text, thock_wide *wide)
{
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide->text,
                                    (int)THOCK_COUNT(wide->text));
    return count > 0 ? 0 : thock_os_last_error();
}

int thock_os_narrow(const wchar_t *wide, char *text, size_t capacity)
{
    if (capacity == 0 || capacity > INT_MAX)
        return EINVAL;
    int count = WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)capacity, NULL, NULL);
    return count > 0 ? 0 : thock_os_last_error();
}

int thock_os_widen_path(const char *path, thock_wide *wide)
{
    int failure = thock_os_widen(path, wide);
    if (failure)
        return failure;

    thock_wide full;
    DWORD length = GetFullPathNameW(wide->text, THOCK_COUNT(full.text), full.text, NULL);
    if (length < LONGEST_PLAIN_PATH)
        return 0;
    if (length + LONGEST_PLAIN_PATH >= THOCK_COUNT(full.text))
        return ENAMETOOLONG;
    if (wcsncmp(full.text, L"\\\\?\\", 4) == 0)
        return 0;
    bool is_network = wcsncmp(full.text, L"\\\\", 2) == 0;
    wcscpy(wide->text, is_network ? L"\\\\?\\UNC" : L"\\\\?\\");
    wcscat(wide->text, is_network ? full.text + 1 : full.text);
    return 0;
}

HANDLE thock_os_open_to_inspect(const char *path)
{
    thock_wide wide;
    if (thock_os_widen_path(path, &wide) != 0)
        return INVALID_HANDLE_VALUE;
    return CreateFileW(wide.text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

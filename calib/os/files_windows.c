#include "calib/os/files.h"
#include "calib/os/wide_windows.h"
#include "calib/support/array.h"

#include <errno.h>
#include <io.h>
#include <shlobj.h>
#include <string.h>

thock_path_kind thock_os_path_kind(const char *path)
{
    thock_wide wide;
    DWORD attributes = thock_os_widen_path(path, &wide) == 0 ? GetFileAttributesW(wide.text)
                                                             : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return THOCK_PATH_ABSENT;
    /* A link to a folder is marked as a folder itself. */
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? THOCK_PATH_FOLDER : THOCK_PATH_FILE;
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *identity)
{
    HANDLE file = thock_os_open_to_inspect(path);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool is_known = GetFileInformationByHandle(file, identity);
    CloseHandle(file);
    return is_known;
}

int64_t thock_os_file_bytes(const char *path)
{
    BY_HANDLE_FILE_INFORMATION file;
    if (!identify(path, &file) || file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return 0;
    return (int64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow;
}

int64_t thock_os_modified_ns(const char *path)
{
    static const int64_t TICKS_TO_1970 = 116444736000000000; /* of 100 ns, from 1601 */
    BY_HANDLE_FILE_INFORMATION file;
    if (!identify(path, &file))
        return 0;
    FILETIME time = file.ftLastWriteTime;
    int64_t ticks = ((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) - TICKS_TO_1970;
    return ticks > 0 && ticks < INT64_MAX / 100 ? ticks * 100 : 0;
}

void thock_os_make_private(const char *folder)
{
    (void)folder;
}

bool thock_os_same_file(const char *path, const char *other_path)
{
    BY_HANDLE_FILE_INFORMATION one, other;
    return identify(path, &one) && identify(other_path, &other) &&
           one.dwVolumeSerialNumber == other.dwVolumeSerialNumber &&
           one.nFileIndexHigh == other.nFileIndexHigh && one.nFileIndexLow == other.nFileIndexLow;
}

int64_t thock_os_stream_bytes(FILE *stream)
{
    HANDLE file = (HANDLE)_get_osfhandle(_fileno(stream));
    LARGE_INTEGER size;
    return GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &size) ? size.QuadPart : -1;
}

size_t thock_os_read_at(FILE *stream, int64_t at, void *to, size_t size)
{
    OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
    DWORD got = 0;
    ReadFile((HANDLE)_get_osfhandle(_fileno(stream)), to, size < MAXDWORD ? (DWORD)size : MAXDWORD,
             &got, &place);
    return got;
}

/* Windows answers in its form for long paths; the usual one is what a person knows. */
static const wchar_t *usual_form(wchar_t *path)
{
    static const wchar_t network[] = L"\\\\?\\UNC\\", local[] = L"\\\\?\\";
    if (wcsncmp(path, network, wcslen(network)) == 0) {
        wchar_t *server = path + wcslen(network) - 2;
        *server = L'\\';
        return server;
    }
    return wcsncmp(path, local, wcslen(local)) == 0 ? path + wcslen(local) : path;
}

bool thock_os_real_path(const char *path, char real[THOCK_MAX_PATH_BYTES])
{
    HANDLE file = thock_os_open_to_inspect(path);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    thock_wide wide;
    DWORD length = GetFinalPathNameByHandleW(file, wide.text, THOCK_COUNT(wide.text), 0);
    CloseHandle(file);
    return length > 0 && length < THOCK_COUNT(wide.text) &&
           thock_os_narrow(usual_form(wide.text), real, THOCK_MAX_PATH_BYTES) == 0;
}

void thock_os_use_own_slashes(char *path)
{
    for (; *path; path++)
        if (*path == '/')
            *path = '\\';
}

FILE *thock_os_open(const char *path, const char *mode)
{
    thock_wide wide_path, wide_mode;
    int failure = thock_os_widen_path(path, &wide_path);
    if (!failure)
        failure = thock_os_widen(mode, &wide_mode);
    if (!failure)
        return _wfopen(wide_path.text, wide_mode.text);
    errno = failure;
    return NULL;
}

int thock_os_rename(const char *from, const char *to)
{
    thock_wide wide_from, wide_to;
    int failure = thock_os_widen_path(from, &wide_from);
    if (!failure)
        failure = thock_os_widen_path(to, &wide_to);
    if (!failure && !MoveFileExW(wide_from.text, wide_to.text,
                                 MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        failure = thock_os_last_error();
    return failure;
}

int thock_os_remove(const char *path)
{
    thock_wide wide;
    int failure = thock_os_widen_path(path, &wide);
    if (failure)
        return failure;
    /* Unlike unlink, DeleteFile refuses a read-only file. */
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY)
        SetFileAttributesW(wide.text, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    return DeleteFileW(wide.text) ? 0 : thock_os_last_error();
}

static int make_folder(const char *path)
{
    thock_wide wide;
    int failure = thock_os_widen_path(path, &wide);
    if (!failure && !CreateDirectoryW(wide.text, NULL))
        failure = thock_os_last_error();
    if (thock_os_path_kind(path) == THOCK_PATH_FOLDER)
        return 0;
    return failure == EEXIST ? ENOTDIR : failure;
}

int thock_os_make_folders(const char *path)
{
    char part[THOCK_MAX_PATH_BYTES];
    size_t length = strlen(path);
    if (length >= sizeof part)
        return ENAMETOOLONG;
    /* A drive or a server's name cannot be made, so only the last failure counts. */
    for (size_t end = 1; end < length; end++) {
        if (path[end] != '/' && path[end] != '\\')
            continue;
        memcpy(part, path, end);
        part[end] = '\0';
        if (make_folder(part) == ENOTDIR)
            return ENOTDIR;
    }
    return make_folder(path);
}

int thock_os_list_folder(const char *path, void (*visit)(const char *name, void *user), void *user)
{
    thock_wide pattern;
    int failure = thock_os_widen_path(path, &pattern);
    if (failure)
        return failure;
    wcscat(pattern.text, L"\\*");

    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern.text, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return thock_os_last_error();
    do {
        char name[THOCK_MAX_PATH_BYTES];
        if (thock_os_narrow(entry.cFileName, name, sizeof name) == 0 && strcmp(name, ".") != 0 &&
            strcmp(name, "..") != 0)
            visit(name, user);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return 0;
}

bool thock_os_environment(const char *name, char *value, size_t capacity)
{
    thock_wide wide_name, found;
    if (thock_os_widen(name, &wide_name) != 0)
        return false;
    DWORD length = GetEnvironmentVariableW(wide_name.text, found.text, THOCK_COUNT(found.text));
    return length > 0 && length < THOCK_COUNT(found.text) &&
           thock_os_narrow(found.text, value, capacity) == 0;
}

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

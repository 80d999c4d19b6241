#include "calib/os/files.h"
#include "calib/support/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

thock_path_kind thock_os_path_kind(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return THOCK_PATH_ABSENT;
    return S_ISDIR(status.st_mode) ? THOCK_PATH_FOLDER : THOCK_PATH_FILE;
}

int64_t thock_os_file_bytes(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

int64_t thock_os_modified_ns(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
#ifdef __APPLE__
    struct timespec time = status.st_mtimespec;
#else
    struct timespec time = status.st_mtim;
#endif
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

void thock_os_make_private(const char *folder)
{
    (void)chmod(folder, S_IRWXU);
}

bool thock_os_same_file(const char *path, const char *other_path)
{
    struct stat one, other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool thock_os_real_path(const char *path, char real[THOCK_MAX_PATH_BYTES])
{
    _Static_assert(PATH_MAX <= THOCK_MAX_PATH_BYTES, "realpath writes up to PATH_MAX bytes");
    return realpath(path, real) != NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows' twin writes to it */
void thock_os_use_own_slashes(char *path)
{
    (void)path;
}

FILE *thock_os_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

int64_t thock_os_stream_bytes(FILE *stream)
{
    return lseek(fileno(stream), 0, SEEK_END);
}

size_t thock_os_read_at(FILE *stream, int64_t at, void *to, size_t size)
{
    ssize_t got;
    do
        got = pread(fileno(stream), to, size, at);
    while (got < 0 && errno == EINTR);
    return got < 0 ? 0 : (size_t)got;
}

int thock_os_rename(const char *from, const char *to)
{
    return rename(from, to) == 0 ? 0 : errno;
}

int thock_os_remove(const char *path)
{
    return unlink(path) == 0 ? 0 : errno;
}

int thock_os_make_folders(const char *path)
{
    char part[THOCK_MAX_PATH_BYTES];
    size_t length = strlen(path);
    if (length >= sizeof part)
        return ENAMETOOLONG;
    for (size_t end = 1; end <= length; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        memcpy(part, path, end);
        part[end] = '\0';
        /* Looked at afterwards, since another program may make the folder at the same moment. */
        int failure = mkdir(part, 0777) == 0 ? 0 : errno;
        if (failure && thock_os_path_kind(part) != THOCK_PATH_FOLDER)
            return failure == EEXIST ? ENOTDIR : failure;
    }
    return 0;
}

int thock_os_list_folder(const char *path, void (*visit)(const char *name, void *user), void *user)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(entry->d_name, user);
    (void)closedir(folder);
    return 0;
}

bool thock_os_environment(const char *name, char *value, size_t capacity)
{
    const char *found = getenv(name);
    if (!found || !*found || strlen(found) >= capacity)
        return false;
    memcpy(value, found, strlen(found) + 1);
    return true;
}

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

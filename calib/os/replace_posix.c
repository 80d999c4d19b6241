/* Locks, and the replacing of a file, whose new content is written to a locked file beside it. */
#include "calib/os/files.h"

#include "calib/os/attributes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* The former holder may have removed or renamed the file since it was opened. On a disk that
 * has no locks, everybody counts as the holder. */
static bool hold(int descriptor, const char *path)
{
    struct stat opened, named;
    return (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
           fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/* EBUSY while somebody holds the file. */
static int remove_abandoned(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 && errno == EACCES)
        descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return errno == ENOENT ? 0 : errno;
    int failure = !hold(descriptor, path) ? EBUSY : unlink(path) == 0 ? 0 : errno;
    (void)close(descriptor);
    return failure;
}

static int try_to_create(thock_file_lock *lock, mode_t mode)
{
    int failure = remove_abandoned(lock->path);
    if (failure)
        return failure;
    int descriptor = open(lock->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
        return errno == EEXIST ? EBUSY : errno;
    if (!hold(descriptor, lock->path)) {
        (void)close(descriptor);
        return EBUSY;
    }
    lock->file = descriptor;
    return 0;
}

static int copy_permissions(int descriptor, const struct stat *model, const char *path)
{
    mode_t mode = model->st_mode & 07777;
    /* In another group than the model's, the group's rights would go to the wrong people. */
    if (fchown(descriptor, model->st_uid, model->st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, model->st_gid) != 0)
        mode &= ~(mode_t)S_IRWXG;
    /* With an access list, the group's bits are its mask, and mean too much without it. */
    int failure = thock_os_copy_attributes(path, descriptor);
    if (!failure && fchmod(descriptor, mode) != 0 && errno != EPERM && errno != ENOTSUP)
        failure = errno;
    return failure;
}

int thock_os_take_lock(const char *path, const char *ending, const char *like_path,
                       thock_file_lock *lock)
{
    int length = snprintf(lock->path, sizeof lock->path, "%s%s", path, ending);
    if (length < 0 || (size_t)length >= sizeof lock->path)
        return ENAMETOOLONG;
    struct stat model;
    if (like_path && stat(like_path, &model) != 0)
        return errno;

    int failure = EBUSY;
    for (int tries = 0; tries < THOCK_LOCK_TRIES && failure == EBUSY; tries++) {
        if (tries > 0)
            (void)nanosleep(&(struct timespec){.tv_nsec = THOCK_LOCK_PAUSE_MS * 1000000L}, NULL);
        failure = try_to_create(lock, like_path ? 0600 : 0666);
    }
    if (failure || !like_path)
        return failure;
    failure = copy_permissions((int)lock->file, &model, like_path);
    if (failure)
        thock_os_drop_lock(lock);
    return failure;
}

bool thock_os_lock_is_held(const char *path, const char *ending)
{
    char name[THOCK_MAX_PATH_BYTES];
    (void)snprintf(name, sizeof name, "%s%s", path, ending);
    int descriptor = open(name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    (void)close(descriptor);
    return is_held;
}

void thock_os_drop_lock(thock_file_lock *lock)
{
    (void)unlink(lock->path);
    (void)close((int)lock->file);
}

/* Renames the file to `path` and lets go. If that fails, it is removed. */
static int drop_lock_as(thock_file_lock *lock, const char *path)
{
    int failure = rename(lock->path, path) == 0 ? 0 : errno;
    if (failure)
        (void)unlink(lock->path);
    (void)close((int)lock->file);
    return failure;
}

static int write_all(int descriptor, const char *data, size_t size)
{
    while (size > 0) {
        ssize_t written = write(descriptor, data, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return errno;
        data += written;
        size -= (size_t)written;
    }
    return 0;
}

/* For a terminal or a pipe, which renaming would destroy. */
static int write_in_place(const char *path, const void *data, size_t size)
{
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int failure = write_all(descriptor, data, size);
    return close(descriptor) != 0 && !failure ? errno : failure;
}

int thock_os_replace_file(const char *path, const void *data, size_t size)
{
    char target[THOCK_MAX_PATH_BYTES];
    struct stat model;
    bool exists = stat(path, &model) == 0;
    if (exists && !S_ISREG(model.st_mode))
        return write_in_place(path, data, size);
    /* The mode is tested too, since root passes access(). */
    if (exists && (access(path, W_OK) != 0 || !(model.st_mode & 0222)))
        return EACCES;
    if (exists && thock_os_real_path(path, target))
        path = target;

    thock_file_lock unfinished;
    int failure =
        thock_os_take_lock(path, THOCK_UNFINISHED_ENDING, exists ? path : NULL, &unfinished);
    if (failure)
        return failure;
    failure = write_all((int)unfinished.file, data, size);
    if (!failure && fsync((int)unfinished.file) != 0)
        failure = errno;
    if (!failure)
        return drop_lock_as(&unfinished, path);
    thock_os_drop_lock(&unfinished);
    return failure;
}

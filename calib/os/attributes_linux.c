#include "calib/os/attributes.h"

#include <errno.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>

static const char ACCESS_LIST[] = "system.posix_acl_access";

int thock_os_copy_attributes(const char *path, int descriptor)
{
    char *names = malloc(XATTR_LIST_MAX + XATTR_SIZE_MAX);
    if (!names)
        return ENOMEM;
    char *value = names + XATTR_LIST_MAX;
    (void)fremovexattr(descriptor, ACCESS_LIST); /* one that it took from its folder */
    int failure = 0;
    ssize_t length = listxattr(path, names, XATTR_LIST_MAX);
    for (ssize_t at = 0; at < length; at += (ssize_t)strlen(names + at) + 1) {
        ssize_t size = getxattr(path, names + at, value, XATTR_SIZE_MAX);
        if ((size < 0 || fsetxattr(descriptor, names + at, value, (size_t)size, 0) != 0) &&
            strcmp(names + at, ACCESS_LIST) == 0)
            failure = errno;
    }
    free(names);
    return failure;
}

#include "calib/os/attributes.h"

#include <copyfile.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

int thock_os_copy_attributes(const char *path, int descriptor)
{
    int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return errno;
    bool copied = fcopyfile(from, descriptor, NULL, COPYFILE_ACL | COPYFILE_XATTR) == 0;
    int failure = copied || errno == ENOTSUP ? 0 : errno;
    (void)close(from);
    return failure;
}

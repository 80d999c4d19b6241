/* What Linux and macOS do differently with files. */
#ifndef CALIB_OS_ATTRIBUTES_H
#define CALIB_OS_ATTRIBUTES_H

/* Gives an open file the access list and extended attributes of `path`. Returns 0, or an errno
 * value if the access list could not be set. */
int thock_os_copy_attributes(const char *path, int descriptor);

#endif

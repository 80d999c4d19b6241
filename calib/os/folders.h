/* The user's own folders, beside the one for settings in files.h. */
#ifndef CALIB_OS_FOLDERS_H
#define CALIB_OS_FOLDERS_H

#include <stdbool.h>
#include <stddef.h>

/* Where programs put documents, which Windows lets a user or OneDrive move. False if there is none.
 */
bool thock_os_documents_folder(char *path, size_t capacity);

#endif

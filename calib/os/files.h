/* Files and folders. Paths are UTF-8. An int result is 0 or an errno value. */
#ifndef CALIB_OS_FILES_H
#define CALIB_OS_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { THOCK_MAX_PATH_BYTES = 4096 };

typedef enum { THOCK_PATH_ABSENT, THOCK_PATH_FILE, THOCK_PATH_FOLDER } thock_path_kind;

/* Follows links. */
thock_path_kind thock_os_path_kind(const char *path);

/* The size of an ordinary file; 0 for anything else, such as a pipe or a path that is absent. */
int64_t thock_os_file_bytes(const char *path);

/* When it last changed, in ns since 1970; 0 if it is absent. */
int64_t thock_os_modified_ns(const char *path);

/* Whether both paths lead to one file. False if either is absent. */
bool thock_os_same_file(const char *path, const char *other_path);

/* As fopen. */
FILE *thock_os_open(const char *path, const char *mode);

/* The size of an open file, or -1 for a pipe. */
int64_t thock_os_stream_bytes(FILE *stream);

/* Reads at a place in an open file, past the stream's own buffer. Returns how much it got. */
size_t thock_os_read_at(FILE *stream, int64_t at, void *to, size_t size);

/* Gives `path` this content, whole or not at all. A link stays a link, and a read-only file is
 * refused. The file keeps its owner, permissions, access list and attributes.
 * The content is first written beside it, under a name with this ending. A write that is killed
 * leaves that file, and the next one removes it. */
#define THOCK_UNFINISHED_ENDING ".thock-tmp"
int thock_os_replace_file(const char *path, const void *data, size_t size);

int thock_os_rename(const char *from, const char *to);
int thock_os_remove(const char *path);

/* The folder and all above it. */
int thock_os_make_folders(const char *path);

/* Shuts other users out of a folder. On Windows the user's settings are private already. */
void thock_os_make_private(const char *folder);

/* Calls `visit` with each name in the folder but "." and "..", in no order. */
int thock_os_list_folder(const char *path, void (*visit)(const char *name, void *user), void *user);

/* False if the variable is unset, empty or does not fit. */
bool thock_os_environment(const char *name, char *value, size_t capacity);

/* The user's folder for settings, such as $XDG_CONFIG_HOME. False if there is none. */
bool thock_os_settings_folder(char *path, size_t capacity);

#endif

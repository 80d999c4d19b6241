/* Files, folders and locks. Paths are UTF-8. An int result is 0 or an errno value. */
#ifndef CALIB_OS_FILES_H
#define CALIB_OS_FILES_H

#include <stdbool.h>
#include <stddef.h>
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

/* The absolute path with every link followed. False if the file is absent or that is too long. */
bool thock_os_real_path(const char *path, char real[THOCK_MAX_PATH_BYTES]);

/* Gives a path that was joined from parts the system's one kind of slash, before it is shown. */
void thock_os_use_own_slashes(char *path);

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

/* The user's folder for settings, such as $XDG_CONFIG_HOME; and the one for documents, which
 * Windows lets a user or OneDrive move. False if there is none. */
bool thock_os_settings_folder(char *path, size_t capacity);
bool thock_os_documents_folder(char *path, size_t capacity);

/* A lock is a file that one holder has at a time, among processes and threads alike. The system
 * lets go of it when its holder dies, and the next holder clears away what was left. */

/* A holder is waited for in this many pauses, ten seconds in all. */
enum { THOCK_LOCK_TRIES = 2000, THOCK_LOCK_PAUSE_MS = 5 };

typedef struct {
    intptr_t file; /* a descriptor or a handle, open for writing */
    char path[THOCK_MAX_PATH_BYTES];
} thock_file_lock;

/* Creates and holds the empty file that is named `path` and then `ending`, with the permissions
 * of `like_path` unless that is NULL. Returns 0, EBUSY if its holder outlasts the wait, or another
 * errno value. */
int thock_os_take_lock(const char *path, const char *ending, const char *like_path,
                       thock_file_lock *lock);

/* Whether anybody holds that file. Does not wait. */
bool thock_os_lock_is_held(const char *path, const char *ending);

/* Removes the file and lets go. */
void thock_os_drop_lock(thock_file_lock *lock);

#endif

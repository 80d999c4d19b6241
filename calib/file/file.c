#include "calib/file/file.h"

#include "calib/os/files.h"
#include "calib/support/array.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { READ_STEP_BYTES = 1 << 16 };

thock_path thock_make_path(const char *format, ...)
{
    thock_path path;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof path.text)
        path.text[0] = '\0';
    thock_os_use_own_slashes(path.text);
    return path;
}

const char *thock_last_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

thock_path thock_path_beside(const char *path, const char *name)
{
    return thock_make_path("%.*s%s", (int)(thock_last_name(path) - path), path, name);
}

bool thock_is_file(const char *path)
{
    return thock_os_path_kind(path) == THOCK_PATH_FILE;
}

thock_path thock_expanded_path(const char *path)
{
    if (path[0] != '~' && path[0] != '$')
        return thock_make_path("%s", path);
    size_t length = strcspn(path, "/");
    thock_path variable = thock_make_path("%.*s", (int)length - 1, path + 1), root;
    bool known = strcmp(variable.text, "DOCUMENTS") == 0
                     ? thock_os_documents_folder(root.text, sizeof root.text)
                 : path[0] == '$'
                     ? thock_os_environment(variable.text, root.text, sizeof root.text)
                     : thock_os_environment("USERPROFILE", root.text, sizeof root.text) ||
                           thock_os_environment("HOME", root.text, sizeof root.text);
    return known ? thock_make_path("%s%s", root.text, path + length) : (thock_path){""};
}

thock_path thock_real_path(const char *path)
{
    thock_path real;
    return thock_os_real_path(path, real.text) ? real : thock_make_path("%s", path);
}

static const char *advice_for(int error_number)
{
    switch (error_number) {
    case ENOENT:
    case ENOTDIR:
        return "Check the path.";
    case EISDIR:
        return "Give a file, not a folder.";
    case EACCES:
    case EPERM:
    case EROFS:
        return "Check its permissions and its folder's.";
    case EBUSY:
        return "Another program is using it; try again when that one has finished.";
    case ENOSPC:
    case EFBIG:
        return "Free some space and try again.";
    default:
        return "Check the file and its disk, and try again.";
    }
}

thock_status thock_file_error(thock_error *error, const char *action, const char *path,
                              int error_number)
{
    /* Windows hands on a pattern that matches nothing, and then calls the name invalid. */
    if (error_number == EINVAL && strpbrk(path, "*?"))
        error_number = ENOENT;
    thock_status status = error_number == ENOENT ? THOCK_NOT_FOUND : THOCK_IO_ERROR;
    return THOCK_FAIL(error, status, "Cannot %s %s: %s. %s", action, path, strerror(error_number),
                      advice_for(error_number));
}

thock_status thock_open_to_read(const char *path, FILE **file, thock_error *error)
{
    *file = NULL;
    if (thock_os_path_kind(path) == THOCK_PATH_FOLDER)
        return thock_file_error(error, "read", path, EISDIR);
    *file = thock_os_open(path, "rb");
    return *file ? THOCK_OK : thock_file_error(error, "read", path, errno);
}

thock_status thock_open_to_write(const char *path, FILE **file, thock_error *error)
{
    *file = thock_os_open(path, "wb");
    return *file ? THOCK_OK : thock_file_error(error, "write", path, errno);
}

thock_status thock_close_written(FILE *file, const char *path, thock_error *error)
{
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        return thock_file_error(error, "write", path, errno ? errno : EIO);
    return THOCK_OK;
}

static thock_status read_all(FILE *file, const char *path, size_t max_bytes, thock_bytes *bytes,
                             thock_error *error)
{
    size_t capacity = 0;
    do {
        char *grown = thock_grow(bytes->data, &capacity, bytes->size + READ_STEP_BYTES + 1, 1);
        if (!grown)
            return THOCK_OUT_OF_MEMORY(error);
        bytes->data = grown;
        bytes->size += fread(bytes->data + bytes->size, 1, READ_STEP_BYTES, file);
        bytes->data[bytes->size] = '\0';
        if (ferror(file))
            return thock_file_error(error, "read", path, errno);
        if (bytes->size > max_bytes)
            return THOCK_FAIL(error, THOCK_TOO_LARGE,
                              "%s is larger than %zu KiB, the limit for this kind of file. "
                              "Check that it is the right one.",
                              path, max_bytes / 1024);
    } while (!feof(file));
    return THOCK_OK;
}

thock_status thock_read_file(const char *path, size_t max_bytes, thock_bytes *bytes,
                             thock_error *error)
{
    *bytes = (thock_bytes){0};
    FILE *file;
    thock_status status = thock_open_to_read(path, &file, error);
    if (status != THOCK_OK)
        return status;
    status = read_all(file, path, max_bytes, bytes, error);
    (void)fclose(file);
    if (status != THOCK_OK) {
        free(bytes->data);
        *bytes = (thock_bytes){0};
    }
    return status;
}

thock_status thock_write_file(const char *path, const void *data, size_t size, thock_error *error)
{
    int error_number = thock_os_replace_file(path, data, size);
    return error_number ? thock_file_error(error, "write", path, error_number) : THOCK_OK;
}

thock_status thock_make_folders(const char *path, thock_error *error)
{
    int error_number = thock_os_make_folders(path);
    return error_number ? thock_file_error(error, "create", path, error_number) : THOCK_OK;
}

thock_status thock_lock_file(const char *path, thock_file_lock *lock, thock_error *error)
{
    int error_number = thock_os_take_lock(path, ".thock-lock", NULL, lock);
    return error_number ? thock_file_error(error, "write", path, error_number) : THOCK_OK;
}

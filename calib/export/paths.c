#include "calib/export/paths.h"

#include <stdarg.h>

thock_path thock_make_path(const char *format, ...)
{
    thock_path path;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof path.text)
        path.text[0] = '\0';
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

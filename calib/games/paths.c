#include "calib/games/paths.h"

#include "calib/os/folders.h"
#include "calib/os/real_path.h"

#include <stdarg.h>
#include <string.h>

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

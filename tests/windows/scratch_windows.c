/* tests/support/scratch.h on Windows. Its folders go when scripts/check-windows renews Wine's.
 */
#include "tests/support/scratch.h"

#include "calib/file/file.h"
#include "calib/os/files.h"
#include "calib/os/wide_windows.h"
#include "calib/support/text.h"
#include "tests/support/test.h"

enum { MAX_FILE_BYTES = 1 << 28 };

static char folder[THOCK_MAX_PATH_BYTES];

/* A test that moves its settings or its home names them as Linux does. */
int setenv(const char *name, const char *value, int overwrite)
{
    (void)overwrite;
    name = !strcmp(name, "XDG_CONFIG_HOME") ? "APPDATA"
           : !strcmp(name, "HOME")          ? "USERPROFILE"
                                            : name;
    thock_wide wide_name, wide_value;
    if (thock_os_widen(name, &wide_name) != 0 || thock_os_widen(value, &wide_value) != 0)
        return -1;
    return _wputenv_s(wide_name.text, wide_value.text);
}

int unsetenv(const char *name)
{
    return setenv(name, "", 1);
}

static void prepare(void)
{
    if (folder[0])
        return;
    require(thock_os_environment("TEMP", folder, sizeof folder), "there is no TEMP");
    thock_append_to(folder, sizeof folder, "\\thock-test-%lu-%llu", GetCurrentProcessId(),
                    GetTickCount64());
    require(thock_os_make_folders(folder) == 0, "cannot make a scratch folder");
    setenv("USERPROFILE", folder, 1);
    setenv("APPDATA", scratch_path(".config"), 1);
    setenv("LOCALAPPDATA", scratch_path(".local"), 1);
}

/* No leak checker runs here, so the end of the process frees it. */
void *keep_until_exit(void *memory, void (*release)(void *memory))
{
    (void)release;
    require(memory, "out of memory");
    return memory;
}

const char *scratch_path(const char *name)
{
    prepare();
    size_t capacity = strlen(folder) + strlen(name) + 2;
    char *path = keep_until_exit(malloc(capacity), free);
    thock_print_to(path, capacity, "%s/%s", folder, name);
    thock_os_use_own_slashes(path);
    return path;
}

const char *scratch_write(const char *name, const void *data, size_t size)
{
    const char *path = scratch_path(name);
    char parent[THOCK_MAX_PATH_BYTES];
    thock_print_to(parent, sizeof parent, "%.*s", (int)(strrchr(path, '\\') - path), path);
    require(thock_os_make_folders(parent) == 0 && thock_os_replace_file(path, data, size) == 0,
            "cannot write %s", path);
    return path;
}

const char *scratch_write_text(const char *name, const char *text)
{
    return scratch_write(name, text, strlen(text));
}

const char *read_whole_file(const char *path, size_t *size)
{
    thock_bytes bytes;
    thock_error error;
    require(thock_read_file(path, MAX_FILE_BYTES, &bytes, &error) == THOCK_OK, "%s", error.message);
    if (size)
        *size = bytes.size;
    return bytes.data;
}

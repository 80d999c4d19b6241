#include "tests/support/scratch.h"

#include "calib/file/file.h"
#include "calib/os/files.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "tests/support/test.h"

#include <ftw.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 1 << 28, OPEN_FOLDERS = 16 };

typedef struct {
    void *memory;
    void (*release)(void *memory);
} kept_item;

static char folder[] = "/tmp/thock-test-XXXXXX";
static pid_t owner;
static kept_item *kept;
static size_t kept_count, kept_capacity;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    (void)remove(path);
    return 0;
}

static void clean_up(void)
{
    if (getpid() == owner)
        (void)nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    while (kept_count-- > 0)
        kept[kept_count].release(kept[kept_count].memory);
    free(kept);
}

#define ALSA_FOLDER SOURCE_FOLDER "/tests/support/alsa"

void use_alsa_devices(bool pulse)
{
    setenv("ALSA_CONFIG_PATH",
           pulse ? ALSA_FOLDER "/none.conf:" ALSA_FOLDER "/pulse.conf" : ALSA_FOLDER "/none.conf",
           1);
}

static void prepare(void)
{
    if (owner)
        return;
    owner = getpid();
    require(mkdtemp(folder) && atexit(clean_up) == 0, "cannot make a scratch folder");
    char settings[sizeof folder + 16];
    thock_print_to(settings, sizeof settings, "%s/.config", folder);
    setenv("HOME", folder, 1);
    setenv("XDG_CONFIG_HOME", settings, 1);
    setenv("XDG_RUNTIME_DIR", folder, 1);
    use_alsa_devices(false);
    setenv("JACK_DEFAULT_SERVER", "thock-test-none", 1);
    setenv("JACK_NO_START_SERVER", "1", 1);
    setenv("JACK_NO_AUDIO_RESERVATION", "1", 1);
    const char *foreign[] = {"DISPLAY",        "WAYLAND_DISPLAY", "XDG_DATA_HOME",
                             "XDG_CACHE_HOME", "LOCALAPPDATA",    "PULSE_SERVER"};
    for (size_t i = 0; i < THOCK_COUNT(foreign); i++)
        unsetenv(foreign[i]);
}

void *keep_until_exit(void *memory, void (*release)(void *memory))
{
    prepare();
    kept = thock_grow(kept, &kept_capacity, kept_count + 1, sizeof *kept);
    require(kept && memory, "out of memory");
    kept[kept_count++] = (kept_item){memory, release};
    return memory;
}

const char *scratch_path(const char *name)
{
    prepare();
    char *path = NULL;
    require(asprintf(&path, "%s/%s", folder, name) > 0, "out of memory");
    return keep_until_exit(path, free);
}

const char *scratch_write(const char *name, const void *data, size_t size)
{
    const char *path = scratch_path(name);
    char parent[THOCK_MAX_PATH_BYTES];
    thock_print_to(parent, sizeof parent, "%.*s", (int)(strrchr(path, '/') - path), path);
    FILE *file = thock_os_make_folders(parent) == 0 ? fopen(path, "wb") : NULL;
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "cannot write %s",
            path);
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
    return keep_until_exit(bytes.data, free);
}

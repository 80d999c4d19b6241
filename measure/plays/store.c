/* Stable names each replay MD5-FILETIME.osr in Data/r, and keeps charts in Songs/SONG/, which is
 * walked only when a chart is not where the cache says. Lazer keeps everything in files/H/HH/ under
 * its hash, so a name that was seen once need never be opened again. */
#include "measure/plays/store.h"

#include "calib/file/file.h"
#include "calib/support/array.h"
#include "calib/support/text.h"

#include <inttypes.h>
#include <lzma.h>
#include <md5.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_VERSION = 1, MAX_CACHE_BYTES = 512 << 20, MAX_DEPTH = 4 };
static const double FILETIME_PER_S = 1e7, YEAR_1601_TO_1970_S = 11644473600;

typedef enum { UNSEEN, OTHER, CHART, REPLAY } file_kind;

typedef struct {
    uint64_t key; /* of its path and, where the content can change, its date */
    double time_s;
    chart_md5 md5;
    uint32_t kind;
    uint32_t path_at; /* in the list's paths, below the root; OTHER has none */
} stored_file;

typedef struct {
    stored_file *files;
    char *paths;
    size_t count, capacity, path_bytes, path_capacity;
    bool failed;
} file_list;

/* The cache is this, the files by key, and their paths. */
typedef struct {
    uint64_t checksum, count;
} cache_header;

struct osu_store {
    bool is_lazer, was_walked;
    thock_path root, replay_root;
    store_progress progress;
    file_list known, replays;
};

static uint64_t checksum(const void *bytes, size_t size, uint64_t so_far)
{
    return lzma_crc64(bytes, size, so_far);
}

static void free_list(file_list *list)
{
    free(list->files);
    free(list->paths);
    *list = (file_list){0};
}

static void add_file(file_list *list, stored_file file, const char *path)
{
    size_t bytes = file.kind == OTHER ? 0 : strlen(path) + 1;
    stored_file *files = thock_grow(list->files, &list->capacity, list->count + 1, sizeof file);
    list->files = files ? files : list->files;
    char *paths = thock_grow(list->paths, &list->path_capacity, list->path_bytes + bytes + 1, 1);
    list->paths = paths ? paths : list->paths;
    if (!files || !paths || list->path_bytes > MAX_CACHE_BYTES) {
        list->failed = true;
        return;
    }
    file.path_at = (uint32_t)list->path_bytes;
    files[list->count++] = file;
    memcpy(paths + list->path_bytes, path, bytes);
    list->path_bytes += bytes;
    paths[list->path_bytes] = '\0';
}

static const char *path_of(const file_list *list, const stored_file *file)
{
    return list->paths + file->path_at;
}

static int by_key(const void *one, const void *other)
{
    uint64_t a = ((const stored_file *)one)->key, b = ((const stored_file *)other)->key;
    return (a > b) - (a < b);
}

static int newest_first(const void *one, const void *other)
{
    double a = ((const stored_file *)one)->time_s, b = ((const stored_file *)other)->time_s;
    return a != b ? (a < b) - (a > b) : by_key(one, other);
}

static void sort_list(file_list *list, int (*order)(const void *, const void *))
{
    if (list->count > 0)
        qsort(list->files, list->count, sizeof *list->files, order);
}

static thock_path cache_folder(void)
{
    static const char *const PLACES[] = {"$LOCALAPPDATA/thock", "$XDG_CACHE_HOME/thock",
                                         "~/.cache/thock"};
    thock_path folder = {""};
    for (size_t i = 0; !folder.text[0] && i < THOCK_COUNT(PLACES); i++)
        folder = thock_expanded_path(PLACES[i]);
    return folder;
}

static thock_path cache_path(const osu_store *store)
{
    return thock_make_path("%s/osu-%016" PRIx64 ".cache", cache_folder().text,
                           checksum(store->root.text, strlen(store->root.text), 0));
}

/* One that is damaged, or of another version, reads as empty. */
static void load_cache(osu_store *store)
{
    thock_bytes bytes;
    if (thock_read_file(cache_path(store).text, MAX_CACHE_BYTES, &bytes, NULL) != THOCK_OK)
        return;
    cache_header header = {0};
    size_t body = bytes.size > sizeof header ? bytes.size - sizeof header : 0;
    memcpy(&header, bytes.data, body ? sizeof header : 0);
    if (body > 0 && header.count <= body / sizeof(stored_file) &&
        header.checksum == checksum(bytes.data + sizeof header, body, CACHE_VERSION)) {
        const char *files = bytes.data + sizeof header;
        size_t file_bytes = (size_t)header.count * sizeof(stored_file);
        for (size_t at = 0; at < file_bytes; at += sizeof(stored_file)) {
            stored_file file;
            memcpy(&file, files + at, sizeof file);
            if (file.path_at <= body - file_bytes)
                add_file(&store->known, file, files + file_bytes + file.path_at);
        }
    }
    free(bytes.data);
}

/* Without it the next look is only slower, so a failure is no error. */
static void save_cache(const osu_store *store)
{
    const file_list *list = &store->known;
    size_t file_bytes = list->count * sizeof *list->files, body = file_bytes + list->path_bytes;
    cache_header header = {.count = list->count};
    thock_path folder = cache_folder();
    char *bytes = list->count > 0 && folder.text[0] ? malloc(sizeof header + body) : NULL;
    if (!bytes)
        return;
    memcpy(bytes + sizeof header, list->files, file_bytes);
    memcpy(bytes + sizeof header + file_bytes, list->paths, list->path_bytes);
    header.checksum = checksum(bytes + sizeof header, body, CACHE_VERSION);
    memcpy(bytes, &header, sizeof header);
    (void)thock_os_make_folders(folder.text);
    (void)thock_write_file(cache_path(store).text, bytes, sizeof header + body, NULL);
    free(bytes);
}

static chart_md5 md5_of(thock_bytes bytes)
{
    chart_md5 md5;
    MD5_CTX context;
    MD5Init(&context);
    MD5Update(&context, (const uint8_t *)bytes.data, bytes.size);
    MD5Final(md5.bytes, &context);
    return md5;
}

/* A file that cannot be read now stays UNSEEN, and is tried again. */
static void look_into(const char *path, stored_file *file)
{
    uint8_t start[REPLAY_START_BYTES];
    FILE *stream = thock_os_open(path, "rb");
    if (!stream)
        return;
    size_t size = thock_os_read_at(stream, 0, start, sizeof start);
    (void)fclose(stream);
    bool is_chart = starts_as_chart((const char *)start, size);
    thock_bytes bytes;
    if (!is_chart && !starts_as_lazer_replay(start, size)) {
        file->kind = OTHER;
    } else if (thock_read_file(path, OSU_MAX_FILE_BYTES, &bytes, NULL) == THOCK_OK) {
        osu_replay replay;
        if (is_chart) {
            file->kind = CHART;
            file->md5 = md5_of(bytes);
        } else if (parse_replay_header((const uint8_t *)bytes.data, bytes.size, &replay)) {
            file->kind = REPLAY;
            file->time_s = replay.time_s;
        }
        free(bytes.data);
    }
}

static bool has_ending(const char *name, const char *ending)
{
    return strlen(name) > strlen(ending) &&
           thock_same_ignoring_case(name + strlen(name) - strlen(ending), ending);
}

typedef struct {
    const osu_store *store;
    file_list *found;
    const char *folder; /* below the root, and ending in a slash */
    int depth;
} folder_walk;

static void visit(const char *name, void *user)
{
    const folder_walk *walk = user;
    const osu_store *store = walk->store;
    if (store->is_lazer ? walk->depth < 2 : !has_ending(name, ".osu")) {
        /* Stable's songs may be sorted into folders. A song's own files end in .abc. */
        size_t length = strlen(name);
        if (walk->depth == MAX_DEPTH || (walk->depth > 0 && length > 4 && name[length - 4] == '.'))
            return;
        thock_path folder = thock_make_path("%s%s/", walk->folder, name);
        (void)thock_os_list_folder(
            thock_make_path("%s/%s", store->root.text, folder.text).text, visit,
            &(folder_walk){store, walk->found, folder.text, walk->depth + 1});
        return;
    }
    char path[THOCK_MAX_PATH_BYTES];
    thock_print_to(path, sizeof path, "%s%s", walk->folder, name);
    int64_t changed_ns =
        store->is_lazer
            ? 0
            : thock_os_modified_ns(thock_make_path("%s/%s", store->root.text, path).text);
    stored_file file = {
        .key = checksum(path, strlen(path), checksum(&changed_ns, sizeof changed_ns, 0))};
    const file_list *known = &store->known;
    const stored_file *seen =
        known->count ? bsearch(&file, known->files, known->count, sizeof file, by_key) : NULL;
    add_file(walk->found, seen ? *seen : file, path);
}

static thock_status walk_root(osu_store *store, thock_error *error)
{
    file_list found = {0};
    (void)thock_os_list_folder(store->root.text, visit, &(folder_walk){store, &found, "", 0});
    size_t total = 0, done = 0, learnt = 0;
    for (size_t i = 0; i < found.count; i++)
        total += found.files[i].kind == UNSEEN;

    store_progress progress = store->progress;
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < found.count; i++) {
        stored_file *file = &found.files[i];
        if (file->kind != UNSEEN)
            continue;
        look_into(thock_make_path("%s/%s", store->root.text, path_of(&found, file)).text, file);
        learnt += file->kind != UNSEEN;
        goes_on = !progress.report || progress.report(progress.user, ++done, total);
    }
    bool has_changed = learnt > 0 || found.count != store->known.count;
    sort_list(&found, by_key);
    free_list(&store->known);
    store->known = found;
    store->was_walked = true;
    if (found.failed)
        return THOCK_OUT_OF_MEMORY(error);
    if (has_changed)
        save_cache(store);
    return goes_on ? THOCK_OK : THOCK_FAIL(error, THOCK_CANCELLED, "Stopped before the end.");
}

static void add_stable_replay(const char *name, void *user)
{
    const char *dash = strchr(name, '-');
    if (!dash || !has_ending(name, ".osr"))
        return;
    double time_s = (double)strtoll(dash + 1, NULL, 10) / FILETIME_PER_S - YEAR_1601_TO_1970_S;
    add_file(user, (stored_file){.time_s = time_s, .kind = REPLAY}, name);
}

thock_status store_open(const char *folder, const char *songs, store_progress progress,
                        osu_store **opened, thock_error *error)
{
    osu_store *store = *opened = calloc(1, sizeof *store);
    if (!store)
        return THOCK_OUT_OF_MEMORY(error);
    store->is_lazer = !songs;
    store->progress = progress;
    store->replay_root = thock_make_path("%s/%s", folder, songs ? "Data/r" : "files");
    store->root = songs ? thock_make_path("%s", songs) : store->replay_root;
    load_cache(store);

    thock_status status = songs ? THOCK_OK : walk_root(store, error);
    const file_list *known = &store->known;
    if (songs)
        (void)thock_os_list_folder(store->replay_root.text, add_stable_replay, &store->replays);
    for (size_t i = 0; !songs && i < known->count; i++)
        if (known->files[i].kind == REPLAY)
            add_file(&store->replays, known->files[i], path_of(known, &known->files[i]));
    sort_list(&store->replays, newest_first);
    if (store->replays.failed)
        return THOCK_OUT_OF_MEMORY(error);
    return status;
}

void store_close(osu_store *store)
{
    if (!store)
        return;
    free_list(&store->known);
    free_list(&store->replays);
    free(store);
}

size_t store_replay_count(const osu_store *store)
{
    return store->replays.count;
}

thock_path store_replay(const osu_store *store, size_t index, double *time_s)
{
    const stored_file *file = &store->replays.files[index];
    *time_s = file->time_s;
    return thock_make_path("%s/%s", store->replay_root.text, path_of(&store->replays, file));
}

/* The cache only says where to look: the chart is hashed again. */
static bool read_known_chart(const osu_store *store, chart_md5 md5, osu_chart *chart)
{
    bool found = false;
    for (size_t i = 0; !found && i < store->known.count; i++) {
        const stored_file *file = &store->known.files[i];
        thock_bytes bytes;
        if (file->kind != CHART || memcmp(&file->md5, &md5, sizeof md5) != 0)
            continue;
        thock_path path = thock_make_path("%s/%s", store->root.text, path_of(&store->known, file));
        if (thock_read_file(path.text, OSU_MAX_FILE_BYTES, &bytes, NULL) != THOCK_OK)
            continue;
        chart_md5 now = md5_of(bytes);
        found = memcmp(&now, &md5, sizeof md5) == 0 && parse_chart(bytes.data, bytes.size, chart);
        free(bytes.data);
    }
    return found;
}

thock_status store_read_chart(osu_store *store, chart_md5 md5, osu_chart *chart, thock_error *error)
{
    if (read_known_chart(store, md5, chart))
        return THOCK_OK;
    thock_status status = store->was_walked ? THOCK_NOT_FOUND : walk_root(store, error);
    return status == THOCK_OK && !read_known_chart(store, md5, chart) ? THOCK_NOT_FOUND : status;
}

#include "measure/os/console.h"

#include "calib/os/wide_windows.h"
#include "calib/support/array.h"

#include <shellapi.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES_PER_UTF16_UNIT = 3 };

typedef struct {
    char **items;
    size_t count, capacity;
    bool failed;
} argument_list;

/* Adds the first `start_length` units of `start`, followed by `end`. */
static void add(argument_list *list, const wchar_t *start, size_t start_length, const wchar_t *end)
{
    size_t capacity = (start_length + wcslen(end)) * MOST_BYTES_PER_UTF16_UNIT + 1;
    char **items = thock_grow(list->items, &list->capacity, list->count + 2, sizeof *items);
    char *text = items ? calloc(capacity, 1) : NULL;
    list->items = items ? items : list->items;
    list->failed |= !text;
    if (!text)
        return;
    size_t used = (size_t)WideCharToMultiByte(CP_UTF8, 0, start, (int)start_length, text,
                                              (int)capacity, NULL, NULL);
    (void)thock_os_narrow(end, text + used, capacity - used);
    items[list->count++] = text;
    items[list->count] = NULL;
}

static size_t folder_length(const wchar_t *path)
{
    size_t length = wcslen(path);
    while (length > 0 && !wcschr(L"\\/:", path[length - 1]))
        length--;
    return length;
}

/* Quotes cannot tell, as they do on Unix: a folder with a space needs them too. So a name such as
 * "Why?" or "Game*", with no folder and no ending, is never taken for a pattern. */
static bool is_pattern(const wchar_t *argument)
{
    return argument[0] != L'-' && wcspbrk(argument + folder_length(argument), L"*?") &&
           wcspbrk(argument, L"\\/.");
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

/* False if no file matches. */
static bool add_matches(argument_list *list, const wchar_t *pattern)
{
    size_t first = list->count;
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(pattern, &found);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    do {
        if (!(found.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_HIDDEN)))
            add(list, pattern, folder_length(pattern), found.cFileName);
    } while (FindNextFileW(search, &found));
    FindClose(search);
    qsort(list->items + first, list->count - first, sizeof *list->items, compare_names);
    return list->count > first;
}

char **thock_os_split_command_line(const wchar_t *line, int *count)
{
    int typed_count = 0;
    wchar_t **typed = CommandLineToArgvW(line, &typed_count);
    argument_list list = {.failed = !typed};
    for (int i = 0; i < typed_count && !list.failed; i++)
        if (i == 0 || !is_pattern(typed[i]) || !add_matches(&list, typed[i]))
            add(&list, L"", 0, typed[i]);
    LocalFree(typed);
    *count = (int)list.count;
    return list.failed ? NULL : list.items;
}

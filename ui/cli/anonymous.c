#include "ui/cli/anonymous.h"

#include "calib/os/files.h"
#include "calib/support/array.h"
#include "calib/support/text.h"

#include <ctype.h>
#include <string.h>

static bool is_slash(char character)
{
    return character == '/' || character == '\\';
}

static bool is_in_name(char character)
{
    return isalnum((unsigned char)character) || character & 0x80 || character == '_' ||
           character == '-';
}

/* The length of `start` if `text` begins with it, with either slash and in any letter case. */
static size_t starts_with(const char *text, const char *start)
{
    size_t i = 0;
    for (; start[i]; i++)
        if (tolower((unsigned char)text[i]) != tolower((unsigned char)start[i]) &&
            !(is_slash(text[i]) && is_slash(start[i])))
            return 0;
    return i;
}

static size_t starts_with_variable(const char *text, const char *name)
{
    char value[THOCK_MAX_PATH_BYTES];
    size_t length = thock_os_environment(name, value, sizeof value) ? strlen(value) : 0;
    while (length > 0 && is_slash(value[length - 1]))
        value[--length] = '\0';
    length = length > 0 ? starts_with(text, value) : 0;
    return is_in_name(text[length]) ? 0 : length;
}

/* This user's, or where a result from another machine would have its own. */
static size_t home_folder_at(const char *text)
{
    static const char *const parents[] = {"/home/", "/var/home/", "/Users/", "C:\\Users\\"};
    size_t length = starts_with_variable(text, "HOME");
    if (length || (length = starts_with_variable(text, "USERPROFILE")))
        return length;
    for (size_t i = 0; i < THOCK_COUNT(parents); i++)
        if ((length = starts_with(text, parents[i])))
            return length + strcspn(text + length, strpbrk(text + length, "/\\") ? "/\\" : " \"");
    return 0;
}

void copy_anonymous(char *to, size_t capacity, const char *from)
{
    size_t used = 0;
    for (char before = ' '; *from && used + sizeof "USER" < capacity; before = from[-1]) {
        size_t length = 0;
        const char *stand_in = "~";
        if (!is_in_name(before) && before != '.' && (is_slash(*from) || from[1] == ':'))
            length = home_folder_at(from);
        if (!length && (is_slash(before) || before == '.') && is_in_name(*from)) {
            stand_in = "USER";
            length = starts_with_variable(from, "USER");
            length = length ? length : starts_with_variable(from, "USERNAME");
        }
        size_t size = length ? strlen(stand_in) : 1;
        memcpy(to + used, length ? stand_in : from, size);
        used += size;
        from += length ? length : 1;
    }
    to[used] = '\0';
}

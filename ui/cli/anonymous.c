#include "ui/cli/anonymous.h"

#include "calib/os/files.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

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

enum { NAME_BYTES = 512, TEXT_BYTES = 8192 };

static bool is_possessive(const char *word)
{
    static const char *const marks[] = {"'s", "’s", "の", "的", "의"};
    for (size_t i = 0; i < THOCK_COUNT(marks); i++)
        if (thock_contains_ignoring_case(word, marks[i]))
            return true;
    return false;
}

static bool means_of(const char *word)
{
    static const char *const words[] = {"de", "di", "van", "von"};
    for (size_t i = 0; i < THOCK_COUNT(words); i++)
        if (strcmp(word, words[i]) == 0)
            return true;
    return false;
}

/* Bluetooth devices are often named for their owner: "Sam Lee's AirPods", "Casque (de Sam Lee)".
 * A name is a run of words that do not begin in lower case. */
static void copy_without_owner(char *hidden, size_t capacity, const char *name)
{
    static const char gaps[] = " ()[]:,-_@";
    char login[256] = "", word[NAME_BYTES];
    (void)(thock_os_environment("USERNAME", login, sizeof login) ||
           thock_os_environment("USER", login, sizeof login));
    size_t run_start = 0;
    bool follows_of = false;
    hidden[0] = '\0';
    for (const char *at = name; *at;) {
        size_t length = strcspn(at, gaps), gap = strspn(at + length, gaps);
        thock_print_to(word, sizeof word, "%.*s", (int)length, at);
        bool is_lower = *word >= 'a' && *word <= 'z';
        if (is_possessive(word))
            hidden[run_start] = '\0';
        bool is_owner = is_possessive(word) || (follows_of && !is_lower) ||
                        (*word && thock_same_ignoring_case(word, login));
        thock_append_to(hidden, capacity, "%s%.*s", is_owner ? "USER" : word, (int)gap,
                        at + length);
        at += length + gap;
        if (is_lower || gap != 1) {
            run_start = strlen(hidden);
            follows_of = means_of(word);
        }
    }
}

void hide_owner(char *text, size_t capacity, const char *name)
{
    char hidden[2 * NAME_BYTES], rest[TEXT_BYTES];
    copy_without_owner(hidden, sizeof hidden, name);
    if (strlen(name) >= NAME_BYTES || strcmp(hidden, name) == 0)
        return;
    for (char *at = text; (at = strstr(at, name)); at += min_size(strlen(at), strlen(hidden))) {
        thock_copy_text(rest, sizeof rest, at + strlen(name));
        thock_print_to(at, capacity - (size_t)(at - text), "%s%s", hidden, rest);
    }
}

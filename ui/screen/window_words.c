#include "ui/screen/window_words.h"

#include "calib/support/text.h"

#include <stdbool.h>
#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Appends what may stay of the sentence at `start`, and returns the next one. */
static const char *add_sentence(window_words *words, const char *start)
{
    const char *at = start, *last_clause = start;
    bool quoted = false, has_command = false;
    for (; *at && (quoted || !starts_with(at, ". ")); at++) {
        quoted ^= *at == '"';
        if (quoted || has_command)
            continue;
        if (starts_with(at, ", or ") || starts_with(at, "; "))
            last_clause = at;
        has_command = starts_with(at, " --") || starts_with(at, "`thock");
    }
    const char *next = *at ? at + 1 : at;
    if (!has_command)
        thock_append_to(words->text, sizeof words->text, "%.*s", (int)(next - start), start);
    else if (last_clause > start)
        thock_append_to(words->text, sizeof words->text, "%.*s.", (int)(last_clause - start),
                        start);
    return next;
}

window_words without_commands(const char *message)
{
    window_words words = {""};
    for (const char *rest = message; *rest;)
        rest = add_sentence(&words, rest);
    if (!words.text[0]) /* a flag is better than no reason at all */
        thock_copy_text(words.text, sizeof words.text, message);
    return words;
}

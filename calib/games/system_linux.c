#include "calib/games/system.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    void (*visit)(const char *program, void *user);
    void *user;
} program_visitor;

/* The start of one of a process's files, ended by a zero. Returns its size. */
static size_t read_process(const char *id, const char *part, thock_path *content)
{
    thock_path path = thock_make_path("/proc/%s/%s", id, part);
    struct stat status;
    bool is_own = stat(path.text, &status) == 0 && status.st_uid == getuid();
    FILE *file = is_own ? fopen(path.text, "rbe") : NULL;
    size_t size = file ? fread(content->text, 1, sizeof content->text - 1, file) : 0;
    if (file)
        (void)fclose(file);
    content->text[size] = '\0';
    return size;
}

/* The first word is the program, and under Wine its Windows path. Java's program is its -jar, and
 * a script's is the name of the process. */
static void visit_process(const char *id, void *user)
{
    const program_visitor *visitor = user;
    thock_path words, name;
    size_t size = id[strspn(id, "0123456789")] ? 0 : read_process(id, "cmdline", &words);
    bool is_program = true;
    for (size_t at = 0; at < size; at += strlen(words.text + at) + 1) {
        if (is_program)
            visitor->visit(words.text + at, visitor->user);
        is_program = strcmp(words.text + at, "-jar") == 0;
    }
    if (size == 0 || read_process(id, "comm", &name) == 0)
        return;
    name.text[strcspn(name.text, "\n")] = '\0';
    if (!strstr(words.text, name.text))
        visitor->visit(name.text, visitor->user);
}

void thock_visit_running_programs(void (*visit)(const char *program, void *user), void *user)
{
    (void)thock_os_list_folder("/proc", visit_process, &(program_visitor){visit, user});
}

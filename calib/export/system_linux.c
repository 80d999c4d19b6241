#include "calib/export/system.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    void (*visit)(const char *program, void *user);
    void *user;
} program_visitor;

/* The first word is the program, and under Wine its Windows path. Java's program is its -jar. */
static void visit_process(const char *name, void *user)
{
    const program_visitor *visitor = user;
    thock_path path = thock_make_path("/proc/%s/cmdline", name);
    struct stat status;
    if (name[strspn(name, "0123456789")] || stat(path.text, &status) != 0 ||
        status.st_uid != getuid())
        return;
    FILE *file = fopen(path.text, "rbe");
    if (!file)
        return;
    char words[THOCK_MAX_PATH_BYTES];
    size_t size = fread(words, 1, sizeof words - 1, file);
    (void)fclose(file);
    words[size] = '\0';
    bool is_program = true;
    for (const char *word = words; word < words + size; word += strlen(word) + 1) {
        if (is_program)
            visitor->visit(word, visitor->user);
        is_program = strcmp(word, "-jar") == 0;
    }
}

void thock_visit_running_programs(void (*visit)(const char *program, void *user), void *user)
{
    (void)thock_os_list_folder("/proc", visit_process, &(program_visitor){visit, user});
}

thock_path thock_registered_steam_folder(void)
{
    return (thock_path){""};
}

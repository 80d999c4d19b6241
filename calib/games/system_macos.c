#include "calib/games/system.h"

#include <libproc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysctl.h>
#include <unistd.h>

enum { MAX_PROCESSES = 16384 };

/* Java's program is its -jar. The kernel gives a count, and then the words with zeros between. */
static void visit_jar(pid_t id, void (*visit)(const char *program, void *user), void *user)
{
    int question[] = {CTL_KERN, KERN_PROCARGS2, id};
    size_t size = 0;
    char *words = sysctl(question, 3, NULL, &size, NULL, 0) == 0 ? calloc(size + 1, 1) : NULL;
    if (!words || sysctl(question, 3, words, &size, NULL, 0) != 0)
        size = 0;
    bool is_jar = false;
    for (size_t at = sizeof(int); at < size; at += strlen(words + at) + 1) {
        if (is_jar)
            visit(words + at, user);
        is_jar = strcmp(words + at, "-jar") == 0;
    }
    free(words);
}

void thock_visit_running_programs(void (*visit)(const char *program, void *user), void *user)
{
    pid_t *ids = calloc(MAX_PROCESSES, sizeof *ids);
    int bytes = ids ? proc_listpids(PROC_UID_ONLY, getuid(), ids, MAX_PROCESSES * sizeof *ids) : 0;
    for (int i = 0; i < bytes / (int)sizeof *ids; i++) {
        char path[PROC_PIDPATHINFO_MAXSIZE];
        if (ids[i] <= 0 || proc_pidpath(ids[i], path, sizeof path) <= 0)
            continue;
        visit(path, user);
        if (strcmp(thock_last_name(path), "java") == 0)
            visit_jar(ids[i], visit, user);
    }
    free(ids);
}

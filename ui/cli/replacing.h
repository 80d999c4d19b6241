/* A command replaces only an empty file or one of its own making, unless --force is given. */
#ifndef UI_CLI_REPLACING_H
#define UI_CLI_REPLACING_H

#include "ui/cli/command.h"

/* --force, for a command's list of options. */
extern const cli_option cli_force_options[];

/* How a file that thock wrote is known. What an earlier release wrote must stay known. */
typedef struct {
    const char *name;     /* as in "is not a report that thock wrote": "a report" */
    const char *opening;  /* the file starts with this text, */
    const char *marks[2]; /* and has one of these, if any is given, in its first 4 KiB */
    bool (*is_own)(const char *path); /* in place of those two, for a file that is not text */
} cli_file_kind;

extern const cli_file_kind cli_report_file, cli_perfetto_file, cli_clocks_trace_file;

/* Call it before the work begins. THOCK_BAD_FILE if `path` must be left alone. */
thock_status cli_check_replacing(const cli_call *call, const char *path, const cli_file_kind *kind,
                                 thock_error *error);

#endif

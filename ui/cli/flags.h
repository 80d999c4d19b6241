/* The flags that several commands share. */
#ifndef UI_CLI_FLAGS_H
#define UI_CLI_FLAGS_H

#include "measure/clocks/session.h"
#include "measure/device/stream.h"
#include "ui/cli/command.h"

/* Those that choose a device; those of the game loop; and --force. */
extern const cli_option cli_device_options[], cli_clocks_options[], cli_force_options[];

/* Points into the call's arguments. */
audio_route cli_route(const cli_call *call);

/* With --clock all or none, `clock` is the first. With no --clicks or --fps, those are 0. */
clocks_config cli_clocks_config(const cli_call *call);

/* How a file that thock wrote is known. What an earlier release wrote must stay known. */
typedef struct {
    const char *name;     /* as in "is not a report that thock wrote": "a report" */
    const char *opening;  /* the file starts with this text, */
    const char *marks[2]; /* and has one of these, if any is given, in its first 4 KiB */
    bool (*is_own)(const char *path); /* in place of those two, for a file that is not text */
} cli_file_kind;

/* A command replaces only an empty file or one of its own making, unless --force is given. Call
 * this before the work begins. THOCK_BAD_FILE if `path` must be left alone; it may be NULL. */
thock_status cli_check_replacing(const cli_call *call, const char *path, const cli_file_kind *kind,
                                 thock_error *error);

/* The same for --trace. */
thock_status cli_check_clocks_trace(const cli_call *call, thock_error *error);

#endif

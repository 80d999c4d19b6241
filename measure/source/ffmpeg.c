#include "measure/source/media.h"

#include "calib/os/files.h"
#include "calib/support/text.h"

#include <errno.h>
#include <string.h>

enum { MAX_ARGUMENTS = 256, COMPLAINT_BYTES = 200 };

static thock_status explain(const ffmpeg_run *run, int failure, thock_error *error)
{
    if (failure == ENOENT)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s is %s, which thock reads with the help of the program ffmpeg. "
                          "Install that: `sudo apt install ffmpeg`, `winget install ffmpeg` or "
                          "`brew install ffmpeg`.",
                          run->path, run->container->name);
    return THOCK_FAIL(error, THOCK_IO_ERROR,
                      "Cannot start ffmpeg for %s: %s. Close other programs, and try again.",
                      run->path, strerror(failure));
}

static void add_arguments(const char **arguments, size_t *count, const char *const *more)
{
    while (more && *more && *count + 1 < MAX_ARGUMENTS)
        arguments[(*count)++] = *more++;
}

thock_status ffmpeg_start(ffmpeg_run *run, const char *path, const sound_container *container,
                          const char *const *before, const char *const *after, thock_error *error)
{
    *run = (ffmpeg_run){.path = path, .container = container, .log = thock_os_nameless_file()};
    if (!run->log)
        return THOCK_FAIL(error, THOCK_IO_ERROR,
                          "Cannot make a temporary file to read %s: %s. Name another folder in "
                          "TMPDIR (TMP on Windows).",
                          path, strerror(errno));
    static const char *const always[] = {
        "ffmpeg",       "-nostdin", "-nostats", "-loglevel", "repeat+level+verbose",
        "-hide_banner", "-copyts",  NULL};
    /* The demuxer is named and only plain files are allowed, so neither a file's name nor its
     * content can send ffmpeg anywhere else. */
    char url[THOCK_MAX_PATH_BYTES + sizeof "file:"];
    thock_print_to(url, sizeof url, "file:%s", path);
    const char *input[] = {
        "-protocol_whitelist", "file", "-f", container->demuxer, "-i", url, NULL};
    const char *arguments[MAX_ARGUMENTS] = {0};
    size_t count = 0;
    add_arguments(arguments, &count, always);
    add_arguments(arguments, &count, before);
    add_arguments(arguments, &count, input);
    add_arguments(arguments, &count, after);

    int failure = thock_os_start_program(arguments, NULL, run->log, &run->program);
    run->is_running = !failure;
    return failure ? explain(run, failure, error) : THOCK_OK;
}

bool ffmpeg_log_line(ffmpeg_run *run, char line[FFMPEG_LINE_BYTES])
{
    char more[FFMPEG_LINE_BYTES];
    int64_t at = run->log_at;
    for (char *part = line;; part = more) {
        size_t got = thock_os_read_at(run->log, at, part, FFMPEG_LINE_BYTES - 1);
        const char *end = memchr(part, '\n', got);
        part[end ? (size_t)(end - part) : got] = '\0';
        if (end)
            run->log_at = at + (end - part) + 1;
        if (end || got == 0)
            return end != NULL;
        at += (int64_t)got;
    }
}

thock_status ffmpeg_finish(ffmpeg_run *run, thock_error *error)
{
    int exit_code = 0, failure = thock_os_end_program(&run->program, false, &exit_code);
    run->is_running = false;
    if (failure)
        return explain(run, failure, error);
    if (exit_code == 0)
        return THOCK_OK;

    char line[FFMPEG_LINE_BYTES], complaint[COMPLAINT_BYTES] = "no reason given";
    for (run->log_at = 0; ffmpeg_log_line(run, line);) {
        const char *level = strstr(line, "[error] ");
        if (level || (level = strstr(line, "[fatal] "))) {
            line[strcspn(line, "\r")] = '\0';
            thock_copy_printable(complaint, sizeof complaint, level + strlen("[error] "));
            break;
        }
    }
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s is %s that ffmpeg cannot read (%s). It may be damaged, or its recorder "
                      "may not have finished it. Record or copy it again.",
                      run->path, run->container->name, complaint);
}

void ffmpeg_close(ffmpeg_run *run)
{
    int exit_code;
    if (run->is_running)
        (void)thock_os_end_program(&run->program, true, &exit_code);
    if (run->log)
        (void)fclose(run->log);
    run->is_running = false;
    run->log = NULL;
}

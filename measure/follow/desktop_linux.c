#include "measure/follow/desktop.h"

#include "calib/file/file.h"
#include "calib/support/text.h"
#include "measure/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char text[4 * THOCK_MAX_PATH_BYTES];
} quoted;

/* In double quotes, with replacements[i] for letters[i]. */
static quoted quote(const char *text, const char *letters, const char *const *replacements)
{
    quoted result = {"\""};
    for (; *text; text++) {
        const char *special = strchr(letters, *text);
        thock_append_to(result.text, sizeof result.text, "%s",
                        special ? replacements[special - letters] : (char[]){*text, '\0'});
    }
    thock_append_to(result.text, sizeof result.text, "\"");
    return result;
}

bool desktop_can_follow(void)
{
    return true;
}

/* gdbus reads each argument as a GVariant, and the body is markup. */
void desktop_notify(const char *title, const char *body)
{
    static const char *const ESCAPES[] = {"\\\"", "\\\\", "&amp;", "&lt;", "&gt;"};
    quoted plain = quote(title, "\"\\", ESCAPES), marked = quote(body, "\"\\&<>", ESCAPES);
    const char *arguments[] = {"gdbus",
                               "call",
                               "--session",
                               "--timeout=1",
                               "--dest=org.freedesktop.Notifications",
                               "--object-path=/org/freedesktop/Notifications",
                               "--method=org.freedesktop.Notifications.Notify",
                               "--",
                               "'thock'",
                               "uint32 0",
                               "'thock'",
                               plain.text,
                               marked.text,
                               "@as []",
                               "@a{sv} {}",
                               "int32 -1",
                               NULL};
    FILE *errors = thock_os_nameless_file();
    thock_program program;
    if (errors && thock_os_start_program(arguments, NULL, errors, &program) == 0) {
        char answer[THOCK_MAX_PATH_BYTES];
        (void)!fread(answer, 1, sizeof answer, program.output);
        (void)thock_os_end_program(&program, true, &(int){0});
    }
    if (errors)
        (void)fclose(errors);
}

void desktop_tend(void)
{
}

static thock_path autostart_entry(void)
{
    thock_path folder;
    return thock_os_settings_folder(folder.text, sizeof folder.text)
               ? thock_make_path("%s/autostart/thock-follow.desktop", folder.text)
               : (thock_path){""};
}

bool desktop_follows_at_login(void)
{
    return thock_is_file(autostart_entry().text);
}

/* Exec is unescaped twice: as a value, and as a command line. */
thock_status desktop_follow_at_login(bool on, thock_error *error)
{
    static const char *const ESCAPES[] = {"\\\\\"", "\\\\`", "\\\\$", "\\\\\\\\", "%%", "\\n"};
    thock_path entry = autostart_entry(), folder = thock_path_beside(entry.text, "");
    int failure = on ? thock_os_make_folders(folder.text) : thock_os_remove(entry.text);
    if (failure && (on || failure != ENOENT))
        return thock_file_error(error, on ? "write" : "remove", entry.text, failure);
    if (!on)
        return THOCK_OK;
    quoted text;
    thock_print_to(text.text, sizeof text.text,
                   "[Desktop Entry]\nType=Application\nName=thock\n"
                   "Comment=Keeps your games' offsets right for the sound output\n"
                   "Exec=%s follow\nIcon=thock\nTerminal=false\n",
                   quote(thock_real_path("/proc/self/exe").text, "\"`$\\%\n", ESCAPES).text);
    return thock_write_file(entry.text, text.text, strlen(text.text), error);
}

/* Forks twice, so that the follower is nobody's child. */
thock_status desktop_start_follower(thock_error *error)
{
    thock_path program = thock_real_path("/proc/self/exe");
    pid_t child = fork();
    if (child == 0) {
        if (setsid() < 0 || fork() != 0)
            _exit(0);
        int nowhere = open("/dev/null", O_RDWR);
        for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
            (void)dup2(nowhere, descriptor);
        closefrom(STDERR_FILENO + 1);
        if (chdir("/") == 0)
            execl(program.text, "thock", "follow", (char *)NULL);
        _exit(1);
    }
    if (child < 0)
        return thock_file_error(error, "start", program.text, errno);
    (void)waitpid(child, NULL, 0);
    return THOCK_OK;
}

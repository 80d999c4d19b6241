#include "measure/os/system.h"

#include "calib/support/text.h"

#include <stdio.h>
#include <sys/utsname.h>

void thock_os_describe_system(char *text, size_t capacity)
{
    char line[256], distribution[128] = "";
    FILE *release = fopen("/etc/os-release", "r");
    while (release && !distribution[0] && fgets(line, sizeof line, release))
        (void)sscanf(line, "PRETTY_NAME=\"%127[^\"\n]", distribution);
    if (release)
        (void)fclose(release);
    struct utsname kernel = {0};
    (void)uname(&kernel);
    thock_print_to(text, capacity, "%s%s%s %s %s", distribution, distribution[0] ? ", " : "",
                   kernel.sysname, kernel.release, kernel.machine);
}

#include "calib/os/clock.h"
#include "measure/follow/desktop.h"
#include "measure/follow/system_output.h"

#include <stdlib.h>

struct system_output {
    char name[1];
};

system_output *system_output_open(void)
{
    return calloc(1, sizeof(system_output));
}

void system_output_close(system_output *output)
{
    free(output);
}

bool system_output_wait(system_output *output, double limit_ms)
{
    (void)output;
    thock_os_sleep_ms(limit_ms);
    return false;
}

const char *system_output_name(const system_output *output)
{
    return output->name;
}

bool desktop_can_follow(void)
{
    return false;
}

void desktop_notify(const char *title, const char *body)
{
    (void)title;
    (void)body;
}

void desktop_tend(void)
{
}

bool desktop_follows_at_login(void)
{
    return false;
}

thock_status desktop_start_follower(thock_error *error)
{
    return THOCK_FAIL(error, THOCK_NO_DEVICE, "thock cannot watch the output on macOS.");
}

thock_status desktop_follow_at_login(bool on, thock_error *error)
{
    return on ? desktop_start_follower(error) : THOCK_OK;
}

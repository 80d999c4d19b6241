#include "godot/native/output.h"

#include "calib/support/text.h"
#include "measure/device/pulse_linux.h"

static void on_sink(pa_context *context, const pa_sink_info *info, int is_last, void *name)
{
    (void)context;
    if (!is_last)
        thock_copy_printable(name, THOCK_PROFILE_TEXT_BYTES,
                             info->description && *info->description ? info->description
                                                                     : info->name);
}

void native_output_name(const char *device, char name[THOCK_PROFILE_TEXT_BYTES])
{
    pulse_link link;
    if (pulse_connect(&link))
        (void)pulse_wait(&link,
                         pa_context_get_sink_info_by_name(link.context, device, on_sink, name));
    pulse_disconnect(&link);
}

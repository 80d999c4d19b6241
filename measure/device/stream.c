#include "measure/device/stream.h"

#include "calib/support/text.h"

static const char *keep_name(char kept[AUDIO_MAX_NAME_BYTES], const char *name)
{
    if (name && name != kept)
        thock_copy_text(kept, AUDIO_MAX_NAME_BYTES, name);
    return name ? kept : NULL;
}

void audio_keep_route(audio_kept_route *kept, const audio_route *route)
{
    kept->route = *route;
    kept->route.output = keep_name(kept->output, route->output);
    kept->route.input = keep_name(kept->input, route->input);
}

#include "ui/results/stream.h"

#include "ui/cli/terminal.h"

#include <math.h>
#include <string.h>

DEFINE_PRIVATE_FIELDS(STREAM, STREAM_ROWS, stream_json(const audio_stream_info *stream))
DEFINE_FIELDS(LIVE, LIVE_ROWS, live_json(const audio_stream_info *stream))
DEFINE_PRIVATE_FIELDS(OUTPUT_SHARE, OUTPUT_SHARE_ROWS,
                      known_share_json(audio_output_share share_ms))

json_t *output_share_json(audio_output_share share_ms)
{
    return isnan(share_ms.estimate) ? json_null() : known_share_json(share_ms);
}

void print_stream(const audio_stream_info *stream)
{
    bool two_devices = stream->input_channels && strcmp(stream->input, stream->output) != 0;
    if (stream->simulated)
        cli_print("Simulated: these figures come from thock's virtual device, not a sound card.\n");
    else
        cli_print("%s%s%s (%s)\n", stream->output, two_devices ? " → " : "",
                  two_devices ? stream->input : "", stream->host_api);
}

thock_status list_devices(device_listing *listing, bool with_hidden, thock_notices *notices,
                          thock_error *error)
{
    audio_devices *all = &listing->all;
    listing->output = listing->input = NULL;
    thock_status status = (with_hidden ? audio_list_all_devices : audio_list_devices)(all, error);
    if (status != THOCK_OK)
        return status;
    (void)audio_choose_device(all, NULL, AUDIO_OUTPUT, NULL, &listing->output, NULL);
    (void)audio_choose_device(all, NULL, AUDIO_INPUT, listing->output, &listing->input, NULL);
    audio_warn_of_default(all, listing->output ? listing->output : &all->items[all->count - 1],
                          notices);
    if (!listing->output && !all->default_is_busy && !all->server_is_unreachable)
        THOCK_NOTIFY(notices, NOTICE_NO_OUTPUT);
    return THOCK_OK;
}

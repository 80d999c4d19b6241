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

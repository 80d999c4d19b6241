#include "ui/results/stream.h"

#include "ui/cli/json.h"
#include "ui/cli/terminal.h"

#include <math.h>
#include <string.h>

void add_stream_json(json_t *result, const audio_stream_info *stream)
{
    json_t *object = json_object();
    json_object_set_new(object, "output", json_text(stream->output));
    json_object_set_new(object, "input", json_text(stream->input_channels ? stream->input : NULL));
    json_object_set_new(object, "host_api", json_text(stream->host_api));
    json_object_set_new(object, "sample_rate", json_number(stream->sample_rate, 3));
    json_object_set_new(object, "buffer_frames", json_integer((json_int_t)stream->buffer_frames));
    json_object_set_new(object, "reported_output_ms", json_number(stream->reported_output_ms, 3));
    json_object_set_new(object, "reported_input_ms", json_number(stream->reported_input_ms, 3));
    json_object_set_new(object, "queue_ms", json_number(stream->queue_ms, 3));
    json_object_set_new(object, "input_is_monitor", json_boolean(stream->input_is_monitor));
    json_object_set_new(object, "two_streams", json_boolean(stream->alignment_ms > 0));
    json_object_set_new(result, "simulated", json_boolean(stream->simulated));
    json_object_set_new(result, "stream", object);
}

json_t *output_share_json(audio_output_share share_ms)
{
    if (isnan(share_ms.estimate))
        return json_null();
    return json_pack("{s:o, s:o, s:o}", "estimate", json_number(share_ms.estimate, 3), "min",
                     json_number(share_ms.min, 3), "max", json_number(share_ms.max, 3));
}

void print_stream(const audio_stream_info *stream)
{
    bool two_devices = stream->input_channels && strcmp(stream->input, stream->output) != 0;
    cli_print("%s%s%s (%s), %.0f Hz, blocks of %zu frames\n", stream->output,
              two_devices ? " → " : "", two_devices ? stream->input : "", stream->host_api,
              stream->sample_rate, stream->buffer_frames);
    if (stream->simulated)
        cli_print("Simulated: these figures come from thock's virtual device, not a sound card.\n");
}

/* The monitor of a PulseAudio or PipeWire output. */
#include "measure/capture/desktop.h"

#include "calib/support/random.h"
#include "calib/support/text.h"
#include "measure/device/pulse_linux.h"

#include <stdlib.h>

/* The server shortens its block to the least that any client asks for. A short fragment would
 * therefore make the game less late than it is. */
enum { FRAGMENT_MS = 200 };

/* The server is questioned at random times, so that the answers fall all over its block. */
static const double LEAST_PAUSE_S = 0.01, MOST_PAUSE_S = 0.03, START_LIMIT_S = 3;

typedef struct {
    long process_id;
    size_t playing_count;
    bool is_by_process;
    uint32_t index, sink;
} stream_search;

struct capture_listener {
    pulse_link link;
    pa_stream *stream;
    game_capture *capture;
    uint32_t game_stream;
    char monitor[CAPTURE_NAME_BYTES];
    thock_random random;
    double next_question_s;
    double backlog_s; /* mixed, and not yet sent to thock */
    bool has_moved;
};

thock_status capture_listener_open(capture_listener **listener, thock_error *error)
{
    *listener = calloc(1, sizeof **listener);
    if (!*listener)
        return THOCK_OUT_OF_MEMORY(error);
    if (!pulse_connect(&(*listener)->link))
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "No PulseAudio or PipeWire server answers, and thock records the "
                          "game from one. On a machine with no sound, start one before the game: "
                          "pulseaudio --start --load=module-null-sink");
    return THOCK_OK;
}

void capture_listener_close(capture_listener *listener)
{
    if (!listener)
        return;
    if (listener->stream) {
        pa_stream_disconnect(listener->stream);
        pa_stream_unref(listener->stream);
    }
    pulse_disconnect(&listener->link);
    free(listener);
}

static void consider_stream(pa_context *context, const pa_sink_input_info *info, int is_end,
                            void *user)
{
    (void)context;
    stream_search *search = user;
    if (is_end || info->corked || search->is_by_process)
        return;
    search->is_by_process =
        search->process_id && pulse_process_id(info->proplist) == search->process_id;
    search->playing_count++;
    search->index = info->index;
    search->sink = info->sink;
}

static stream_search find_stream(capture_listener *listener, long process_id)
{
    stream_search search = {.process_id = process_id};
    pulse_wait(&listener->link, pa_context_get_sink_input_info_list(listener->link.context,
                                                                    consider_stream, &search));
    return search;
}

bool capture_listener_hears(capture_listener *listener, long process_id)
{
    return find_stream(listener, process_id).is_by_process;
}

static void note_server(pa_context *context, const pa_server_info *info, void *user)
{
    (void)context;
    game_capture *capture = user;
    bool is_pipewire =
        info && info->server_name && thock_contains_ignoring_case(info->server_name, "pipewire");
    thock_copy_text(capture->server, sizeof capture->server,
                    is_pipewire ? "PipeWire" : "PulseAudio");
    capture->stamp_kind = is_pipewire ? STAMPS_BY_BLOCK : STAMPS_CENTRED;
    capture->stamps_count_output_latency = !is_pipewire;
}

static void note_output(pa_context *context, const pa_sink_info *info, int is_end, void *user)
{
    (void)context;
    capture_listener *listener = user;
    if (is_end || !info->monitor_source_name)
        return;
    thock_copy_text(listener->monitor, sizeof listener->monitor, info->monitor_source_name);
    thock_copy_printable(listener->capture->output, sizeof listener->capture->output,
                         info->description ? info->description : info->name);
    listener->capture->sample_rate = info->sample_spec.rate;
}

static void take_sound(pa_stream *stream, size_t ready_bytes, void *user)
{
    (void)ready_bytes;
    const void *samples;
    size_t bytes;
    while (pa_stream_peek(stream, &samples, &bytes) == 0 && bytes > 0) {
        capture_add_sound(user, samples, bytes / sizeof(float));
        pa_stream_drop(stream);
    }
}

static void take_backlog(pa_context *context, const pa_source_output_info *info, int is_end,
                         void *user)
{
    (void)context;
    if (!is_end)
        ((capture_listener *)user)->backlog_s = (double)info->buffer_usec / 1e6;
}

static void take_stamp(pa_stream *stream, int succeeded, void *user)
{
    capture_listener *listener = user;
    const pa_timing_info *timing = succeeded ? pa_stream_get_timing_info(stream) : NULL;
    if (!timing || timing->write_index_corrupt || timing->read_index_corrupt ||
        timing->write_index <= 0)
        return;
    /* The server dates its answer by the wall clock. */
    capture_stamp stamp = {(double)timing->write_index / sizeof(float),
                           capture_now_s() - (double)pa_timeval_age(&timing->timestamp) / 1e6};
    /* PulseAudio mixes ahead, and keeps from a monitor what it might still mix anew. Its timing
     * leaves that out, which was 80 ms behind a large buffer; the backlog includes it. */
    if (listener->capture->stamp_kind == STAMPS_CENTRED)
        stamp = (capture_stamp){(double)timing->read_index / sizeof(float),
                                stamp.at_s + (double)timing->sink_usec / 1e6 - listener->backlog_s -
                                    (double)timing->source_usec / 1e6};
    capture_add_stamp(listener->capture, stamp);
}

static void take_queue(pa_context *context, const pa_sink_input_info *info, int is_end, void *user)
{
    (void)context;
    game_capture *capture = user;
    if (!is_end)
        capture_add_to_series(capture, &capture->queues_ms,
                              (double)(info->buffer_usec + info->sink_usec) / 1e3);
}

static void note_move(pa_stream *stream, void *user)
{
    (void)stream;
    ((capture_listener *)user)->has_moved = true;
}

static bool start_recording(capture_listener *listener)
{
    pa_sample_spec format = {PA_SAMPLE_FLOAT32NE, (uint32_t)listener->capture->sample_rate, 1};
    pa_buffer_attr sizes = {
        .maxlength = UINT32_MAX,
        .fragsize = (uint32_t)pa_usec_to_bytes(FRAGMENT_MS * PA_USEC_PER_MSEC, &format)};
    pa_stream *stream = pa_stream_new(listener->link.context, "thock", &format, NULL);
    listener->stream = stream;
    if (!stream)
        return false;
    pa_stream_set_read_callback(stream, take_sound, listener->capture);
    if (pa_stream_connect_record(stream, listener->monitor, &sizes,
                                 PA_STREAM_ADJUST_LATENCY | PA_STREAM_DONT_MOVE) != 0)
        return false;
    double end_s = capture_now_s() + START_LIMIT_S;
    while (pa_stream_get_state(stream) == PA_STREAM_CREATING)
        if (capture_now_s() > end_s || !pulse_pump(&listener->link, 10))
            return false;
    pa_stream_set_moved_callback(stream, note_move, listener);
    return pa_stream_get_state(stream) == PA_STREAM_READY;
}

thock_status capture_listener_start(capture_listener *listener, long process_id,
                                    game_capture *capture, thock_error *error)
{
    pa_context *context = listener->link.context;
    listener->capture = capture;
    /* A game in a sandbox has another process number there, so a lone stream counts as its own. */
    stream_search game = find_stream(listener, process_id);
    bool is_found = game.is_by_process || game.playing_count == 1;
    listener->game_stream = is_found ? game.index : PA_INVALID_INDEX;

    pulse_wait(&listener->link, pa_context_get_server_info(context, note_server, capture));
    pulse_wait(&listener->link, is_found ? pa_context_get_sink_info_by_index(context, game.sink,
                                                                             note_output, listener)
                                         : pa_context_get_sink_info_by_name(
                                               context, "@DEFAULT_SINK@", note_output, listener));
    if (!listener->monitor[0])
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "The sound server has no output to record. Add one that needs no "
                          "hardware, and start the game again: pactl load-module module-null-sink");
    if (!start_recording(listener))
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "The sound server would not let thock record \"%s\" (%s). If thock runs "
                          "in a sandbox, allow it to record sound.",
                          capture->output, pa_strerror(pa_context_errno(context)));
    return THOCK_OK;
}

thock_status capture_listener_poll(capture_listener *listener, thock_error *error)
{
    double now_s = capture_now_s();
    if (now_s >= listener->next_question_s) {
        listener->next_question_s =
            now_s + thock_random_between(&listener->random, LEAST_PAUSE_S, MOST_PAUSE_S);
        pulse_detach(pa_context_get_source_output_info(
            listener->link.context, pa_stream_get_index(listener->stream), take_backlog, listener));
        pulse_detach(pa_stream_update_timing_info(listener->stream, take_stamp, listener));
        if (listener->game_stream != PA_INVALID_INDEX)
            pulse_detach(pa_context_get_sink_input_info(
                listener->link.context, listener->game_stream, take_queue, listener->capture));
    }
    /* One turn of the loop moves one message. */
    enum { MOST_TURNS = 256 };
    for (int turn = 0; turn < MOST_TURNS; turn++)
        if (pa_mainloop_iterate(listener->link.loop, 0, NULL) <= 0)
            break;
    if (listener->has_moved || pa_stream_get_state(listener->stream) != PA_STREAM_READY)
        return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                          "The output \"%s\" went away during the run. Check that the sound "
                          "server is running and the output is connected, then try again.",
                          listener->capture->output);
    return THOCK_OK;
}

#include "ui/screen/window/frame_loop.h"

#include "calib/support/units.h"

static const int64_t SERVE_EVERY_NS = 800000;
static const int64_t DRAWING_MARGIN_NS = 1000000;
enum { FORGETTING_FRAMES = 16 };

static int64_t earlier(int64_t one_ns, int64_t other_ns)
{
    return one_ns < other_ns ? one_ns : other_ns;
}

static int64_t now_ns(const frame_loop *loop)
{
    return loop->host->now_ns(loop->context);
}

/* An event came at some time since the last look. The middle halves the error and has no bias. */
static void serve(frame_loop *loop)
{
    int64_t before_ns = loop->served_ns;
    loop->served_ns = now_ns(loop);
    loop->host->serve(loop->context, before_ns + (loop->served_ns - before_ns) / 2);
}

static void serve_if_due(frame_loop *loop)
{
    if (now_ns(loop) >= loop->served_ns + SERVE_EVERY_NS)
        serve(loop);
}

static void nap(frame_loop *loop, int64_t until_ns)
{
    loop->host->sleep_until(loop->context, until_ns);
    serve(loop);
}

static void draw(frame_loop *loop, int64_t frame_ns)
{
    int64_t began_ns = now_ns(loop);
    loop->host->compose(loop->context, frame_ns);
    do
        serve_if_due(loop);
    while (loop->host->paint(loop->context));

    int64_t took_ns = earlier(now_ns(loop) - began_ns, loop->pace.period_ns / 2);
    loop->drawing_ns -= loop->drawing_ns / FORGETTING_FRAMES;
    if (took_ns > loop->drawing_ns)
        loop->drawing_ns = took_ns;
}

/* Returns when it called. */
static int64_t present_at(frame_loop *loop, int64_t call_ns)
{
    while (now_ns(loop) < call_ns)
        nap(loop, earlier(call_ns, loop->served_ns + SERVE_EVERY_NS));
    int64_t called_ns = now_ns(loop);
    loop->host->present(loop->context);
    return called_ns;
}

/* Shows the last picture a few more times. */
static void test_for_queue(frame_loop *loop)
{
    double waits_ms[PACER_QUEUE_TESTS];
    int64_t returned_ns = loop->pace.last_ns;
    for (size_t test = 0; test < PACER_QUEUE_TESTS; test++) {
        int64_t called_ns =
            present_at(loop, pacer_queue_test_ns(&loop->pace, returned_ns, now_ns(loop)));
        returned_ns = now_ns(loop);
        waits_ms[test] = ms_from_ns(returned_ns - called_ns);
    }
    pacer_queue_tested(&loop->pace, waits_ms, returned_ns);
}

void frame_loop_start(frame_loop *loop, const frame_host *host, void *context, pacer pace)
{
    *loop = (frame_loop){.host = host, .context = context, .pace = pace};
    loop->served_ns = now_ns(loop);
}

void frame_loop_idle(frame_loop *loop, int64_t longest_ns)
{
    nap(loop, loop->served_ns + longest_ns);
}

bool frame_loop_step(frame_loop *loop, int64_t moment_ns)
{
    if (loop->pace.needs_queue_test) {
        test_for_queue(loop);
        return false;
    }
    int64_t frame_ns = pacer_next_ns(&loop->pace, now_ns(loop), moment_ns);
    int64_t call_ns = pacer_call_ns(&loop->pace, frame_ns);
    int64_t start_ns = call_ns - loop->drawing_ns - DRAWING_MARGIN_NS;
    if (now_ns(loop) < start_ns) {
        nap(loop, earlier(start_ns, loop->served_ns + SERVE_EVERY_NS));
        return false;
    }

    draw(loop, frame_ns);
    int64_t called_ns = present_at(loop, call_ns);
    pacer_presented(&loop->pace, called_ns, now_ns(loop));
    serve(loop);
    return true;
}

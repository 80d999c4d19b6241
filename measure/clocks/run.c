#include "measure/clocks/session.h"

#include "calib/os/clock.h"
#include "calib/support/units.h"

/* However slow the frames, a lost device and Ctrl-C are noticed this often. */
static const int64_t WATCH_NS = 50 * NS_PER_MS;

static thock_status run_round(clocks_session *session, game_clock clock, clocks_progress *on_click,
                              thock_error *error)
{
    uint64_t told_voice = 0;
    while (!clocks_all_played(session)) {
        thock_status status = clocks_check(session, error);
        if (status != THOCK_OK)
            return status;
        clocks_click latest;
        if (clocks_recent_clicks(session, &latest, 1) && latest.clock == clock &&
            latest.voice != told_voice) {
            told_voice = latest.voice;
            on_click(clock, &latest);
        }

        clocks_frame frame = clocks_next_frame(session);
        int64_t watch_ns = thock_now_ns() + WATCH_NS;
        thock_os_sleep_until(frame.due_ns < watch_ns ? frame.due_ns : watch_ns);
        if (frame.due_ns <= watch_ns)
            clocks_frame_presented(session, &frame, thock_now_ns());
    }
    return THOCK_OK;
}

thock_status clocks_run(const clocks_config *config, game_clock last_clock,
                        clocks_progress *on_click, clocks_result *result, thock_error *error)
{
    clocks_session *session;
    thock_status status = clocks_start(config, &session, error);
    for (game_clock clock = config->clock; status == THOCK_OK && clock <= last_clock; clock++) {
        if (clock != config->clock)
            clocks_set_clock(session, clock);
        status = run_round(session, clock, on_click, error);
    }
    if (session && (status == THOCK_OK || status == THOCK_CANCELLED))
        status = clocks_finish(session, result, error);
    clocks_stop(session);
    return status;
}

/* A drum kit on a real JACK server. */
#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "measure/midi/midi.h"
#include "tests/support/lab.h"
#include "tests/support/test.h"

#include <jack/jack.h>
#include <jack/midiport.h>
#include <stdatomic.h>

enum { SNARE = 38, HI_HAT = 42, LIMIT_MS = 20000 };

static _Atomic(jack_port_t *) kit_port;
static atomic_int struck_pitch;
static _Atomic int64_t struck_ns;

/* A stroke comes twice and is ended by a velocity of 0, among messages that are no notes. */
static int play_kit(jack_nframes_t frames, void *unused)
{
    (void)unused;
    void *buffer = jack_port_get_buffer(atomic_load(&kit_port), frames);
    jack_midi_clear_buffer(buffer);
    (void)jack_midi_event_write(buffer, 0, (jack_midi_data_t[]){0xfe}, 1);
    (void)jack_midi_event_write(buffer, 0, (jack_midi_data_t[]){0xb9, 4, 90}, 3);
    (void)jack_midi_event_write(buffer, 0, (jack_midi_data_t[]){0x99, 51, 0}, 3);
    jack_midi_data_t pitch = (jack_midi_data_t)atomic_exchange(&struck_pitch, 0);
    for (int echo = 0; pitch && echo < 2; echo++)
        (void)jack_midi_event_write(buffer, 0, (jack_midi_data_t[]){0x99, pitch, 100}, 3);
    if (pitch)
        atomic_store(&struck_ns, thock_now_ns());
    return 0;
}

static void wait_for_connections(int count)
{
    for (int ms = 0; jack_port_connected(kit_port) != count; ms += 10) {
        require(ms < LIMIT_MS, "the kit never had %d listeners", count);
        thock_os_sleep_ms(10);
    }
}

static void a_kit_is_found_timed_on_arrival_and_let_go(void **state)
{
    (void)state;
    lab_start_jack(48000, 1024);
    midi_listener *listener = midi_create();
    midi_listen(listener, true);
    thock_os_sleep_ms(200); /* so that it is plugged in after the first scan */
    jack_client_t *kit = jack_client_open("Kit", JackNoStartServer, NULL);
    require(kit, "no kit");
    kit_port = jack_port_register(kit, "out", JACK_DEFAULT_MIDI_TYPE, JackPortIsOutput, 0);
    assert_int_equal(jack_set_process_callback(kit, play_kit, NULL), 0);
    assert_int_equal(jack_activate(kit), 0);
    wait_for_connections(1);

    /* A stalled server can lose a stroke or hold one up, so the best of several counts. */
    double least_lag_ms = INFINITY;
    for (int stroke = 0; stroke < 6; stroke++) {
        int pitch = stroke % 2 ? SNARE : HI_HAT;
        atomic_store(&struck_pitch, pitch);
        thock_os_sleep_ms(200);
        midi_note note;
        if (!midi_take_note(listener, &note) || note.pitch != pitch)
            continue;
        assert_string_equal(note.port, "Kit:out");
        least_lag_ms = fmin(least_lag_ms, fabs(ms_from_ns(note.at_ns - atomic_load(&struck_ns))));
        assert_false(midi_take_note(listener, &note));
    }
    assert_near(least_lag_ms, 0, 5);

    midi_listen(listener, false);
    wait_for_connections(0);
    midi_listen(listener, true);
    wait_for_connections(1);
    midi_destroy(listener);
    wait_for_connections(0);
    (void)jack_client_close(kit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {LIVE_TEST(a_kit_is_found_timed_on_arrival_and_let_go)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

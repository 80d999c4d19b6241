#include "measure/midi/midi.h"

#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/ring.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <rtmidi_c.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SYSTEMS = 4, MAX_PORTS = 32, MAX_NAME_BYTES = 256, NOTES_QUEUED = 32, NOTE_ON = 0x90 };
enum { NAP_MS = 20, SCAN_EVERY_MS = 1000, LONGEST_ENDING_MS = 1000 };

/* PipeWire offers one instrument through both ALSA and JACK, and a drum can trigger twice. */
static const int64_t ECHO_NS = 40 * NS_PER_MS;

typedef struct {
    RtMidiInPtr input; /* NULL: the entry is free */
    enum RtMidiApi system;
    char name[MAX_NAME_BYTES];
    bool is_listed;
    atomic_bool is_named; /* hands `name` to the driver's thread */
    thock_ring notes;
} midi_port;

struct midi_listener {
    thock_thread *thread;
    atomic_bool wanted, must_end, has_ended;
    RtMidiInPtr scanners[MAX_SYSTEMS];
    midi_port ports[MAX_PORTS];
    midi_note latest;
};

/* Real-time safe: on JACK it is called from the audio graph. Velocity 0 ends a note. */
static void hear(double since_last_s, const unsigned char *message, size_t size, void *user)
{
    (void)since_last_s;
    midi_port *port = user;
    if (size != 3 || (message[0] & 0xf0) != NOTE_ON || message[2] == 0 ||
        !atomic_load(&port->is_named))
        return;
    midi_note note = {.at_ns = thock_now_ns(), .pitch = message[1]};
    thock_copy_text(note.port, sizeof note.port, port->name);
    (void)thock_ring_write(&port->notes, &note, 1);
}

/* NULL where the machine has no such system. */
static RtMidiInPtr create_input(enum RtMidiApi system)
{
    RtMidiInPtr input = rtmidi_in_create(system, "thock-midi", 1);
    if (input->ok)
        return input;
    rtmidi_in_free(input);
    return NULL;
}

static void close_port(midi_port *port)
{
    /* Freeing takes the callback's data away first, so a call under way must have ended. */
    atomic_store(&port->is_named, false);
    rtmidi_close_port(port->input);
    thock_os_sleep_ms(NAP_MS);
    rtmidi_in_free(port->input);
    port->input = NULL;
}

/* A port that another program holds is tried again at the next scan. */
static void keep_open(midi_listener *listener, enum RtMidiApi system, unsigned number,
                      const char *name)
{
    midi_port *spare = NULL;
    for (midi_port *port = listener->ports; port < listener->ports + MAX_PORTS; port++) {
        if (port->input && port->system == system && strcmp(port->name, name) == 0) {
            port->is_listed = true;
            return;
        }
        spare = spare || port->input ? spare : port;
    }
    if (!spare || !(spare->input = create_input(system)))
        return;
    spare->system = system;
    thock_copy_text(spare->name, sizeof spare->name, name);
    atomic_store(&spare->is_named, true);
    rtmidi_in_set_callback(spare->input, hear, spare);
    rtmidi_open_port(spare->input, number, "in");
    spare->is_listed = spare->input->ok;
}

static void scan(midi_listener *listener, bool wanted)
{
    enum RtMidiApi systems[MAX_SYSTEMS];
    int system_count = rtmidi_get_compiled_api(systems, MAX_SYSTEMS);
    for (int i = 0; i < system_count; i++) {
        RtMidiInPtr scanner = listener->scanners[i];
        if (scanner && !wanted)
            rtmidi_in_free(scanner);
        scanner = !wanted ? NULL : scanner ? scanner : create_input(systems[i]);
        listener->scanners[i] = scanner;
        unsigned count = scanner ? rtmidi_get_port_count(scanner) : 0;
        for (unsigned number = 0; number < count && number < MAX_PORTS; number++) {
            char name[MAX_NAME_BYTES];
            if (rtmidi_get_port_name(scanner, number, name, &(int){sizeof name}) > 0)
                keep_open(listener, systems[i], number, name);
        }
    }
    for (midi_port *port = listener->ports; port < listener->ports + MAX_PORTS; port++) {
        if (port->input && !port->is_listed)
            close_port(port);
        port->is_listed = false;
    }
}

static void tend_ports(void *user)
{
    midi_listener *listener = user;
    bool was_wanted = false;
    for (int waited_ms = 0; !atomic_load(&listener->must_end); waited_ms += NAP_MS) {
        bool wanted = atomic_load(&listener->wanted);
        if (wanted != was_wanted || waited_ms >= SCAN_EVERY_MS) {
            scan(listener, wanted);
            waited_ms = 0;
        }
        was_wanted = wanted;
        thock_os_sleep_ms(NAP_MS);
    }
    scan(listener, false);
    atomic_store(&listener->has_ended, true);
}

static void free_listener(midi_listener *listener)
{
    for (size_t i = 0; i < MAX_PORTS; i++)
        thock_ring_free(&listener->ports[i].notes);
    free(listener);
}

midi_listener *midi_create(void)
{
    midi_listener *listener = calloc(1, sizeof *listener);
    if (!listener)
        return NULL;
    bool has_rings = true;
    for (size_t i = 0; i < MAX_PORTS; i++)
        has_rings &= thock_ring_init(&listener->ports[i].notes, NOTES_QUEUED, sizeof(midi_note));
    if (has_rings && (listener->thread = thock_os_start_thread(tend_ports, listener)))
        return listener;
    free_listener(listener);
    return NULL;
}

void midi_destroy(midi_listener *listener)
{
    if (!listener)
        return;
    atomic_store(&listener->must_end, true);
    for (int ms = 0; ms < LONGEST_ENDING_MS && !atomic_load(&listener->has_ended); ms++)
        thock_os_sleep_ms(1);
    /* A server that hangs holds the thread, which then keeps its memory. */
    if (!atomic_load(&listener->has_ended)) {
        thock_os_detach_thread(listener->thread);
        return;
    }
    thock_os_join_thread(listener->thread);
    free_listener(listener);
}

void midi_listen(midi_listener *listener, bool wanted)
{
    if (listener)
        atomic_store(&listener->wanted, wanted);
}

bool midi_take_note(midi_listener *listener, midi_note *note)
{
    for (size_t i = 0; listener && i < MAX_PORTS; i++) {
        while (thock_ring_read(&listener->ports[i].notes, note, 1) == 1) {
            if (note->pitch == listener->latest.pitch &&
                llabs(note->at_ns - listener->latest.at_ns) < ECHO_NS)
                continue;
            listener->latest = *note;
            return true;
        }
    }
    return false;
}

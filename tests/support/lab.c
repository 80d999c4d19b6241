#include "tests/support/lab.h"

#include "calib/os/clock.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "tests/support/cable.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <jack/jack.h>

enum { TRIES = 200, TRY_MS = 50 };

/* One name for all tests: JACK has room for eight, and frees a killed server's only on reuse. */
static const char JACK_NAME[] = "thock-test";

static process jack, pulseaudio, display, pipewire, session_manager, pulse_face, speakers, earbuds;

static void wait_for(const process *server, const char *const *question)
{
    for (int attempt = 0; attempt < TRIES && process_is_running(server); attempt++) {
        if (process_run(question, 10).exit_code == 0)
            return;
        thock_os_sleep_ms(TRY_MS);
    }
    fail_msg("the server did not start:\n%s", read_whole_file(server->err_path, NULL));
}

static void ignore_message(const char *message)
{
    (void)message;
}

process *lab_start_jack(int sample_rate, int period_frames)
{
    char rate[16], period[16];
    thock_print_to(rate, sizeof rate, "%d", sample_rate);
    thock_print_to(period, sizeof period, "%d", period_frames);
    jack = START("jackd", "-n", JACK_NAME, "-R", "-S", "-d", "dummy", "-r", rate, "-p", period);
    setenv("JACK_DEFAULT_SERVER", JACK_NAME, 1);
    /* JACK's own tools are in another package on each Debian. */
    jack_set_error_function(ignore_message);
    jack_client_t *visitor = NULL;
    for (int attempt = 0; attempt < TRIES && !visitor && process_is_running(&jack); attempt++) {
        thock_os_sleep_ms(TRY_MS);
        visitor = jack_client_open("visitor", JackNoStartServer, NULL);
    }
    require(visitor, "JACK did not start:\n%s", read_whole_file(jack.err_path, NULL));
    jack_client_close(visitor);
    return &jack;
}

process *lab_start_pulseaudio(void)
{
    return lab_start_pulseaudio_at(44100);
}

process *lab_start_pulseaudio_at(int sample_rate)
{
    char address[256], module[512], sink[128];
    thock_print_to(sink, sizeof sink, "module-null-sink sink_name=loop rate=%d format=float32le",
                   sample_rate);
    const char *socket = scratch_path("pulse.socket");
    thock_print_to(address, sizeof address, "unix:%s", socket);
    thock_print_to(module, sizeof module, "module-native-protocol-unix socket=%s auth-anonymous=1",
                   socket);
    setenv("PULSE_SERVER", address, 1);
    use_alsa_devices(true);
    pulseaudio = START("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1",
                       "--disable-shm=yes", "-L", module, "-L", sink);
    wait_for(&pulseaudio, (const char *const[]){"pactl", "info", NULL});
    return &pulseaudio;
}

static const char PIPEWIRE_SETTINGS[] = SOURCE_FOLDER "/tests/support/pipewire";
#define ALSA_SETTINGS SOURCE_FOLDER "/tests/support/alsa"

static process start_output(const char *id, const char *name, const char *delay_s)
{
    char sink[256];
    thock_print_to(sink, sizeof sink, "media.class=Audio/Sink node.name=%s node.description=%s", id,
                   name);
    process output = START("pw-loopback", "--delay", delay_s, "--capture-props", sink,
                           "--playback-props", "node.target=air node.dont-reconnect=true");
    wait_for(&output, (const char *const[]){"pactl", "get-sink-mute", id, NULL});
    return output;
}

/* scripts/with-sound-servers finds PipeWire's own ALSA plug-in. Without it, thock goes through
 * PulseAudio's. */
static void use_pipewire_plug_in(void)
{
    const char *plug_in = getenv("THOCK_TEST_PIPEWIRE_PLUG_IN");
    use_alsa_devices(true);
    if (!plug_in || !*plug_in)
        return;
    char text[1024];
    thock_print_to(text, sizeof text, "pcm_type.pipewire.lib \"%s\"\n", plug_in);
    const char *library_settings = scratch_write_text("plug_in.conf", text);
    thock_print_to(text, sizeof text, "%s:%s:" ALSA_SETTINGS "/pipewire.conf",
                   getenv("ALSA_CONFIG_PATH"), library_settings);
    setenv("ALSA_CONFIG_PATH", text, 1);
}

process *lab_start_pipewire(int block_frames)
{
    char block[16], address[256];
    thock_print_to(block, sizeof block, "%d", block_frames);
    thock_print_to(address, sizeof address, "unix:%s", scratch_path("pulse/native"));
    setenv("PULSE_SERVER", address, 1);
    unsetenv("PIPEWIRE_RUNTIME_DIR");
    unsetenv("PIPEWIRE_REMOTE");
    unsetenv("PULSE_RUNTIME_PATH");
    setenv("XDG_STATE_HOME", scratch_path("state"), 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
    use_pipewire_plug_in();

    /* The test's own home holds the settings, so that none of the machine's cards is opened. */
    assert_int_equal(RUN("cp", "-rT", PIPEWIRE_SETTINGS, scratch_path(".config")).exit_code, 0);
    pipewire = START("pipewire");
    wait_for(&pipewire, (const char *const[]){"pw-metadata", "-n", "settings", "0",
                                              "clock.force-quantum", block, NULL});
    /* WirePlumber 0.5 passes over the Lua among them, and has a profile for this instead. */
    session_manager = strstr(RUN("wireplumber", "--help").out, "--profile")
                          ? START("wireplumber", "--profile", "policy")
                          : START("wireplumber");
    pulse_face = START("pipewire-pulse");
    wait_for(&pulse_face,
             (const char *const[]){"pw-link", "air:monitor_FL", "microphone:input_FL", NULL});
    speakers = start_output("speakers", "\"" LAB_SPEAKERS "\"", "0.02");
    wait_for(&pulse_face, (const char *const[]){"pactl", "set-default-sink", "speakers", NULL});
    wait_for(&pulse_face, (const char *const[]){"pactl", "set-default-source", "microphone", NULL});
    require(!*RUN("pactl", "list", "short", "cards").out,
            "the test's server has opened a real card");
    return &pipewire;
}

void lab_connect_earbuds(void)
{
    earbuds = start_output("earbuds", "\"Earbuds \\\"Pro\\\"\"", "0.17");
}

void lab_disconnect_earbuds(void)
{
    process_stop(&earbuds);
}

process *lab_start_display(int width, int height)
{
    char size[32], name[16];
    thock_print_to(size, sizeof size, "%dx%dx24", width, height);
    display =
        START("Xvfb", "-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp", "-noreset");
    const char *number = "";
    for (int attempt = 0; attempt < TRIES && !strchr(number, '\n'); attempt++) {
        thock_os_sleep_ms(TRY_MS);
        number = read_whole_file(display.out_path, NULL);
    }
    require(*number, "Xvfb did not start:\n%s", read_whole_file(display.err_path, NULL));
    thock_print_to(name, sizeof name, ":%ld", strtol(number, NULL, 10));
    setenv("DISPLAY", name, 1);
    /* Software OpenGL would take every core. */
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
    return &display;
}

int lab_stop(void **state)
{
    (void)state;
    cable_unplug();
    process *servers[] = {&jack,       &pulseaudio,      &display,  &earbuds, &speakers,
                          &pulse_face, &session_manager, &pipewire, NULL};
    for (process **server = servers; *server; server++)
        process_stop(*server);
    unsetenv("PULSE_SERVER");
    use_alsa_devices(false);
    unsetenv("DISPLAY");
    return 0;
}

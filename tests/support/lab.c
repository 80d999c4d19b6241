#include "tests/support/lab.h"

#include "calib/os/clock.h"
#include "calib/support/text.h"
#include "tests/support/cable.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

enum { TRIES = 200, TRY_MS = 50 };

/* One name for all tests: JACK has room for eight, and frees a killed server's only on reuse. */
static const char JACK_NAME[] = "thock-test";

static process jack, pulseaudio, display;

static void wait_for(const process *server, const char *const *question)
{
    for (int attempt = 0; attempt < TRIES && process_is_running(server); attempt++) {
        if (process_run(question, 10).exit_code == 0)
            return;
        thock_os_sleep_ms(TRY_MS);
    }
    fail_msg("the server did not start:\n%s", read_whole_file(server->err_path, NULL));
}

process *lab_start_jack(int sample_rate, int period_frames)
{
    char rate[16], period[16];
    thock_print_to(rate, sizeof rate, "%d", sample_rate);
    thock_print_to(period, sizeof period, "%d", period_frames);
    jack = START("jackd", "-n", JACK_NAME, "-R", "-S", "-d", "dummy", "-r", rate, "-p", period);
    setenv("JACK_DEFAULT_SERVER", JACK_NAME, 1);
    wait_for(&jack, (const char *const[]){"jack_lsp", NULL});
    return &jack;
}

process *lab_start_pulseaudio(void)
{
    char address[256], module[512];
    const char *socket = scratch_path("pulse.socket");
    thock_print_to(address, sizeof address, "unix:%s", socket);
    thock_print_to(module, sizeof module, "module-native-protocol-unix socket=%s auth-anonymous=1",
                   socket);
    setenv("PULSE_SERVER", address, 1);
    use_alsa_devices(true);
    pulseaudio =
        START("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--disable-shm=yes",
              "-L", module, "-L", "module-null-sink sink_name=loop rate=44100 format=float32le");
    wait_for(&pulseaudio, (const char *const[]){"pactl", "info", NULL});
    return &pulseaudio;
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
    process_stop(&jack);
    process_stop(&pulseaudio);
    process_stop(&display);
    unsetenv("PULSE_SERVER");
    use_alsa_devices(false);
    unsetenv("DISPLAY");
    return 0;
}

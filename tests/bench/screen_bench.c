/* The window under Xvfb with no GPU: what it costs, and how well it stamps a key. */
#include "calib/os/clock.h"
#include "calib/support/summary.h"
#include "tests/support/cable.h"
#include "tests/support/desktop.h"
#include "tests/support/lab.h"
#include "tests/support/robot_player.h"

#include <stdio.h>
#include <time.h>

enum { RATE = 48000, PERIOD_FRAMES = 256, DELAY_MS = 100, WARM_UP_MS = 2000, TIMED_MS = 5000 };
enum { MAX_TAPS = 256, EXIT_LIMIT_S = 10 };

static double cpu_seconds(const process *child)
{
    clockid_t clock = CLOCK_PROCESS_CPUTIME_ID;
    struct timespec used = {0};
    clock_getcpuclockid(child->id, &clock);
    clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static void print_cost(const process *thock, const char *page)
{
    desktop_wait_for(page);
    thock_os_sleep_ms(WARM_UP_MS);
    double before_s = cpu_seconds(thock);
    thock_os_sleep_ms(TIMED_MS);
    printf("%-18s %4.1f%% of a core\n", page, 1e5 * (cpu_seconds(thock) - before_s) / TIMED_MS);
}

static void measure_costs(void)
{
    process thock = START_THOCK("--device", "cable");
    desktop_find_window();
    print_cost(&thock, "Home");
    desktop_press("Return");
    robot_press_on("Add", "Down");
    desktop_press("Return");
    print_cost(&thock, "Output");
    static const char *const TO_THE_BALL[] = {"Return", "Return", "space", "space", "Tab", "space"};
    for (size_t key = 0; key < sizeof TO_THE_BALL / sizeof *TO_THE_BALL; key++)
        desktop_press(TO_THE_BALL[key]);
    print_cost(&thock, "Sight (running)");
    static const char *const TO_THE_CLOCKS[] = {"Escape", "Left", "Return", "Up", "Return"};
    for (size_t key = 0; key < sizeof TO_THE_CLOCKS / sizeof *TO_THE_CLOCKS; key++)
        desktop_press(TO_THE_CLOCKS[key]);
    print_cost(&thock, "Clocks");
    process_stop(&thock);
}

/* The errors include the robot's own lateness, and X's. */
static void measure_stamps(void)
{
    process thock = START_THOCK("screen", "--step", "sound", "--device", "cable", "--json");
    desktop_find_window();
    robot_tap_to_clicks();
    json_t *taps = json_at(answer_of(process_wait(&thock, EXIT_LIMIT_S), 0), "asynchronies");
    double errors_ms[MAX_TAPS];
    size_t count = 0;
    for (; count < json_array_size(taps) && count < MAX_TAPS; count++)
        errors_ms[count] = number_at(json_array_get(taps, count), "ms") - DELAY_MS;
    thock_summary error = thock_summarize(errors_ms, count);
    printf("%zu taps, stamped %+.2f to %+.2f ms from the truth; median %+.2f, SD %.2f\n", error.n,
           error.min, error.max, error.median, error.sd);
}

int main(void)
{
    lab_start_display(1920, 1080);
    lab_start_jack(RATE, PERIOD_FRAMES);
    cable_plug((cable_path){.delay_frames = DELAY_MS * RATE / 1000.0});
    measure_costs();
    measure_stamps();
    return desktop_stop(NULL);
}

/* The four clocks on a JACK loop of known delay, at full speed and in slow motion. */
#include "tests/support/cable.h"
#include "tests/support/lab.h"

#include <stdio.h>

enum { RATE = 48000, PERIOD_FRAMES = 256, DELAY_FRAMES = 1920 };

static void show(process_result run)
{
    (void)printf("\n%s%s", run.out, run.err);
}

int main(void)
{
    lab_start_jack(RATE, PERIOD_FRAMES);
    cable_plug((cable_path){.delay_frames = DELAY_FRAMES, .noise_rms = 1e-3});
    (void)printf("The true round trip is %.3f ms.\n",
                 1000.0 * (DELAY_FRAMES + PERIOD_FRAMES) / RATE);
    show(RUN_THOCK("clocks", "--device", "cable"));
    show(RUN_THOCK("clocks", "--device", "cable", "--clock", "render", "--time-scale", "0.2"));
    show(RUN_THOCK("measure", "--device", "cable"));
    return lab_stop(NULL);
}

/* Which output the system plays on. It opens no stream, and so keeps no output awake. */
#ifndef MEASURE_FOLLOW_SYSTEM_OUTPUT_H
#define MEASURE_FOLLOW_SYSTEM_OUTPUT_H

#include <stdbool.h>

typedef struct system_output system_output;

/* NULL when memory runs out. Use it on one thread. Closing takes NULL. */
system_output *system_output_open(void);
void system_output_close(system_output *output);

/* Waits up to `limit_ms` for another output to be chosen, and says whether one was. With 0 it is
 * cheap enough for every frame. It finds a sound server again that has been restarted. */
bool system_output_wait(system_output *output, double limit_ms);

/* As a profile names it. "" while neither a sound server nor Windows names one. */
const char *system_output_name(const system_output *output);

#endif

#include "measure/device/endpoint.h"

#include "calib/support/text.h"
#include "calib/support/units.h"

/* The fill and the position are read a moment apart, and the engine may take a block in between. */
static const double ENGINE_PERIOD_MS = 10;

audio_bus wasapi_bus(const char *enumerator)
{
    char start[sizeof "BTH"];
    thock_copy_text(start, sizeof start, enumerator);
    if (thock_same_ignoring_case(start, "BTH")) /* BTHENUM, BTHHFENUM and BTHLEDEVICE */
        return AUDIO_BUS_BLUETOOTH;
    /* Under a maker's own enumerator, such as INTELAUDIO, a headset may be either. */
    return thock_same_ignoring_case(enumerator, "USB") ||
                   thock_same_ignoring_case(enumerator, "HDAUDIO")
               ? AUDIO_BUS_WIRED
               : AUDIO_BUS_UNKNOWN;
}

double wasapi_output_latency_ms(wasapi_position clock, double written_ms, double queued_ms)
{
    /* A position stays at 0 until the first sample is heard, however old it is. */
    if (clock.position == 0 || clock.frequency == 0)
        return NAN;
    double heard_ms = 1000 * (double)clock.position / (double)clock.frequency + clock.age_ms;
    double latency_ms = written_ms - heard_ms;
    return latency_ms < queued_ms - ENGINE_PERIOD_MS ? NAN : fmax(latency_ms, queued_ms);
}

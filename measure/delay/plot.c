#include "measure/delay/plot.h"

static const double LEAD_MS = 10, TAIL_MS = 70;

void delay_plot_response(thock_signal wave, double direct_lag, double sample_rate,
                         delay_estimate *estimate)
{
    double earliest = 0, latest = 0;
    for (size_t i = 0; i < estimate->arrival_count; i++) {
        earliest = fmin(earliest, estimate->arrivals[i].after_frames);
        latest = fmax(latest, estimate->arrivals[i].after_frames);
    }
    thock_span shown = {llround(direct_lag + earliest) - whole_frames(LEAD_MS, sample_rate),
                        llround(direct_lag + latest) + whole_frames(TAIL_MS, sample_rate)};
    double peak = thock_signal_peak_in(wave, shown);
    int64_t step = (int64_t)(thock_span_frames(shown) / DELAY_PLOT_POINTS) + 1;

    delay_plot *plot = &estimate->plot;
    plot->after_frames = (double)shown.first + (double)(step - 1) / 2 - direct_lag;
    plot->step_frames = (double)step;
    plot->count = 0;
    for (int64_t first = shown.first; peak > 0 && first < shown.end; first += step) {
        thock_signal part = thock_signal_view(wave, (thock_span){first, first + step});
        plot->values[plot->count++] =
            (float)(thock_signal_at(part, thock_signal_peak_frame(part)) / peak);
    }
}

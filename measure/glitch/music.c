#include "measure/glitch/music.h"

#include "calib/support/array.h"
#include "calib/support/units.h"

bool is_block_length(int64_t frames, int64_t slack_frames, double sample_rate)
{
    enum { SMALL_UNIT = 128, LARGE_UNIT = 512, MAX_UNITS = 8 };
    static const double periods_ms[] = {5, 10, 20, 40};
    for (int64_t exact = frames - slack_frames; exact <= frames + slack_frames; exact++) {
        int64_t unit = exact > MAX_UNITS * SMALL_UNIT ? LARGE_UNIT : SMALL_UNIT;
        if (exact % unit == 0 && exact <= MAX_UNITS * unit)
            return true;
        for (size_t i = 0; i < THOCK_COUNT(periods_ms); i++)
            if (exact == llround(frames_from_ms(periods_ms[i], sample_rate)))
                return true;
    }
    return false;
}

void music_report(music_search *search, glitch found, music_proof proof)
{
    found.is_faint = proof == PROOF_WEAK;
    /* A silence is judged again at each lower limit, and only the last verdict counts. */
    search->doubts->natural[found.kind] +=
        (proof == PROOF_NONE) - (found.span.first < search->natural_end[found.kind]);
    search->natural_end[found.kind] = proof == PROOF_NONE ? found.span.end : 0;
    search->doubts->weak[found.kind] += found.is_faint;
    if (proof != PROOF_NONE)
        glitch_log_add(search->log, search->channel, found);
}

void music_drop_doubted(music_doubts *doubts, glitch_log *log)
{
    uint32_t kinds = 0;
    for (int kind = 0; kind < GLITCH_KIND_COUNT; kind++) /* some true faults fail the tests, too */
        if (doubts->weak[kind] && 4 * doubts->natural[kind] >= doubts->weak[kind])
            kinds |= 1U << kind;
    for (const glitch *found = log->items; found < log->items + log->listed; found++)
        if (found->kind == GLITCH_DROPOUT && found->is_faint && kinds >> GLITCH_DROPOUT & 1)
            music_add_rest(doubts, found->span);
    glitch_log_drop_faint(log, kinds);
}

bool is_stepped(thock_signal signal)
{
    const double small_share = 0.1, min_small_steps = 0.6;
    const int64_t piece_frames = 256; /* so that an onset does not dwarf all that is before it */
    double small_steps = 0;
    for (int64_t first = signal.first; first < thock_signal_span(signal).end;
         first += piece_frames) {
        thock_signal piece = thock_signal_view(signal, span_from(first, piece_frames + 1));
        double power = 0, last_step = 0;
        for (size_t i = 1; i < piece.count; i++)
            power += square(piece.samples[i] - piece.samples[i - 1]) / (double)piece.count;
        for (size_t i = 1; i < piece.count; i++) {
            double step = piece.samples[i] - piece.samples[i - 1];
            small_steps +=
                square(step) <= square(small_share) * power ||
                fabs(step - last_step) < square(small_share) * square(small_share) * fabs(step);
            last_step = step;
        }
    }
    return small_steps > min_small_steps * (double)signal.count;
}

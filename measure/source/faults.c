/* Apart from the decoders, since the window links this and on Windows must start without their
 * DLLs. */
#include "measure/source/sound_file.h"

void sound_notify_of(const sound_faults *faults, const char *path, thock_notices *notices)
{
    if (faults->has_unfinished_header)
        THOCK_NOTIFY_WITH(notices, NOTICE_UNFINISHED_HEADER, .text = {path});
    if (faults->lead_ms > 0)
        THOCK_NOTIFY_WITH(notices, NOTICE_CODEC_DELAY, .number = {faults->lead_ms}, .text = {path});
    if (faults->is_cut && !faults->has_lost_time)
        THOCK_NOTIFY_WITH(notices, NOTICE_TRUNCATED, .text = {path});
    else if (faults->is_damaged || faults->has_lost_time)
        THOCK_NOTIFY_WITH(notices, NOTICE_DAMAGED, .number = {faults->has_lost_time},
                          .text = {path});
    else if (faults->jumps > 0)
        THOCK_NOTIFY_WITH(notices, NOTICE_TIMESTAMPS_JUMP, .number = {(double)faults->jumps},
                          .text = {path});
    if (faults->ends_early_s > 0 && !faults->is_cut)
        THOCK_NOTIFY_WITH(notices, NOTICE_SOUND_ENDS_EARLY, .number = {faults->ends_early_s},
                          .text = {path});
    if (faults->has_non_numbers)
        THOCK_NOTIFY_WITH(notices, NOTICE_NOT_A_NUMBER, .text = {path});
}

thock_status sound_time_uncertainty(const sound_faults *faults, const char *path,
                                    double *uncertainty_ms, thock_error *error)
{
    *uncertainty_ms = faults->lead_ms + faults->rounding_ms;
    if (faults->has_lost_time)
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "%s is damaged, and does not say how much sound it has lost, so nothing "
                          "in it can be timed. Copy the file again, or record anew.",
                          path);
    return THOCK_OK;
}

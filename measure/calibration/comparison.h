/* The difference between two outputs, with no taps: each one's round trip through the same
 * microphone, whose own latency then cancels. */
#ifndef MEASURE_CALIBRATION_COMPARISON_H
#define MEASURE_CALIBRATION_COMPARISON_H

#include "measure/loopback/loopback.h"

#include <thock/profile.h>

typedef enum { COMPARED_NEW, COMPARED_USUAL } compared_side;

/* A delay can differ from one start of a stream to the next, so each side takes as many starts as
 * fit in the time: cancel its loopback once that is up. */
enum {
    COMPARED_SIDES = 2,
    COMPARISON_MOST_STARTS = 7,
    COMPARISON_FEWEST_STARTS = 3,
    COMPARISON_SECONDS = 25
};

/* {0} has neither side. */
typedef struct {
    bool measured[COMPARED_SIDES];
    loopback_result results[COMPARED_SIDES];
    const char *doubts[COMPARED_SIDES]; /* static text for a player, or NULL */
    bool reuses_usual;
} output_comparison;

/* THOCK_NO_DEVICE, with the reason for a player, if this input cannot serve. */
thock_status comparison_check_microphone(const audio_device *input, thock_error *error);

/* Takes a side's loopback and its warnings, in place of an earlier one. It is refused, with the
 * reason, if its input cannot serve or is not the other side's, or if it has too few starts. */
thock_status comparison_add(output_comparison *comparison, compared_side side,
                            const loopback_result *result, const thock_notices *notices,
                            thock_error *error);

/* Once the new side is measured: whether that profile has a round trip through the same microphone
 * already. The comparison is then complete, and saving leaves that profile alone. */
bool comparison_reuse(output_comparison *comparison, const char *usual_name);

bool comparison_is_complete(const output_comparison *comparison);
bool comparison_is_simulated(const output_comparison *comparison);

/* The profile of that name, with this side's round trip in it as saving would leave it. */
thock_profile comparison_profile(const output_comparison *comparison, compared_side side,
                                 const char *name);

/* Saves both round trips. THOCK_BAD_ARGUMENT if the names are one, and the errors of
 * loopback_save. Neither is saved if a profile's file does not load. */
thock_status comparison_save(const output_comparison *comparison, const char *new_name,
                             const char *usual_name, thock_notices *notices, thock_error *error);

#endif

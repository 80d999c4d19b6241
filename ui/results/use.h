/* A switch of all games, as text and as JSON. */
#ifndef UI_RESULTS_USE_H
#define UI_RESULTS_USE_H

#include "calib/games/switch.h"

typedef struct {
    char text[4 * THOCK_PROFILE_TEXT_BYTES];
} use_words;

/* Such as: Sound comes 180 ± 2 ms later on “earbuds” than on “wired”. Empty for an absent one. */
use_words use_difference_words(const thock_difference *difference, const char *from,
                               const char *to);

void use_print(const thock_switch *result, bool details);
json_t *use_json(const thock_switch *result);

#endif

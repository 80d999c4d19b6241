/* A player's machine: a home of its own, profiles, and games in their usual places. */
#ifndef TESTS_SUPPORT_SET_UPS_H
#define TESTS_SUPPORT_SET_UPS_H

#include "calib/games/switch.h"

/* A new home with the profiles "wired" (sound -15 ms), "earbuds" (165) and "tv" (85, and a picture
 * 60 ms later), osu!lazer at -7 ms and ITGmania at -9. A cmocka set-up function. */
int enter_players_home(void **state);

void save_set_up(const char *name, double audio_ms, double video_ms, double reported_ms);

/* The name in the scratch folder of a path below the home. */
thock_path in_home(const char *place);

/* Writes a file at a path below the home, and returns where it is. */
const char *install(const char *place, const char *text);

/* The judging key, as the game uses it now. */
double offset_ms(const char *id);

/* Changes that key as the game itself would. */
void tune_in_game(const char *id, double value_ms);

#define assert_offsets(osu_ms, itg_ms)                     \
    do {                                                   \
        assert_near(offset_ms("osu-lazer"), osu_ms, 1e-6); \
        assert_near(offset_ms("itgmania"), itg_ms, 1e-6);  \
    } while (0)

#endif

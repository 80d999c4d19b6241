/* Profiles as the pages find, show and calibrate them. */
#ifndef UI_SCREEN_PAGES_PROFILE_VIEW_H
#define UI_SCREEN_PAGES_PROFILE_VIEW_H

#include "calib/games/difference.h"
#include "ui/results/calibration_words.h"
#include "ui/screen/app.h"

enum { MAX_PROFILES = 200 };

/* In the order of their names. Of one that does not load, there is only the name. */
typedef struct {
    thock_profile items[MAX_PROFILES];
    bool loads[MAX_PROFILES];
    int count;
} profile_list;

thock_status profile_list_read(profile_list *profiles, thock_error *error);

/* It has no name if the output has none. */
thock_profile profile_of_output(const char *output);

/* Whether it names a real output; and whether it may take figures that were measured on `output`.
 */
bool profile_is_tied(const thock_profile *profile);
bool profile_suits(const thock_profile *profile, const char *output);

/* THOCK_BAD_ARGUMENT if the name is that of another output's profile. */
thock_status profile_check_name(const char *name, const char *output, thock_error *error);

/* A profile against the quickest of the others. `sound` is absent if none can be compared. */
typedef struct {
    thock_figure sound;
    char other[THOCK_PROFILE_TEXT_BYTES];
} profile_lag;

profile_lag profile_lag_among(const thock_profile *profile, const profile_list *profiles);

typedef struct {
    char text[2 * THOCK_PROFILE_TEXT_BYTES];
} lag_text;

/* 175 ms later than “Speakers” */
lag_text lag_words(const profile_lag *lag);

/* As it is shown and graded: without thock's own queue. */
thock_figure profile_sound(const thock_profile *profile);

/* A panel for each offset that it has, side by side from the top of *area. */
void profile_draw_offsets(scene *frame, box *area, const thock_profile *profile);

/* Starts at that step, on the profile's own output. */
void profile_calibrate(app *ui, const char *name, calibration_step step);

/* The button that makes the missing measurement, and its action. `one` and `other` are the two
 * profiles that it would link. */
const char *missing_label(button_list *list, const thock_missing *missing);
void missing_measure(app *ui, const thock_missing *missing, const char *one, const char *other);

#endif

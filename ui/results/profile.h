/* A profile as text or JSON. */
#ifndef UI_RESULTS_PROFILE_H
#define UI_RESULTS_PROFILE_H

#include <jansson.h>
#include <stdbool.h>
#include <thock/profile.h>

/* The fields of its file, with `file` and `verdict`. */
json_t *profile_json(const thock_profile *profile);
void print_profile(const thock_profile *profile, bool details);

#endif

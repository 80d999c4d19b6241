/* A profile as text or JSON. */
#ifndef UI_RESULTS_PROFILE_H
#define UI_RESULTS_PROFILE_H

#include <jansson.h>
#include <stdbool.h>
#include <thock/profile.h>

/* The fields of its file, with `file` and `verdict`. */
json_t *profile_json(const thock_profile *profile);
void print_profile(const thock_profile *profile, bool details);

/* For a list: one that did not load has its name and `problem`. */
json_t *profile_entry_json(const thock_profile *profile, const thock_error *problem);
void print_profile_heading(void);
void print_profile_entry(const thock_profile *profile, const thock_error *problem);

#endif

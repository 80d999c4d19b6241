/* Which window the keys go to. */
#ifndef MEASURE_CAPTURE_CHOICE_H
#define MEASURE_CAPTURE_CHOICE_H

#include "measure/capture/desktop.h"
#include "measure/capture/listener.h"
#include "measure/capture/run.h"

/* The window of that title, in any letter case, or else the only one whose title holds it. */
thock_status capture_match_title(const capture_window *windows, size_t count, const char *title,
                                 capture_window *match, thock_error *error);

/* Refuses a window whose keys thock could neither press nor note. */
thock_status capture_check_reach(const capture_window *window, const capture_keys *keys,
                                 thock_error *error);

/* The window that `config` means. When this succeeds, that window has the focus. */
thock_status capture_choose_window(const capture_config *config, capture_desktop *desktop,
                                   capture_listener *listener, capture_window *window,
                                   thock_error *error);

#endif

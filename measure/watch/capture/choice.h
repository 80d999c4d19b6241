/* Which window the keys go to. */
#ifndef MEASURE_WATCH_CAPTURE_CHOICE_H
#define MEASURE_WATCH_CAPTURE_CHOICE_H

#include "measure/watch/capture/desktop.h"
#include "measure/watch/capture/listener.h"
#include "measure/watch/capture/run.h"

/* The window of that title, in any letter case, or else the only one whose title holds it. */
thock_status watch_match_title(const watch_window *windows, size_t count, const char *title,
                               watch_window *match, thock_error *error);

/* The window that `config` means. When this succeeds, that window has the focus. */
thock_status watch_choose_window(const watch_config *config, watch_desktop *desktop,
                                 watch_listener *listener, watch_window *window,
                                 thock_error *error);

#endif

/* All of libthock. Positive always means late. */
#ifndef THOCK_THOCK_H
#define THOCK_THOCK_H

#include <thock/api.h>
#include <thock/frame_clock.h>
#include <thock/mixer.h>
#include <thock/profile.h>
#include <thock/song_clock.h>
#include <thock/status.h>
#include <thock/taps.h>
#include <thock/time.h>
#include <thock/trace.h>
#include <thock/version.h>

#endif

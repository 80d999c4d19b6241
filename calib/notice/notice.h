/* What a result has to say beside its figures: an id, and the facts that go into its words.
 * ui/notices holds the words. */
#ifndef CALIB_NOTICE_NOTICE_H
#define CALIB_NOTICE_NOTICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
#include "calib/notice/ids/calibration.inc"
#include "calib/notice/ids/clocks.inc"
#include "calib/notice/ids/command.inc"
#include "calib/notice/ids/delay.inc"
#include "calib/notice/ids/device.inc"
#include "calib/notice/ids/games.inc"
#include "calib/notice/ids/glitch.inc"
#include "calib/notice/ids/plays.inc"
#include "calib/notice/ids/source.inc"
#include "calib/notice/ids/sync.inc"
#include "calib/notice/ids/trace.inc"
#include "calib/notice/ids/watch.inc"
#include "calib/notice/ids/window.inc"
    NOTICE_COUNT
} notice_id;

enum { NOTICE_NUMBERS = 6, NOTICE_TEXTS = 3, NOTICES_LISTED = 32, NOTICES_TEXT_BYTES = 4096 };

typedef struct {
    double number[NOTICE_NUMBERS];
    const char *text[NOTICE_TEXTS]; /* names and paths; NULL reads as "" */
} notice_facts;

/* {0} is empty. It holds no pointer, so it may be copied. A notice that finds no room loses its
 * facts, but is still counted and still known to thock_has_notice. */
typedef struct {
    struct {
        notice_id id;
        double number[NOTICE_NUMBERS];
        uint16_t text_at[NOTICE_TEXTS];
    } items[NOTICES_LISTED];
    size_t count, unlisted;
    bool raised[NOTICE_COUNT];
    char texts[NOTICES_TEXT_BYTES];
    size_t text_bytes;
} thock_notices;

/* Adds a notice, unless it is there already with the same facts. `notices` may be NULL. */
void thock_notify_of(thock_notices *notices, notice_id id, notice_facts facts);

#define THOCK_NOTIFY(notices, id) thock_notify_of(notices, id, (notice_facts){.number = {0}})

/* THOCK_NOTIFY_WITH(notices, NOTICE_CUT_SHORT, .number = {at_s}, .text = {path}) */
#define THOCK_NOTIFY_WITH(notices, id, ...) \
    thock_notify_of(notices, id, (notice_facts){__VA_ARGS__})

/* The texts point into `notices`. */
notice_facts thock_notice_facts(const thock_notices *notices, size_t index);

void thock_add_notices(thock_notices *notices, const thock_notices *more);
bool thock_has_notice(const thock_notices *notices, notice_id id);

#endif

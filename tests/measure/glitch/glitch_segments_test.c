/* The naming of glitches, on segments that are written out. */
#include "calib/support/array.h"
#include "tests/support/spoilt.h"
#include "tests/support/test.h"

enum { NONE = GLITCH_KIND_COUNT, MOST = 5, LENGTH = 240000 };

#define HEARD(first, end, late, ...)                                               \
    {                                                                              \
        SEGMENT_MATCHED, {first, end}, late,                                       \
            .source_first = (first) - (late), .source_end = (end) - (late),        \
            .clear_frames = (end) - (first), .heard = (end) - (first), __VA_ARGS__ \
    }
#define PLAYS(first, end, late) HEARD(first, end, late, .error = 0)
#define SILENCE(first, end)                      \
    {                                            \
        SEGMENT_SILENT, {first, end}, .heard = 0 \
    }
#define OTHER(content, first, end, ...)    \
    {                                      \
        content, {first, end}, __VA_ARGS__ \
    }
#define VOICE(first, end) OTHER(SEGMENT_COVERED, first, end, .other_power = 0.5)

static const naming_rules loop = {48000, .length_frames = LENGTH, .sounding = {0, LENGTH}};
static const naming_rules effect = {48000, .length_frames = LENGTH, .sounding = {0, LENGTH - 9000}};
static const naming_rules bar = {48000, .length_frames = 96000, .sounding = {0, 96000}};
static const naming_rules hum = {48000, .length_frames = 24000, .sounding = {0, 24000}};
static const naming_rules shot = {48000, .length_frames = 96000, .sounding = {0, 96000},
                                  .dies_away = true};
static const naming_rules encoded = {48000, .length_frames = LENGTH, .sounding = {0, LENGTH},
                                     .is_altered = true};
static const naming_rules tone = {48000, .cycle_frames = 100};

static const struct {
    const char *name;
    const naming_rules *rules;
    int kind;
    int64_t at, frames, unchecked_frames;
    segment list[MOST];
} rows[] = {
    {"silence",
     &loop,
     GLITCH_DROPOUT,
     9000,
     512,
     0,
     {PLAYS(0, 9000, 0), SILENCE(9000, 9512), PLAYS(9512, 30000, 0)}},
    {"a wait with blurred edges",
     &loop,
     GLITCH_DROPOUT,
     9000,
     512,
     0,
     {PLAYS(0, 9000, 0), SILENCE(9000, 9490), PLAYS(9490, 30000, 512)}},
    {"a wait in a pause",
     &loop,
     GLITCH_DROPOUT,
     9000,
     14,
     0,
     {PLAYS(0, 9000, 0), HEARD(9000, 30000, 14, .follows_silence = true)}},
    {"a moment of quiet under a voice",
     &loop,
     NONE,
     0,
     0,
     5000,
     {PLAYS(0, 9000, 0), VOICE(9000, 11000), SILENCE(11000, 11100), VOICE(11100, 14000),
      PLAYS(14000, 30000, 0)}},
    {"a wait or a repeat under a voice",
     &loop,
     GLITCH_FAULT,
     14000,
     0,
     5000,
     {PLAYS(0, 9000, 0), VOICE(9000, 14000), PLAYS(14000, 30000, 512)}},
    {"a fade to silence",
     &loop,
     NONE,
     0,
     0,
     20000,
     {HEARD(0, 9000, 0, .has_faded = true), SILENCE(9000, 29000), PLAYS(29000, 50000, 0)}},
    {"lost frames",
     &loop,
     GLITCH_SKIP,
     9000,
     480,
     0,
     {PLAYS(0, 9000, 0), PLAYS(9000, 30000, -480)}},
    {"a block played twice",
     &loop,
     GLITCH_STUTTER,
     9000,
     256,
     0,
     {PLAYS(0, 9000, 0), PLAYS(9000, 30000, 256)}},
    {"a block in place of the next two",
     &loop,
     GLITCH_STUTTER,
     9000,
     256,
     0,
     {PLAYS(0, 9000, 0), OTHER(SEGMENT_REPEATED, 9000, 9512, .repeat_frames = 256),
      PLAYS(9512, 30000, 0)}},
    {"the old part of a ring",
     &loop,
     GLITCH_STUTTER,
     9000,
     300,
     0,
     {PLAYS(0, 9000, 0), PLAYS(9000, 9300, 4096), PLAYS(9300, 30000, 0)}},
    {"a later part for a moment",
     &loop,
     GLITCH_FAULT,
     9000,
     300,
     0,
     {PLAYS(0, 9000, 0), PLAYS(9000, 9300, -4096), PLAYS(9300, 30000, 0)}},
    {"a voice",
     &loop,
     NONE,
     0,
     0,
     5000,
     {PLAYS(0, 9000, 0), VOICE(9000, 14000), PLAYS(14000, 30000, 0)}},
    {"a voice that is like the source",
     &loop,
     NONE,
     0,
     0,
     5000,
     {PLAYS(0, 9000, 0), VOICE(9000, 11000), HEARD(11000, 11300, 700, .error = 20),
      VOICE(11300, 14000), PLAYS(14000, 30000, 0)}},
    {"a skip under a voice",
     &loop,
     GLITCH_SKIP,
     11000,
     480,
     5000,
     {PLAYS(0, 9000, 0), VOICE(9000, 11000), OTHER(SEGMENT_COVERED, 11000, 14000, .delay = -480),
      PLAYS(14000, 30000, -480)}},
    {"static",
     &loop,
     GLITCH_FAULT,
     9000,
     5000,
     5000,
     {PLAYS(0, 9000, 0),
      OTHER(SEGMENT_REPLACED, 9000, 14000, .other_power = 1, .is_replaced = true),
      PLAYS(14000, 30000, 0)}},
    {"a burst",
     &loop,
     NONE,
     0,
     0,
     256,
     {PLAYS(0, 9000, 0), VOICE(9000, 9256), PLAYS(9256, 30000, 0)}},
    {"a burst after a codec",
     &encoded,
     NONE,
     0,
     0,
     0,
     {PLAYS(0, 9000, 0), VOICE(9000, 9256), PLAYS(9256, 30000, 0)}},
    {"a loop that joins",
     &loop,
     NONE,
     0,
     0,
     0,
     {PLAYS(0, LENGTH, 0), PLAYS(LENGTH, 300000, LENGTH)}},
    {"a gap at a loop point",
     &loop,
     GLITCH_DROPOUT,
     LENGTH,
     1440,
     0,
     {PLAYS(0, LENGTH + 1440, 0), PLAYS(LENGTH + 1440, 300000, LENGTH + 1440)}},
    {"a long wait at a loop point",
     &loop,
     NONE,
     0,
     0,
     72000,
     {PLAYS(0, LENGTH, 0), SILENCE(LENGTH, LENGTH + 72000),
      PLAYS(LENGTH + 72000, 2 * LENGTH + 72000, LENGTH + 72000)}},
    {"a loop that loses its end",
     &loop,
     GLITCH_SKIP,
     LENGTH - 512,
     512,
     0,
     {PLAYS(0, LENGTH - 512, 0), PLAYS(LENGTH - 512, 300000, LENGTH - 512)}},
    {"a loop that loses its start",
     &loop,
     GLITCH_SKIP,
     LENGTH,
     512,
     0,
     {PLAYS(0, LENGTH, 0), PLAYS(LENGTH, 300000, LENGTH - 512)}},
    {"an effect, played again later",
     &effect,
     NONE,
     0,
     0,
     0,
     {PLAYS(0, 290000, 0), PLAYS(290000, 330000, 290000)}},
    {"a piece with a rest at its end, and then a wait",
     &effect,
     NONE,
     0,
     0,
     20000,
     {PLAYS(0, 260000, 0), PLAYS(260000, 300000, 260000)}},
    {"an effect, started again early",
     &effect,
     NONE,
     0,
     0,
     0,
     {PLAYS(0, 40000, 0), PLAYS(40000, 90000, 40000)}},
    {"a piece with a rest at its end, which loses that and more",
     &effect,
     GLITCH_SKIP,
     LENGTH - 24000,
     24000,
     0,
     {PLAYS(0, LENGTH - 24000, 0), PLAYS(LENGTH - 24000, 300000, LENGTH - 24000)}},
    {"a wait after a short loop",
     &bar,
     NONE,
     0,
     0,
     14400,
     {PLAYS(0, 110400, 0), PLAYS(110400, 150000, 110400)}},
    {"a wait after a very short loop",
     &hum,
     NONE,
     0,
     0,
     4800,
     {PLAYS(0, 28800, 0), PLAYS(28800, 50000, 28800)}},
    {"a very short loop that loses its end",
     &hum,
     GLITCH_SKIP,
     18000,
     6000,
     0,
     {PLAYS(0, 18000, 0), PLAYS(18000, 40000, 18000)}},
    {"a shot, just after its own end",
     &shot,
     NONE,
     0,
     0,
     0,
     {PLAYS(0, 97440, 0), PLAYS(97440, 150000, 97440)}},
    {"a jump in a held note",
     &loop,
     GLITCH_FAULT,
     9000,
     0,
     0,
     {PLAYS(0, 9000, 0), HEARD(9000, 30000, 26, .is_guess = true)}},
    {"a jump in a tone",
     &tone,
     GLITCH_SKIP,
     9000,
     70,
     0,
     {PLAYS(0, 9000, 0), PLAYS(9000, 30000, 30)}},
    {"tones that start afresh",
     &tone,
     GLITCH_FAULT,
     9000,
     0,
     0,
     {PLAYS(0, 9000, 0), HEARD(9000, 30000, 0, .restarts = 1)}},
};

static void each_seam_has_its_name(void **state)
{
    (void)state;
    for (size_t i = 0; i < THOCK_COUNT(rows); i++) {
        size_t count = 0;
        while (count < MOST && rows[i].list[count].span.end)
            count++;
        seam named = name_seam(rows[i].rules, rows[i].list, count, false);
        int kind = named.has_glitch ? (int)named.found.kind : NONE;
        require(kind == rows[i].kind && named.found.span.first == rows[i].at &&
                    named.found.frames == rows[i].frames &&
                    (int64_t)thock_span_frames(named.unchecked) == rows[i].unchecked_frames &&
                    named.next == count - 1,
                "%s: kind %d of %lld at %lld, %zu unchecked, next %zu", rows[i].name, kind,
                (long long)named.found.frames, (long long)named.found.span.first,
                thock_span_frames(named.unchecked), named.next);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_seam_has_its_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

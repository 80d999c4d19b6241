/* A player's recent plays, as fields and in words. */
#ifndef UI_RESULTS_PLAYS_H
#define UI_RESULTS_PLAYS_H

#include "measure/plays/plays.h"
#include "ui/fields/fields.h"

#define PLAY_ROWS(X)                                                              \
    X(file, TEXT, play->file.text, NULL)                                          \
    X(date, TEXT, date_of(play->time_s).text, "Played", .is_main = true)          \
    X(mode, TEXT, play->is_mania ? "mania" : "standard", "Mode", .is_main = true) \
    X(hits, COUNT, play->hits, "Hits", .is_main = true)                           \
    X(mean_ms, NUMBER, play->mean_ms, "Mean", UNIT_MS, .is_main = true)           \
    X(sd_ms, NUMBER, play->sd_ms, "SD", UNIT_MS, .is_main = true)                 \
    X(title, TEXT, play->title, "Song", .is_main = true)
DECLARE_FIELDS(PLAY, PLAY_ROWS);

#define PLAYS_ROWS(X)                                                                       \
    X(game, TEXT, game->id, NULL)                                                           \
    X(verdict, TEXT, describe_plays(result).text, NULL)                                     \
    X(offset_ms, NUMBER, result->offset_ms, "Hits are late by", UNIT_MS,                    \
      .margin = &PLAYS.uncertainty_ms, .is_main = true)                                     \
    X(uncertainty_ms, NUMBER, result->margin_ms, NULL, UNIT_MS)                             \
    X(ci95_ms, RANGE,                                                                       \
      (result->offset_ms - result->margin_ms, result->offset_ms + result->margin_ms), NULL, \
      UNIT_MS)                                                                              \
    X(sd_ms, NUMBER, result->sd_ms, "Spread (SD)", UNIT_MS)                                 \
    X(needs_change, FLAG, result->needs_change, NULL)                                       \
    X(has_record, FLAG, result->has_record, NULL)                                           \
    X(plays, LIST, (result->count, play_json(&result->plays[i])), "Plays", .inner = PLAY.rows)
DECLARE_FIELDS(PLAYS, PLAYS_ROWS);
json_t *plays_json(const thock_game *game, const plays_result *result);

/* "Your hits are 24 ± 6 ms late over your last 8 plays", and whether that calls for a change. */
prose describe_plays(const plays_result *result);

/* Which plays were taken, where thock has no record of the game's offset; else "". */
prose describe_plays_taken(const plays_result *result);

#endif

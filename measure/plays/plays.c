/* Loads the player's latest replays on the present offset, finds their common lag by
 * cross-correlation, pairs presses with notes around it, and averages the plays' mean errors. */
#include "measure/plays/plays.h"

#include "calib/games/history.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    FEWEST_HITS = 50,
    FEWEST_MOVED = 2,     /* one play alone may be of a beatmap that is badly timed */
    MOST_EXAMINED = 1000, /* replays opened in search of the player's own */
    NAMES_COMPARED = 50,
    CLOCK_SLACK_S = 2
};

/* In 387 plays by three people, a person's mean moved between plays and between days by these
 * shares of their hits' SD. The interval covered the mean of their next 20 plays 96% of the time.
 */
static const double PLAY_WANDER = 0.35, DAY_WANDER = 0.2, SDS_IN_95_PERCENT = 2;
static const double SDS_IN_A_STEP = 3;
static const double MIN_MARGIN_MS = 1; /* frames are stamped no finer */

/* The game counts a slider whose head was missed as hit, so the shares never quite agree. */
static const double MAX_SHARE_GAP = 0.2;

/* In an even stream, each note's neighbour fits nearly as well: of n notes, n - 1 do. */
static const double MAX_RUNNER_UP_HEIGHT = 0.95;
static const double MIN_OWN_HEIGHT = 0.7; /* below it, a play was made on another offset */

typedef struct {
    const plays_request *request;
    osu_store *store;
    char player[OSU_PLAYER_BYTES];
    struct loaded_play {
        osu_replay replay;
        osu_chart chart;
        lag_histogram correlation;
        size_t index; /* in the store */
    } loaded[PLAYS_MOST];
    size_t count;
    size_t loaded_as[PLAYS_MOST]; /* where in `loaded` each timed play is */
} play_reader;

static bool is_lazer(const thock_game *game)
{
    return strcmp(game->id, "osu-lazer") == 0;
}

bool game_keeps_plays(const thock_game *game)
{
    return is_lazer(game) || strcmp(game->id, "osu-stable") == 0;
}

/* The caller frees bytes->data after true. */
static bool read_replay_file(const play_reader *reader, size_t index, thock_bytes *bytes,
                             osu_replay *header)
{
    double time_s;
    if (thock_read_file(store_replay(reader->store, index, &time_s).text, OSU_MAX_FILE_BYTES, bytes,
                        NULL) != THOCK_OK)
        return false;
    if (parse_replay_header((const uint8_t *)bytes->data, bytes->size, header))
        return true;
    free(bytes->data);
    return false;
}

/* For a player who is not signed in, or signs in by e-mail: the commonest of the latest names. */
static void find_player(play_reader *reader, thock_notices *notices)
{
    char names[NAMES_COMPARED][OSU_PLAYER_BYTES];
    size_t count = 0, most = 0;
    for (size_t i = 0; i < min_size(store_replay_count(reader->store), NAMES_COMPARED); i++) {
        thock_bytes bytes;
        osu_replay header;
        if (!read_replay_file(reader, i, &bytes, &header))
            continue;
        free(bytes.data);
        memcpy(names[count++], header.player, sizeof header.player);
        size_t same = 0;
        for (size_t other = 0; other < count; other++)
            same += thock_same_ignoring_case(names[other], header.player);
        if (same > most)
            memcpy(reader->player, header.player, sizeof header.player);
        most = max_size(most, same);
    }
    if (most < count)
        THOCK_NOTIFY_WITH(notices, NOTICE_PLAYER_ASSUMED, .text = {reader->player});
}

static thock_status open_game(play_reader *reader, const char *path, thock_notices *notices,
                              thock_error *error)
{
    const thock_game *game = reader->request->game;
    thock_settings settings;
    thock_status status = thock_settings_read(path, game->syntax, &settings, error);
    if (status != THOCK_OK)
        return status;
    char adjusts[8];
    thock_path songs;
    (void)thock_settings_text(&settings, "", "Username", reader->player, sizeof reader->player);
    (void)thock_settings_text(&settings, "", "AutomaticallyAdjustBeatmapOffset", adjusts,
                              sizeof adjusts);
    (void)thock_settings_text(&settings, "", "BeatmapDirectory", songs.text, sizeof songs.text);
    thock_settings_free(&settings);
    if (thock_same_ignoring_case(adjusts, "True"))
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "%s adjusts each beatmap's offset by itself, which hides the error. Turn "
                          "that off under Settings > Audio, and play five songs.",
                          game->name);

    /* Under Wine, a folder such as D:\Songs is none of this system's. */
    bool is_absolute = songs.text[0] == '/' || (songs.text[0] && songs.text[1] == ':');
    if (!is_absolute || thock_os_path_kind(songs.text) != THOCK_PATH_FOLDER)
        songs = thock_path_beside(path, songs.text[0] && !is_absolute ? songs.text : "Songs");
    status = store_open(thock_path_beside(path, ".").text, is_lazer(game) ? NULL : songs.text,
                        reader->request->progress, &reader->store, error);
    if (status == THOCK_OK && (!reader->player[0] || strchr(reader->player, '@')))
        find_player(reader, notices);
    return status;
}

static void unload(play_reader *reader)
{
    while (reader->count > 0) {
        free(reader->loaded[--reader->count].replay.presses);
        free(reader->loaded[reader->count].chart.notes);
    }
}

/* Adds the play to those loaded, or counts why not. */
static thock_status load_play(play_reader *reader, size_t index, plays_result *result,
                              thock_error *error)
{
    struct loaded_play *play = &reader->loaded[reader->count];
    thock_bytes bytes;
    if (!read_replay_file(reader, index, &bytes, &play->replay)) {
        result->damaged++;
        return THOCK_OK;
    }
    bool is_own = thock_same_ignoring_case(play->replay.player, reader->player);
    replay_status read =
        is_own ? parse_replay((const uint8_t *)bytes.data, bytes.size, &play->replay) : REPLAY_READ;
    free(bytes.data);
    result->damaged += read == REPLAY_DAMAGED;
    result->unknown += read == REPLAY_UNKNOWN;
    if (!is_own || read != REPLAY_READ)
        return THOCK_OK;

    play->chart = (osu_chart){0};
    thock_status status = store_read_chart(reader->store, play->replay.chart, &play->chart, error);
    if (status == THOCK_OK && play->chart.mode == play->replay.mode) {
        play->index = index;
        play->correlation = correlate_play(&play->replay, &play->chart);
        reader->count++;
        return THOCK_OK;
    }
    free(play->replay.presses);
    free(play->chart.notes);
    result->unknown += status == THOCK_OK;
    result->without_chart += status == THOCK_NOT_FOUND;
    return status == THOCK_NOT_FOUND ? THOCK_OK : status;
}

/* The peak of the newest plays' summed correlation: where to centre the matching, which would
 * otherwise pair a press that is far off with the next note. *runner_up is another peak nearly as
 * high, or that same one. */
static size_t find_peak(const play_reader *reader, size_t count, size_t *runner_up)
{
    lag_histogram sum = {0};
    size_t peak = LAG_REACH_MS;
    for (size_t bin = 0; bin < LAG_BINS; bin++)
        for (size_t i = 0; i < count; i++)
            sum.bins[bin] += reader->loaded[i].correlation.bins[bin];
    for (size_t bin = 0; bin < LAG_BINS; bin++)
        peak = sum.bins[bin] > sum.bins[peak] ? bin : peak;
    *runner_up = peak;
    for (size_t bin = 1; bin + 1 < LAG_BINS; bin++)
        if (bin != peak && sum.bins[bin] > MAX_RUNNER_UP_HEIGHT * sum.bins[peak] &&
            sum.bins[bin] > sum.bins[bin - 1] && sum.bins[bin] > sum.bins[bin + 1])
            *runner_up = bin;
    return peak;
}

static size_t count_newest(const play_reader *reader, size_t peak, bool near_peak)
{
    size_t count = 0;
    while (count < reader->count &&
           (reader->loaded[count].correlation.bins[peak] >= MIN_OWN_HEIGHT) == near_peak)
        count++;
    return count;
}

/* How many plays are on today's offset. If the newest agree on another than the rest, it was
 * changed behind thock's back, and the rest would have that change made again. */
static size_t count_current(const play_reader *reader)
{
    size_t runner_up,
        moved = count_newest(reader, find_peak(reader, reader->count, &runner_up), false);
    return moved >= FEWEST_MOVED &&
                   count_newest(reader, find_peak(reader, moved, &runner_up), true) >= FEWEST_MOVED
               ? moved
               : reader->count;
}

static thock_status time_plays(play_reader *reader, size_t count, size_t peak, plays_result *result,
                               thock_error *error)
{
    result->count = 0;
    result->hits = (lag_histogram){0};
    result->unmatched = reader->count - count;
    for (size_t i = 0; i < count; i++) {
        const struct loaded_play *play = &reader->loaded[i];
        play_hits hits;
        if (!match_play(&play->replay, &play->chart, (double)peak - LAG_REACH_MS, &hits))
            return THOCK_OUT_OF_MEMORY(error);
        if (hits.count < FEWEST_HITS || play->correlation.bins[peak] < MIN_OWN_HEIGHT ||
            fabs(hits.share - play->replay.hit_share) > MAX_SHARE_GAP) {
            result->unmatched++;
            continue;
        }
        reader->loaded_as[result->count] = i;
        timed_play *timed = &result->plays[result->count++];
        *timed = (timed_play){.is_mania = play->replay.mode == OSU_MANIA,
                              .hits = hits.count,
                              .mean_ms = hits.mean_ms,
                              .sd_ms = hits.sd_ms};
        timed->file = store_replay(reader->store, play->index, &timed->time_s);
        thock_copy_text(timed->title, sizeof timed->title, play->chart.title);
        for (size_t bin = 0; bin < LAG_BINS; bin++)
            result->hits.bins[bin] += hits.errors.bins[bin];
    }
    return THOCK_OK;
}

/* A smaller change shows only in the means, as a step that is more than a person wanders. Returns
 * how many plays follow the clearest one, or all. Too few to answer from are not split off. */
static size_t count_since_step(const plays_result *result)
{
    double count = (double)result->count, sum_ms = 0, sd_ms = 0, newer_ms = 0;
    for (size_t i = 0; i < result->count; i++) {
        sum_ms += result->plays[i].mean_ms;
        sd_ms += result->plays[i].sd_ms / count;
    }
    size_t since = result->count;
    double clearest = SDS_IN_A_STEP;
    for (size_t i = 1; i + FEWEST_MOVED <= result->count; i++) {
        double newer = (double)i, older = count - newer;
        newer_ms += result->plays[i - 1].mean_ms;
        double wander_ms =
            sd_ms * hypot(PLAY_WANDER * sqrt(1 / newer + 1 / older), DAY_WANDER * sqrt(2));
        double sds =
            fabs(newer_ms / newer - (sum_ms - newer_ms) / older) / fmax(wander_ms, MIN_MARGIN_MS);
        if (i >= PLAYS_FEWEST && sds > clearest) {
            clearest = sds;
            since = i;
        }
    }
    return since;
}

static void summarize(plays_result *result)
{
    double count = (double)result->count, squares = 0;
    for (size_t i = 0; i < result->count; i++) {
        result->offset_ms += result->plays[i].mean_ms / count;
        result->sd_ms += result->plays[i].sd_ms / count;
    }
    for (size_t i = 0; i < result->count; i++)
        squares += pow(result->plays[i].mean_ms - result->offset_ms, 2);
    /* Plays that differ by more than people's usually do widen it. */
    double between_ms = fmax(PLAY_WANDER * result->sd_ms, sqrt(squares / (count - 1)));
    result->margin_ms =
        fmax(SDS_IN_95_PERCENT * hypot(between_ms / sqrt(count), DAY_WANDER * result->sd_ms),
             MIN_MARGIN_MS);
    result->needs_change = fabs(result->offset_ms) > result->margin_ms;
}

static thock_status read_periods(play_reader *reader, const thock_periods *periods,
                                 plays_result *result, thock_error *error)
{
    /* A play that is dated ahead would be counted again after a correction. */
    double now_s = (double)time(NULL) + CLOCK_SLACK_S;
    size_t wanted =
        min_size(reader->request->last ? reader->request->last : PLAYS_USUAL, PLAYS_MOST);
    size_t examined = 0, peak = 0, runner_up = 0;
    thock_status status = THOCK_OK;
    for (size_t i = 0; i < store_replay_count(reader->store) && reader->count < wanted &&
                       examined < MOST_EXAMINED && status == THOCK_OK;
         i++) {
        double time_s;
        (void)store_replay(reader->store, i, &time_s);
        if (time_s > 0 && time_s <= now_s && thock_periods_hold(periods, (int64_t)time_s)) {
            status = load_play(reader, i, result, error);
            examined++;
        }
    }
    if (status == THOCK_OK) {
        size_t current = count_current(reader);
        peak = find_peak(reader, current, &runner_up);
        status = time_plays(reader, current, peak, result, error);
        size_t since = count_since_step(result);
        if (status == THOCK_OK && since < result->count)
            status = time_plays(reader, reader->loaded_as[since], peak, result, error);
    }
    unload(reader);
    if (status != THOCK_OK || result->count < PLAYS_FEWEST)
        return status == THOCK_OK ? THOCK_NOT_READY : status;
    if (runner_up != peak)
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "These plays fit an error of %+d ms as well as one of %+d ms. Play a few "
                          "songs with other tempos.",
                          (int)peak - LAG_REACH_MS, (int)runner_up - LAG_REACH_MS);
    summarize(result);
    return THOCK_OK;
}

static void note_passed_over(const plays_result *result, thock_notices *notices)
{
    const struct {
        notice_id id;
        size_t count;
    } reasons[] = {{NOTICE_REPLAYS_DAMAGED, result->damaged},
                   {NOTICE_REPLAYS_UNKNOWN, result->unknown},
                   {NOTICE_REPLAYS_WITHOUT_CHART, result->without_chart},
                   {NOTICE_REPLAYS_UNMATCHED, result->unmatched}};
    for (size_t i = 0; i < THOCK_COUNT(reasons); i++)
        if (reasons[i].count > 0)
            THOCK_NOTIFY_WITH(notices, reasons[i].id, .number = {(double)reasons[i].count});
}

/* The offset moves picture and judging together, so someone who plays by eye may not follow it.
 * Correcting again would then never end. */
static void judge_last_correction(const thock_game *game, double corrected_late_ms,
                                  plays_result *result, thock_notices *notices)
{
    if (corrected_late_ms == 0 || result->offset_ms / corrected_late_ms <= 0.5)
        return;
    /* Hits that are much further out than before have another cause, such as a new output. */
    if (fabs(result->offset_ms) > 1.5 * fabs(corrected_late_ms) + 2 * result->margin_ms)
        return;
    result->correction_ignored = true;
    result->needs_change = false;
    THOCK_NOTIFY_WITH(notices, NOTICE_CORRECTION_IGNORED, .number = {fabs(corrected_late_ms)},
                      .text = {game->id});
}

thock_status read_plays(const plays_request *request, plays_result *result, thock_notices *notices,
                        thock_error *error)
{
    memset(result, 0, sizeof *result);
    const thock_game *game = request->game;
    thock_game_history history;
    thock_status status = thock_read_history(game, request->settings_path, &history, error);
    if (status != THOCK_OK)
        return status;
    play_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return THOCK_OUT_OF_MEMORY(error);
    reader->request = request;
    status = open_game(reader, history.path.text, notices, error);
    if (status == THOCK_OK) {
        result->has_record = !thock_periods_hold(&history.periods, 1);
        status = read_periods(reader, &history.periods, result, error);
        note_passed_over(result, notices);
    }
    if (status == THOCK_OK)
        judge_last_correction(game, history.corrected_late_ms, result, notices);
    store_close(reader->store);
    free(reader);
    if (status == THOCK_NOT_READY)
        return THOCK_FAIL(error, status,
                          "%zu of your plays in %s can be timed%s, and %d are needed. Play a few "
                          "more songs, in standard or mania.",
                          result->count, game->name,
                          result->has_record ? " since its offset last changed" : "", PLAYS_FEWEST);
    return status;
}

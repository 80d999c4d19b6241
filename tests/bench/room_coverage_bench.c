/* How often the ± covers the direct sound, through loudspeakers and rooms at 48 kHz:
 *
 *     room_coverage_bench [TRIALS [FIRST_SEED [FOLDER]]]
 *
 * FOLDER/rooms may hold measured impulse responses, and FOLDER/sounds any sounds. Without them the
 * rooms and the voices are all made up. A trial depends on its seed and those files alone. */
#include "calib/support/array.h"
#include "calib/support/summary.h"
#include "calib/support/text.h"
#include "measure/dsp/resample.h"
#include "measure/source/sound_file.h"
#include "tests/support/notices.h"
#include "tests/support/room_trial.h"
#include "tests/support/test.h"

#include <glob.h>
#include <stdio.h>

enum { USUAL_TRIALS = 200, MAX_FILES = 100, SOUND_KINDS = 2, ROOM_KINDS = 2, TREATMENTS = 3 };
enum { WIDE_MS = 10 };
enum { ROWS = SOUND_KINDS * ROOM_KINDS * TREATMENTS };

typedef struct {
    glob_t names;
    thock_signal signals[MAX_FILES];
    double longest_s;
} file_set;

static void find_files(file_set *set, const char *folder, const char *kind)
{
    char pattern[1024];
    thock_print_to(pattern, sizeof pattern, "%s/%s/*", folder, kind);
    require(glob(pattern, 0, NULL, &set->names) == 0, "no files match %s", pattern);
}

/* The first channel of one of the files, which is read when it is first drawn. */
static thock_signal draw_file(file_set *set, thock_random *random, const char **name)
{
    size_t index = thock_random_below(random, min_size(set->names.gl_pathc, MAX_FILES));
    thock_signal *signal = &set->signals[index];
    const char *path = set->names.gl_pathv[index];
    *name = strrchr(path, '/') + 1;
    if (signal->samples)
        return *signal;
    sound_file *file;
    sound_format format;
    thock_error error;
    require(sound_open(path, &file, &format, &error) == THOCK_OK, "%s", error.message);
    *signal = thock_signal_new(
        thock_span_overlap((thock_span){0, format.frames},
                           (thock_span){0, frames_in(set->longest_s, format.sample_rate)}));
    sound_read_channel(file, 0, *signal);
    sound_close(file);
    if (format.sample_rate != ROOM_RATE)
        thock_signal_replace(signal, thock_resample(*signal, ROOM_RATE / format.sample_rate));
    return *signal;
}

/* A new signal: 1 to 3 s of a file, or all of a shorter one. */
static thock_signal draw_sound(file_set *sounds, thock_random *random, const char **name)
{
    if (!sounds->names.gl_pathc || thock_random_below(random, 5) == 0) {
        bool sung = thock_random_below(random, 2);
        *name = sung ? "singing" : "speech";
        return sung ? new_singing(random) : new_speech(random);
    }
    thock_signal whole = draw_file(sounds, random, name);
    size_t frames = min_size(whole.count, (size_t)(thock_random_between(random, 1, 3) * ROOM_RATE));
    whole.first = -(int64_t)thock_random_below(random, whole.count - frames + 1);
    return thock_signal_copy(whole, (thock_span){0, (int64_t)frames});
}

static test_room draw_room(file_set *rooms, bool diffuse, thock_random *random, const char **name)
{
    *name = diffuse ? "a diffuse room" : "a made-up room";
    if (diffuse)
        return new_diffuse_room(random);
    if (!rooms->names.gl_pathc || thock_random_below(random, 5) == 0)
        return new_direct_room(random);
    return new_measured_room(draw_file(rooms, random, name));
}

typedef struct {
    size_t tried, answered, wrong, unsteady, warned, wide;
    double *uncertainties_ms;
} tally;

static void run_trial(uint64_t seed, file_set *sounds, file_set *rooms, tally *rows)
{
    thock_random random = {seed};
    bool is_probe = thock_random_below(&random, 3) == 0;
    bool diffuse = thock_random_below(&random, 4) == 0;
    room_take take = {floor(thock_random_between(&random, 20, 450)),
                      thock_random_between(&random, is_probe ? 0 : 15, 40),
                      (recording_treatment)thock_random_below(&random, TREATMENTS)};
    const char *sound_name = "the probe", *room_name;
    thock_signal sound = is_probe ? new_probe(thock_random_between(&random, 1, 2), ROOM_RATE, seed)
                                  : draw_sound(sounds, &random, &sound_name);
    test_room room = draw_room(rooms, diffuse, &random, &room_name);
    thock_signal heard = record_in_room(sound, &room, take, &random);
    offline_outcome outcome = analyze_signals(sound, heard, ROOM_RATE);

    size_t kind = (is_probe ? 0U : ROOM_KINDS) + diffuse;
    tally *row = &rows[kind * TREATMENTS + take.treatment];
    const delay_reading *reading = &outcome.analysis.reading;
    row->tried++;
    if (outcome.status == THOCK_OK) {
        row->uncertainties_ms[row->answered++] = reading->uncertainty_ms;
        row->wide += reading->uncertainty_ms > WIDE_MS;
        row->unsteady +=
            noticed(&outcome.notices, "unstable") || noticed(&outcome.notices, "drift");
        row->warned += is_falsely_warned(&outcome);
        if (room_miss_ms(reading, &room, take) > 0) {
            row->wrong++;
            printf("  seed %llu, %s in %s: %.2f ± %.2f ms, not %.2f to %.2f\n",
                   (unsigned long long)seed, sound_name, room_name,
                   reading->delay_ms - take.lead_ms, reading->uncertainty_ms, room.earliest_ms,
                   room.latest_ms);
            fflush(stdout);
        }
    }
    thock_signal_free(&heard);
    thock_signal_free(&room.response);
    thock_signal_free(&sound);
}

static void print_rows(tally *rows)
{
    static const char *const treatments[] = {"none", "codec", "automatic gain"};
    printf("Simulated, at %d Hz. The delay never changes.\n", ROOM_RATE);
    printf(
        "sound  room     treatment       tried  answered  wrong  said to change  falsely warned  "
        "± over %d ms  "
        "median ± ms\n",
        WIDE_MS);
    for (size_t i = 0; i < ROWS; i++)
        printf("%-6s %-8s %-14s %6zu %9zu %6zu %15zu %15zu %13zu %12.2f\n",
               i < ROWS / 2 ? "probe" : "other",
               i / TREATMENTS % ROOM_KINDS ? "diffuse" : "ordinary", treatments[i % TREATMENTS],
               rows[i].tried, rows[i].answered, rows[i].wrong, rows[i].unsteady, rows[i].warned,
               rows[i].wide, thock_median(rows[i].uncertainties_ms, rows[i].answered));
}

int main(int argc, char **argv)
{
    size_t trials = argc > 1 ? strtoul(argv[1], NULL, 10) : USUAL_TRIALS;
    uint64_t first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    static file_set sounds = {.longest_s = 6}, rooms = {.longest_s = 1.2};
    if (argc > 3) {
        find_files(&sounds, argv[3], "sounds");
        find_files(&rooms, argv[3], "rooms");
    }
    static tally rows[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        rows[i].uncertainties_ms = calloc(trials + 1, sizeof(double));
        require(rows[i].uncertainties_ms, "out of memory");
    }
    for (size_t trial = 0; trial < trials; trial++)
        run_trial(first_seed + trial, &sounds, &rooms, rows);
    print_rows(rows);
    return 0;
}

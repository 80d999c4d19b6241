#include "tests/support/recall.h"

#include "tests/support/test.h"

#include <stdio.h>

enum { CLEAN = GLITCH_KIND_COUNT };

typedef enum { WITH_REFERENCE, ALONE, TONE } method;

static const struct {
    const char *name;
    method how;
    capture_path path;
} rows[RECALL_ROW_COUNT] = {
    {"reference, digital", WITH_REFERENCE, {.noise_rms = 1e-5}},
    {"reference, drifting",
     WITH_REFERENCE,
     {.late_frames = 0.37, .drift_ppm = 100, .noise_rms = 1e-3}},
    {"reference, analogue",
     WITH_REFERENCE,
     {.late_frames = 0.37, .drift_ppm = -50, .noise_rms = 2e-4, .is_analogue = true}},
    {"reference, more bass", WITH_REFERENCE, {.noise_rms = 1e-5, .bass_boost = 0.6}},
    {"reference, under a voice", WITH_REFERENCE, {.noise_rms = 1e-5}},
    {"reference, loop with shots", WITH_REFERENCE, {.noise_rms = 1e-5}},
    {"no reference", ALONE, {.noise_rms = 0}},
    {"one tone, analogue",
     TONE,
     {.late_frames = 0.37, .drift_ppm = 100, .noise_rms = 1e-3, .is_analogue = true}},
    {"two tones, drifting", TONE, {.late_frames = 0.37, .drift_ppm = 100, .noise_rms = 1e-4}},
};

const char *recall_row_name(recall_row row)
{
    return rows[row].name;
}

static bool is_sought(recall_row row, int kind)
{
    bool is_throughout = kind == GLITCH_DOUBLE_TRIGGER || kind == GLITCH_CLIPPING;
    if (kind > GLITCH_FAULT && kind != CLEAN) /* these trials have one channel */
        return false;
    if (rows[row].how == ALONE)
        return kind == GLITCH_DROPOUT || kind == GLITCH_STUTTER || kind == GLITCH_CLIPPING ||
               kind == CLEAN;
    return !is_throughout || rows[row].how == WITH_REFERENCE;
}

static thock_signal make_tones(recall_row row, double seconds, thock_random *random)
{
    double hz = exp(thock_random_between(random, log(100), log(10000)));
    thock_signal sound = make_tone(hz, seconds);
    if (row == RECALL_TWO_TONES) {
        thock_signal second = make_tone(hz * thock_random_between(random, 1.2, 1.8), seconds);
        thock_signal_add(sound, second, 0.7);
        thock_signal_free(&second);
    }
    return sound;
}

static thock_signal make_sound(recall_row row, const recall_config *config, uint64_t seed,
                               thock_random *random)
{
    if (rows[row].how == TONE)
        return make_tones(row, config->seconds, random);
    const thock_signal *given =
        config->sounds ? &config->sounds[seed % (uint64_t)config->sound_count] : NULL;
    thock_signal sound =
        given ? thock_signal_copy(*given, thock_signal_span(*given))
              : make_material((material)(seed % MATERIAL_COUNT), config->seconds, seed);
    for (size_t i = sound.count / 3; row == RECALL_LOOP_WITH_SHOTS && i < sound.count; i++)
        sound.samples[i] = sound.samples[i - sound.count / 3];
    return sound;
}

static void add_other_sound(recall_row row, thock_signal played, thock_random *random)
{
    if (row == RECALL_LOOP_WITH_SHOTS)
        add_shots(played, random);
    if (row != RECALL_UNDER_A_VOICE)
        return;
    thock_signal voice = make_material(SPEECH, (double)played.count / SPOILT_RATE / 3,
                                       thock_random_below(random, 1 << 30));
    thock_signal_fade(voice, SPOILT_RATE / 20);
    thock_signal_add(played, thock_signal_shifted(voice, (int64_t)voice.count), 0.5);
    thock_signal_free(&voice);
}

static void list_miss(recall_row row, uint64_t seed, int kind, fault made,
                      const glitch_result *result)
{
    printf("%s, seed %llu, %s of %lld at %lld%s: %.2f s unchecked;", rows[row].name,
           (unsigned long long)seed, kind == CLEAN ? "clean" : glitch_kind_name(made.kind),
           (long long)made.frames, (long long)made.at, made.delays ? ", delaying" : "",
           result->unmatched_s);
    for (size_t i = 0; i < min_size(result->log.listed, 3); i++)
        printf(" %s of %lld at %lld;", glitch_kind_name(result->log.items[i].kind),
               (long long)result->log.items[i].frames,
               (long long)result->log.items[i].span.first - SPOILT_LEAD_FRAMES);
    printf(" %zu in all\n", result->log.count);
}

static void run_trial(recall_row row, const recall_config *config, uint64_t seed, int kind,
                      recall_tally *sum)
{
    thock_random random = {(seed + 1) * 64 + (uint64_t)(kind == CLEAN ? 63 : kind)};
    thock_signal sound = make_sound(row, config, seed, &random);
    thock_signal heard = thock_signal_copy(sound, thock_signal_span(sound));
    fault made = random_fault(kind == CLEAN ? GLITCH_POP : (glitch_kind)kind, sound, &random);
    if (kind != CLEAN)
        spoil(&heard, made);
    add_other_sound(row, heard, &random);
    capture(&heard, rows[row].path, &random);

    glitch_audio recording = audio_of(&heard, 1), reference = audio_of(&sound, 1);
    glitch_config search = {.reference = rows[row].how == WITH_REFERENCE ? &reference : NULL};
    glitch_result result;
    bool has_result = glitch_find(&recording, &search, &result, NULL, NULL) == THOCK_OK;
    if (!has_result)
        result = (glitch_result){.unmatched_s = (double)heard.count / SPOILT_RATE};
    int right = 0, count = (int)(result.log.count - result.log.in_source_count);
    for (size_t i = 0; kind != CLEAN && i < result.log.listed; i++)
        right +=
            !result.log.items[i].in_source && is_fault(&result.log.items[i], made, rows[row].path);
    if (kind == CLEAN) {
        sum->false_alarms += count;
        sum->unchecked_s += result.unmatched_s;
        sum->clean_s += (double)sound.count / SPOILT_RATE;
    } else {
        sum->tried[kind]++;
        sum->all_tried++;
        sum->found[kind] += right > 0;
        sum->all_found += right > 0;
        sum->unnoticed += has_result && !count && checked_whole(glitch_evidence(&result).parts);
        sum->wrong_entries += count - right;
    }
    if (config->lists_misses && (count > right || !has_result || (kind != CLEAN && !right)))
        list_miss(row, seed, kind, made, &result);
    glitch_result_free(&result);
    thock_signal_free(&heard);
    thock_signal_free(&sound);
}

recall_tally recall_run(recall_row row, const recall_config *config)
{
    recall_tally sum = {0};
    for (int trial = 0; trial < config->trials; trial++)
        for (int kind = 0; kind <= CLEAN; kind++)
            if (is_sought(row, kind))
                run_trial(row, config, config->first_seed + (uint64_t)trial, kind, &sum);
    return sum;
}

#include "measure/watch/sound/search.h"

#include "measure/watch/common/agreement.h"
#include "measure/watch/sound/learn.h"
#include "measure/watch/sound/silence.h"

/* With fewer presses found than this, the keys may have sounds of their own. */
static const double NEARLY_ALL = 0.85;
enum { LEAST_PRESSES_OF_KEY = 5 };

static size_t found_in(const watch_take *take, const watch_sounds *sounds)
{
    double known[WATCH_MAX_PRESSES];
    return sounds->finding.outcome == WATCH_FOUND
               ? watch_keep_known(sounds->finding.delays, take->count, known)
               : 0;
}

static watch_sounds find_one_sound(const watch_take *take, const watch_flattened *flat,
                                   const watch_asset *asset)
{
    watch_sounds by_file = {.method = WATCH_BY_FILE};
    if (asset)
        by_file.finding = watch_find_asset(take, flat, asset);
    if (by_file.finding.outcome >= WATCH_FOUND)
        return by_file;
    watch_sounds sounds = {watch_find_in_silence(take), WATCH_BY_SILENCE};
    if (sounds.finding.outcome < WATCH_FOUND)
        sounds = (watch_sounds){watch_learn_sound(take, flat), WATCH_BY_LEARNING};
    return by_file.finding.outcome > sounds.finding.outcome ? by_file : sounds;
}

static watch_sounds find_by_key(const watch_take *take, const size_t *keys,
                                const watch_flattened *flat, const watch_asset *asset)
{
    watch_sounds all = {.finding.outcome = WATCH_NOTHING};
    for (size_t press = 0; press < take->count; press++)
        all.finding.delays[press] = NAN;
    for (size_t key = 0; key < WATCH_MAX_KEYS; key++) {
        watch_take own = *take;
        own.count = 0;
        for (size_t press = 0; press < take->count; press++)
            if (keys[press] == key)
                own.pressed[own.count++] = take->pressed[press];
        if (own.count < LEAST_PRESSES_OF_KEY || own.count == take->count)
            continue;
        watch_sounds sounds = find_one_sound(&own, flat, asset);
        if (sounds.finding.outcome > all.finding.outcome)
            all.finding.outcome = sounds.finding.outcome;
        if (sounds.finding.outcome != WATCH_FOUND)
            continue;
        all.method = sounds.method > all.method ? sounds.method : all.method;
        all.finding.doubt_ms = fmax(all.finding.doubt_ms, sounds.finding.doubt_ms);
        all.finding.hidden_ms = fmax(all.finding.hidden_ms, sounds.finding.hidden_ms);
        for (size_t press = 0, place = 0; press < take->count; press++)
            if (keys[press] == key)
                all.finding.delays[press] = sounds.finding.delays[place++];
    }
    return all;
}

watch_sounds watch_find_sounds(const watch_take *take, const size_t *keys, const watch_asset *asset)
{
    watch_flattened flat;
    watch_sounds sounds = {.finding.outcome = WATCH_NO_MEMORY};
    if (watch_flatten(take, &flat))
        sounds = find_one_sound(take, &flat, asset);
    if (sounds.finding.outcome != WATCH_NO_MEMORY &&
        (double)found_in(take, &sounds) < NEARLY_ALL * (double)take->count) {
        watch_sounds by_key = find_by_key(take, keys, &flat, asset);
        if (by_key.finding.outcome > sounds.finding.outcome ||
            found_in(take, &by_key) > found_in(take, &sounds))
            sounds = by_key;
    }
    watch_flattened_free(&flat);
    return sounds;
}

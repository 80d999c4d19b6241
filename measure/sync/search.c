/* Each cell's sharp changes are tried against the sound's onsets at every lag. The best cell leads
 * to the place that flashes, whose flashes are then the cues after which the sound is sought. A
 * pairing is kept from one stretch to the next, and a new one is sought only where none has a hit.
 */
#include "measure/sync/sync.h"

#include "calib/support/array.h"
#include "calib/support/summary.h"
#include "measure/dsp/resample.h"
#include "measure/effect/effect.h"
#include "measure/picture/picture.h"
#include "measure/sync/onsets.h"

#include <stdlib.h>
#include <string.h>

/* A stretch starts with the end of the one before, so that the last is never too short. */
static const double STRETCH_S = 60, OVERLAP_S = 15, SOUND_MARGIN_S = SYNC_LONGEST_MS / 1000.0 + 1;
enum { MOST_PICTURES = 7300, MOST_PAIRINGS = 6, LEAST_RATE = 22050 };

/* Some 300,000 cells and lags are tried, so chance gives e^-18 in under one stretch of 200. A place
 * that is known has only its lags tried. */
static const double NEW_EVIDENCE = 18, KNOWN_EVIDENCE = 9, NEARLY_BEST = 0.7, AN_ONSET = 0.3;

/* A sound is sought this far either side of its onset's lag; less where the next one is near. */
static const double WIDE_MS = 150, NARROW_MS = 65, NEARLY_ALL = 0.85;
enum { BATCH = 64, LEAST_BATCH = 16 };

/* A flash that follows so many times the usual pause between pictures has no known time. */
static const double LONGEST_PAUSE = 2.5, USUAL_FRAME_S = 1 / 60.0;

typedef struct {
    sync_pairing pairing;
    double lag_s;       /* at its latest flash */
    effect_asset sound; /* once it has been learned, so that every hit has the same start */
} tracked_pairing;

typedef struct {
    thock_signal held;            /* at the source's rate */
    thock_signal sound, strength; /* decimated to `sample_rate`, and its onsets */
    double sample_rate;
} track;

typedef struct {
    const sync_source *source;
    picture_reel reel;
    track tracks[SYNC_MAX_TRACKS];
    double done_s; /* flashes up to then have been counted */
    double end_s;  /* of the video; infinity until it is reached */
    tracked_pairing tracked[MOST_PAIRINGS];
    sync_outcome outcome;

    /* Of the flashes of the place in hand. */
    size_t count, firsts[MOST_PICTURES];
    double moments_s[MOST_PICTURES], lags_s[MOST_PICTURES], sounds_s[MOST_PICTURES],
        scratch[MOST_PICTURES];
} search;

static void raise_outcome(search *self, sync_outcome outcome)
{
    self->outcome = outcome > self->outcome ? outcome : self->outcome;
}

static bool load_sound(search *self, size_t index)
{
    track *own = &self->tracks[index];
    double rate = self->source->sample_rates[index];
    thock_span span = {
        llround(rate * fmax(0, self->reel.items[0].at_s - SOUND_MARGIN_S)),
        llround(rate * (self->reel.items[self->reel.count - 1].at_s + SOUND_MARGIN_S))};
    thock_span unread = {thock_signal_span(own->held).end, span.end};
    thock_signal_free(&own->sound);
    thock_signal_replace(&own->held, own->held.samples ? thock_signal_copy(own->held, span)
                                                       : thock_signal_new(span));
    if (!own->held.samples)
        return false;
    self->source->read_sound(self->source->user, index, thock_signal_view(own->held, unread));
    int factor = (int)fmax(1, floor(rate / LEAST_RATE));
    own->sample_rate = rate / factor;
    own->sound = factor == 1 ? thock_signal_copy(own->held, span)
                             : thock_decimate(own->held, factor,
                                              (thock_span){span.first / factor, span.end / factor});
    span.first = span.end - llround(rate * (OVERLAP_S + 2 * SOUND_MARGIN_S));
    thock_signal_replace(&own->held, thock_signal_copy(own->held, span));
    thock_signal_replace(&own->strength,
                         onset_strength(own->sound, own->sample_rate, picture_frame_s(self->reel)));
    if (thock_signal_peak(own->sound) > 0)
        raise_outcome(self, SYNC_UNRELATED);
    return own->held.samples && own->sound.samples && own->strength.samples;
}

static double median_of(search *self, const double *values)
{
    return thock_median(memcpy(self->scratch, values, self->count * sizeof *values), self->count);
}

/* Times the flashes from `first` on into `starts_s`. Returns how many of their sounds it found. */
static size_t time_batch(search *self, tracked_pairing *found, size_t first, size_t count,
                         double half_ms, double *starts_s)
{
    const track *own = &self->tracks[found->pairing.track];
    double rate = own->sample_rate;
    const double *sounds_s = self->sounds_s + first;
    thock_signal part =
        thock_signal_view(own->sound, (thock_span){llround(rate * (sounds_s[0] - 1)),
                                                   llround(rate * (sounds_s[count - 1] + 1))});
    effect_take take = {thock_signal_shifted(part, -part.first), rate, .count = count,
                        .is_paired = true};
    take.reach = effect_frames(&take, 2 * half_ms);
    for (size_t i = 0; i < count; i++)
        take.cues[i] = llround(rate * sounds_s[i]) - take.reach / 2 - part.first;
    if (part.count < (size_t)take.reach)
        return 0;
    effect_finding sounds =
        effect_find(&take, NULL, found->sound.sound.samples ? &found->sound : NULL);
    if (sounds.outcome != EFFECT_FOUND) {
        raise_outcome(self, sounds.outcome == EFFECT_NO_MEMORY ? SYNC_NO_MEMORY : SYNC_UNTIMED);
        return 0;
    }
    int64_t unheard =
        sounds.method == EFFECT_BY_FILE ? effect_first_audible(found->sound.sound) : 0;
    if (sounds.method == EFFECT_BY_LEARNING && !found->sound.sound.samples)
        found->sound = effect_mean_sound(&take, &sounds);
    found->pairing.error_ms = fmax(found->pairing.error_ms, sounds.error_ms);
    found->pairing.method =
        sounds.method > found->pairing.method ? sounds.method : found->pairing.method;
    size_t timed = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(starts_s[i]))
            starts_s[i] = ((double)(part.first + take.cues[i] - unheard) + sounds.delays[i]) / rate;
        timed += isnan(starts_s[i]) ? 0 : 1;
    }
    return timed;
}

/* Replaces each rough time in `sounds_s` from `first_new` on by the exact one, or by NaN. */
static void time_sounds(search *self, tracked_pairing *found, size_t first_new)
{
    for (size_t i = 0; i < self->count; i++)
        self->scratch[i] = i ? self->moments_s[i] - self->moments_s[i - 1] : INFINITY;
    thock_sort(self->scratch, self->count);
    double half_ms = clamp(450 * self->scratch[self->count / 4], NARROW_MS, WIDE_MS);
    size_t first = min_size(first_new, self->count - min_size(self->count, LEAST_BATCH));
    for (size_t batches = (self->count - first + BATCH - 1) / BATCH; batches > 0; batches--) {
        size_t count = (self->count - first) / batches;
        double starts_s[BATCH];
        for (size_t i = 0; i < count; i++)
            starts_s[i] = NAN;
        if ((double)time_batch(self, found, first, count, half_ms, starts_s) <
                NEARLY_ALL * (double)count &&
            half_ms > NARROW_MS)
            time_batch(self, found, first, count, NARROW_MS, starts_s);
        memcpy(self->sounds_s + first, starts_s, count * sizeof *starts_s);
        first += count;
    }
}

/* Fills `lags_s` and `sounds_s`, and notes whether a steady beat makes them ambiguous. */
static bool follow_lags(search *self, tracked_pairing *found)
{
    sync_pairing *pairing = &found->pairing;
    thock_signal strength = self->tracks[pairing->track].strength;
    if (!onset_follow(strength, self->moments_s, self->count, found->lag_s, self->lags_s))
        return false;
    for (size_t i = 0; i < self->count; i++)
        self->sounds_s[i] = self->moments_s[i] + self->lags_s[i];
    onset_aliases aliases =
        onset_find_aliases(strength, self->sounds_s, self->count, median_of(self, self->lags_s));
    if (pairing->hit_count == 0) {
        pairing->period_ms = 1000 * aliases.period_s;
        for (size_t i = 0; i < self->count; i++) {
            self->lags_s[i] += aliases.shift_s;
            self->sounds_s[i] += aliases.shift_s;
        }
    } else if (isnan(aliases.period_s)) { /* this stretch tells which beat it is */
        if (fabs(1000 * (median_of(self, self->lags_s) - found->lag_s)) > pairing->period_ms / 2)
            pairing->hit_count = 0;
        pairing->period_ms = NAN;
    }
    found->lag_s = self->lags_s[self->count - 1];
    return true;
}

static void add_hits(search *self, tracked_pairing *found, size_t first_new)
{
    sync_pairing *pairing = &found->pairing;
    delay_sample *hits = thock_grow(pairing->hits, &pairing->hit_capacity,
                                    pairing->hit_count + self->count, sizeof *hits);
    if (!hits) {
        raise_outcome(self, SYNC_NO_MEMORY);
        return;
    }
    pairing->hits = hits;
    const picture_grid *pictures = self->reel.items;
    for (size_t i = 0; i < self->count; i++)
        self->scratch[i] = self->moments_s[i] - pictures[self->firsts[i] - 1].at_s;
    double pause_s = thock_median(self->scratch, self->count),
           frame_s = picture_frame_s(self->reel);
    /* Some recorders save only the pictures that differ, and date each one rightly. */
    bool skips_stills = pause_s > LONGEST_PAUSE * frame_s,
         is_exact = self->source->is_dated_by_present;
    pairing->frame_ms =
        is_exact ? 0
                 : fmax(pairing->frame_ms,
                        1000 * (skips_stills ? USUAL_FRAME_S : fmax(frame_s, pause_s - 0.001)));
    for (size_t i = first_new; i < self->count; i++) {
        const picture_grid *picture = &pictures[self->firsts[i]];
        double due_s = picture->at_s + self->lags_s[i];
        if (isnan(self->sounds_s[i])) /* one whose sound falls outside the video was never there */
            pairing->flash_count -=
                due_s < NARROW_MS / 1000 || due_s > self->end_s - WIDE_MS / 1000;
        else if (is_exact || skips_stills ||
                 picture->at_s - picture[-1].at_s < LONGEST_PAUSE * pause_s)
            hits[pairing->hit_count++] =
                (delay_sample){picture->at_s, 1000 * (self->sounds_s[i] - picture->at_s)};
    }
}

/* Counts the place's flashes after `done_s` and times their sounds. False if it has no hit here. */
static bool follow(search *self, tracked_pairing *found, double done_s)
{
    sync_pairing *pairing = &found->pairing;
    size_t first_new = 0, hits_before = pairing->hit_count;
    self->count = picture_find_flashes(self->reel, &pairing->place, self->firsts);
    for (size_t i = 0; i < self->count; i++) {
        self->moments_s[i] = self->reel.items[self->firsts[i]].at_s;
        first_new += self->moments_s[i] <= done_s;
    }
    pairing->flash_count += self->count - first_new;
    if (first_new == self->count)
        return false;
    onset_fit fit =
        onset_best_lag(self->tracks[pairing->track].strength, self->moments_s, self->count);
    if (fit.evidence < KNOWN_EVIDENCE)
        return false;
    if (hits_before == 0) {
        found->lag_s = fit.lag_s;
        pairing->frame = self->reel.items[self->firsts[self->count / 2]];
    }
    if (!follow_lags(self, found)) {
        raise_outcome(self, SYNC_NO_MEMORY);
        return false;
    }
    time_sounds(self, found, first_new);
    add_hits(self, found, first_new);
    return pairing->hit_count != hits_before;
}

typedef struct {
    onset_fit fit;
    size_t cell, track;
} candidate;

/* Of the cells that fit nearly best, the one with the least lag: a note that travels to a line
 * keeps time all along its way. Its evidence is 0 if there is none. */
static candidate best_cell(search *self, const picture_changes *changes)
{
    candidate best = {0}, by_lag[SYNC_LONGEST_MS / 50 + 4] = {0};
    for (size_t cell = 0; cell < PICTURE_CELLS; cell++) {
        size_t count = picture_cell_changes(changes, cell, self->moments_s);
        for (size_t index = 0; count >= SYNC_LEAST_HITS && index < self->source->track_count;
             index++) {
            candidate own = {onset_best_lag(self->tracks[index].strength, self->moments_s, count),
                             cell, index};
            candidate *alike = &by_lag[(size_t)(fabs(own.fit.lag_s) * 1000 / 50)];
            *alike = own.fit.evidence > alike->fit.evidence ? own : *alike;
            best = own.fit.evidence > best.fit.evidence ? own : best;
        }
    }
    for (size_t i = 0; i < THOCK_COUNT(by_lag); i++)
        if (by_lag[i].fit.evidence >= fmax(NEW_EVIDENCE, NEARLY_BEST * best.fit.evidence))
            return by_lag[i];
    return (candidate){0};
}

static void free_tracked(tracked_pairing *found)
{
    free(found->pairing.hits);
    thock_signal_free(&found->sound.sound);
}

static void seek_pairing(search *self)
{
    picture_changes changes;
    if (!picture_find_changes(self->reel, &changes)) {
        raise_outcome(self, SYNC_NO_MEMORY);
        return;
    }
    candidate best = best_cell(self, &changes);
    size_t count = picture_cell_changes(&changes, best.cell, self->moments_s), anchors = 0;
    for (size_t i = 0; i < count && best.fit.evidence > 0; i++)
        if (onset_strength_at(self->tracks[best.track].strength,
                              self->moments_s[i] + best.fit.lag_s) > AN_ONSET)
            self->moments_s[anchors++] = self->moments_s[i];
    tracked_pairing found = {{.track = best.track,
                              .from_s = self->done_s > 0 ? self->reel.items[0].at_s : 0,
                              .period_ms = NAN},
                             .lag_s = 0};
    bool has_place = anchors >= SYNC_LEAST_HITS &&
                     picture_find_place(&changes, self->moments_s, anchors, &found.pairing.place);
    free(changes.marks);
    if (anchors >= SYNC_LEAST_HITS)
        raise_outcome(self, SYNC_ONLY_MOVEMENT);
    if (!has_place || !follow(self, &found, -INFINITY)) {
        free_tracked(&found);
        return;
    }
    tracked_pairing *room = &self->tracked[0];
    for (size_t i = 1; i < MOST_PAIRINGS; i++)
        room =
            self->tracked[i].pairing.hit_count < room->pairing.hit_count ? &self->tracked[i] : room;
    free_tracked(room);
    *room = found;
}

static void search_stretch(search *self)
{
    for (size_t index = 0; index < self->source->track_count; index++)
        if (!load_sound(self, index)) {
            raise_outcome(self, SYNC_NO_MEMORY);
            return;
        }
    bool holds = false;
    for (size_t i = 0; i < MOST_PAIRINGS; i++)
        if (self->tracked[i].pairing.place.count)
            holds |= follow(self, &self->tracked[i], self->done_s);
    if (!holds)
        seek_pairing(self);
}

static void search_all(search *self)
{
    picture_reel *reel = &self->reel;
    double last_s = -INFINITY;
    for (bool goes_on = true; goes_on && self->outcome != SYNC_NO_MEMORY;) {
        picture_grid *next = &reel->items[reel->count];
        goes_on = self->source->read_picture(self->source->user, next);
        if (goes_on && !(next->at_s > last_s && next->at_s >= 0))
            continue;
        if (!goes_on || reel->count == MOST_PICTURES ||
            next->at_s - reel->items[0].at_s > STRETCH_S) {
            self->end_s = goes_on ? INFINITY : last_s;
            if (reel->count >= 2)
                search_stretch(self);
            self->done_s = last_s;
            if (!goes_on)
                return;
            size_t first =
                min_size(reel->count,
                         max_size(picture_from(*reel, next->at_s - OVERLAP_S), reel->count / 2));
            reel->count -= first;
            memmove(reel->items, reel->items + first, (reel->count + 1) * sizeof *reel->items);
        }
        last_s = reel->items[reel->count++].at_s;
    }
}

sync_outcome sync_search(const sync_source *source, sync_pairing *pairing, double *seconds)
{
    *pairing = (sync_pairing){0};
    search *self = calloc(1, sizeof *self);
    if (!self)
        return SYNC_NO_MEMORY;
    self->source = source;
    self->reel.items = calloc(MOST_PICTURES + 1, sizeof *self->reel.items);
    raise_outcome(self, self->reel.items ? SYNC_SILENT : SYNC_NO_MEMORY);
    search_all(self);

    tracked_pairing *best = &self->tracked[0];
    for (size_t i = 1; i < MOST_PAIRINGS; i++)
        best =
            self->tracked[i].pairing.hit_count > best->pairing.hit_count ? &self->tracked[i] : best;
    raise_outcome(self, best->pairing.hit_count >= SYNC_LEAST_HITS ? SYNC_FOUND : SYNC_SILENT);
    *pairing = best->pairing;
    *seconds = fmax(0, self->done_s);
    best->pairing.hits = NULL;
    sync_outcome outcome = self->outcome;
    for (size_t i = 0; i < MOST_PAIRINGS; i++)
        free_tracked(&self->tracked[i]);
    for (size_t i = 0; i < SYNC_MAX_TRACKS; i++) {
        thock_signal_free(&self->tracks[i].held);
        thock_signal_free(&self->tracks[i].sound);
        thock_signal_free(&self->tracks[i].strength);
    }
    free(self->reel.items);
    free(self);
    return outcome;
}

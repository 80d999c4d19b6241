#include "calib/export/export.h"

#include "calib/export/engines.h"
#include "calib/export/locate.h"
#include "calib/export/traps.h"
#include "calib/export/values.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    const thock_export_request *request;
    const thock_game *game;
    thock_game_file file; /* empty for a type-in game */
    thock_export_plan *plan;
} planner;

/* How late a key's quantity is, and how that was summed; or what the profile lacks. */
typedef struct {
    double late_ms;
    char sum[192];
    const char *missing;
} quantity;

static bool has(const thock_figure *figure)
{
    return figure->method != THOCK_METHOD_NONE;
}

static thock_number_text ms_text(double ms)
{
    return thock_short_number(round(ms * 100) / 100);
}

static void describe_figure(char *text, size_t capacity, const char *subject,
                            const thock_figure *figure, bool is_offset)
{
    if (!has(figure))
        return;
    thock_append_to(text, capacity, "%s%s %s", text[0] ? " " : "", subject,
                    ms_text(fabs(figure->ms)).text);
    if (figure->margin_ms > 0)
        thock_append_to(text, capacity, " \xc2\xb1 %s",
                        thock_short_number(ceil(figure->margin_ms * 100) / 100).text);
    thock_append_to(text, capacity, " ms%s.",
                    !is_offset       ? ""
                    : figure->ms < 0 ? " early"
                                     : " late");
}

static bool uses_round_trip(const thock_game *game)
{
    for (size_t i = 0; i < thock_game_key_count(game); i++)
        if (game->keys[i].quantity == THOCK_QUANTITY_ROUND_TRIP ||
            game->keys[i].quantity == THOCK_QUANTITY_ROUND_TRIP_PAST_FIRST_KEY)
            return true;
    return false;
}

static void describe_request(const thock_export_request *request, thock_export_plan *plan)
{
    const thock_profile *profile = request->profile;
    if (!profile) {
        thock_print_to(plan->verdict, sizeof plan->verdict, "Your hits average %s ms %s.",
                       ms_text(fabs(request->played_late_ms)).text,
                       request->played_late_ms < 0 ? "early" : "late");
        return;
    }
    describe_figure(plan->verdict, sizeof plan->verdict, "Sound is", &profile->audio, true);
    describe_figure(plan->verdict, sizeof plan->verdict, "The picture is", &profile->video, true);
    if (uses_round_trip(request->game))
        describe_figure(plan->verdict, sizeof plan->verdict, "The round trip takes",
                        &profile->round_trip, false);
}

static quantity measured(const thock_figure *figure, const char *name, const char *missing)
{
    quantity result = {.late_ms = figure->ms, .missing = has(figure) ? NULL : missing};
    thock_print_to(result.sum, sizeof result.sum, "%s %s ms", name, ms_text(figure->ms).text);
    return result;
}

static void subtract(quantity *from, double ms, const char *name)
{
    from->late_ms -= ms;
    thock_append_to(from->sum, sizeof from->sum, ", less %s %s ms", name, ms_text(ms).text);
}

static void leave_out_reported(const planner *work, quantity *sound)
{
    const thock_game_traps *traps = work->game->traps;
    const thock_figure *reported = &work->request->profile->reported;
    if (!work->game->removes_reported ||
        (traps && traps->keeps_reported && traps->keeps_reported(&work->file, work->plan)))
        return;
    if (has(reported))
        subtract(sound, reported->ms, "the driver's reported");
    else
        thock_warn(&work->plan->warnings, "no_reported_latency",
                   "%s takes out the latency that the driver reports, but this profile does not "
                   "say how much that is. The whole delay is used, so hits may come out early: "
                   "correct that with --played-early-ms.",
                   work->game->name);
}

/* As the game will have it once the plan is applied. */
static double first_key_ms(const planner *work)
{
    const thock_game_key *key = &work->game->keys[0];
    const thock_export_plan *plan = work->plan;
    if (plan->change_count > 0 && plan->changes[0].key == key->name)
        return thock_value_ms(plan->changes[0].new_text, key->form);
    double present_ms = thock_present_ms(work->game, &work->file, key);
    return isnan(present_ms) ? key->default_ms : present_ms;
}

static quantity quantity_for(const planner *work, const thock_game_key *key)
{
    const thock_profile *profile = work->request->profile;
    quantity sound = measured(&profile->audio, "sound", "the sound's delay (`thock screen`)");
    quantity picture = measured(&profile->video, "picture", "the picture's delay (`thock screen`)");
    quantity round_trip = measured(&profile->round_trip, "round trip",
                                   "the round trip (`thock measure --profile NAME`)");
    switch (key->quantity) {
    case THOCK_QUANTITY_AUDIO:
        if (!sound.missing)
            leave_out_reported(work, &sound);
        return sound;
    case THOCK_QUANTITY_VIDEO:
        return picture;
    case THOCK_QUANTITY_AUDIO_MINUS_VIDEO:
        subtract(&sound, picture.late_ms, "picture");
        return picture.missing ? picture : sound;
    case THOCK_QUANTITY_ROUND_TRIP_PAST_FIRST_KEY:
        subtract(&round_trip, first_key_ms(work), work->game->keys[0].name);
        return round_trip;
    default:
        return round_trip;
    }
}

static void keep_key(thock_export_plan *plan, const char *key, bool already_right,
                     const char *detail)
{
    thock_kept_key *kept = &plan->kept[plan->kept_count++];
    *kept = (thock_kept_key){.key = key, .already_right = already_right};
    thock_print_to(kept->reason, sizeof kept->reason,
                   already_right ? "It is %s already." : "The profile lacks %s.", detail);
}

static void warn_about_entry(const planner *work, const char *key)
{
    const thock_entry *entry = thock_settings_find(&work->file.settings, work->game->section, key);
    if (entry && entry->comment.end > entry->comment.start)
        thock_warn(&work->plan->warnings, "comment_after_value",
                   "A comment follows %s on its line, and the game may take it for part of the "
                   "number. Move it to a line of its own.",
                   key);
    if (!entry && work->game->kind == THOCK_GAME_FILE && !work->game->omits_defaults &&
        !work->file.beneath.text)
        thock_warn(&work->plan->warnings, "key_added",
                   "The file has no %s, which today's %s always writes. An older version may "
                   "ignore it.",
                   key, work->game->name);
}

static thock_status propose(const planner *work, const thock_game_key *key, double value_ms,
                            const char *sum, thock_error *error)
{
    thock_status status = thock_check_range(work->game, key, value_ms, error);
    if (status != THOCK_OK)
        return status;
    thock_export_change change = thock_begin_change(work->game, &work->file.settings, key);
    thock_copy_text(change.new_text, sizeof change.new_text,
                    thock_value_text(value_ms, key->form).text);
    thock_print_to(change.meaning, sizeof change.meaning, "%s; in %s, late is %s", sum,
                   key->form == THOCK_FORM_SECONDS ? "seconds" : "ms",
                   key->sign > 0 ? "positive" : "negative");
    warn_about_entry(work, key->name);
    if (change.has_old && strcmp(change.old_text, change.new_text) == 0)
        keep_key(work->plan, key->name, true, change.new_text);
    else
        work->plan->changes[work->plan->change_count++] = change;
    return THOCK_OK;
}

static thock_status plan_from_profile(const planner *work, thock_error *error)
{
    const thock_profile *profile = work->request->profile;
    const char *missing = has(&profile->audio) || has(&profile->video)
                              ? NULL
                              : "the sound's and the picture's delay (`thock screen`)";
    size_t key_count = thock_game_key_count(work->game), missing_count = 0;
    for (size_t i = 0; i < key_count; i++) {
        const thock_game_key *key = &work->game->keys[i];
        quantity wanted = quantity_for(work, key);
        if (wanted.missing) {
            keep_key(work->plan, key->name, false, wanted.missing);
            missing = missing_count++ == 0 ? wanted.missing : missing;
            continue;
        }
        thock_status status = propose(work, key, key->sign * wanted.late_ms, wanted.sum, error);
        if (status != THOCK_OK)
            return status;
    }
    if (missing && missing_count == key_count)
        return THOCK_FAIL(error, THOCK_NOT_MEASURED,
                          "Nothing that %s needs is in the profile \"%s\". First measure %s.",
                          work->game->name, profile->name, missing);
    return THOCK_OK;
}

/* The player knows the present value, and thock does not. */
static void propose_step(const planner *work, const thock_game_key *key, double step_ms)
{
    thock_export_change *change = &work->plan->changes[work->plan->change_count++];
    *change = thock_begin_change(work->game, &work->file.settings, key);
    change->relative = true;
    thock_print_to(change->new_text, sizeof change->new_text, "%s%s", step_ms < 0 ? "" : "+",
                   thock_value_text(step_ms, key->form).text);
    thock_print_to(change->meaning, sizeof change->meaning,
                   "added to its present value; in ms, late is %s",
                   key->sign > 0 ? "positive" : "negative");
}

static thock_status plan_from_play(const planner *work, thock_error *error)
{
    const thock_export_request *request = work->request;
    const thock_game_key *key = NULL;
    for (size_t i = 0; i < thock_game_key_count(work->game); i++)
        if (work->game->keys[i].judges)
            key = &work->game->keys[i];
    if (!key)
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "The sign of %s's offsets is not established, so thock names no value. "
                          "Move the setting one way, play, and see whether the error shrinks.",
                          work->game->name);

    double step_ms = key->sign * request->played_late_ms;
    bool typed_in = work->game->kind == THOCK_GAME_TYPE_IN;
    if (typed_in && !request->has_current) {
        propose_step(work, key, step_ms);
        return THOCK_OK;
    }
    double present_ms =
        typed_in ? request->current_ms : thock_present_ms(work->game, &work->file, key);
    if (isnan(present_ms))
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s in %s is not a number, so there is nothing to correct. Export a "
                          "profile first, or set it in the game.",
                          key->name, work->file.path.text);
    char sum[4 * sizeof(thock_number_text)];
    thock_print_to(sum, sizeof sum, "%s %c %s = %s ms", thock_short_number(present_ms).text,
                   step_ms < 0 ? '-' : '+', thock_short_number(fabs(step_ms)).text,
                   thock_short_number(present_ms + step_ms).text);
    return propose(work, key, present_ms + step_ms, sum, error);
}

static void note_one_offset(const thock_figure *video, thock_export_plan *plan)
{
    char picture[sizeof plan->verdict] = "";
    if (has(video) && video->ms >= 1)
        thock_print_to(picture, sizeof picture, ", and leaves the picture %s ms late",
                       ms_text(video->ms).text);
    thock_warn(&plan->notes, "one_offset",
               "The game's one offset moves picture and judging together. This value suits "
               "playing by ear%s.",
               picture);
}

static void add_notes(const planner *work)
{
    const thock_game *game = work->game;
    const thock_profile *profile = work->request->profile;
    thock_export_plan *plan = work->plan;
    if (thock_game_key_count(game) == 0)
        thock_warn(&plan->notes, "not_established",
                   "The sign and range of %s's offsets are not established. These are "
                   "measurements, not values to enter.",
                   game->name);
    if (game->not_established && (profile || game->kind == THOCK_GAME_TYPE_IN))
        thock_warn(&plan->notes, "not_established", "%s", game->not_established);
    if (game->one_offset && profile)
        note_one_offset(&profile->video, plan);
    if (game->advice)
        thock_warn(&plan->notes, "advice", "%s", game->advice);
    if (work->file.settings.encoding != THOCK_UTF8)
        thock_warn(&plan->warnings, "utf16",
                   "The file is saved as UTF-16, and stays so. Not every game reads that: if "
                   "yours forgets its settings, save the file as UTF-8.");
    if (game->traps && game->traps->review)
        game->traps->review(&work->file, plan);
    if (profile && plan->change_count > 0)
        thock_warn(&plan->notes, "refine",
                   "The game's own buffer is not in this. If your hits still average late or "
                   "early, run `thock export %s` with --played-late-ms or --played-early-ms.",
                   game->id);
}

thock_status thock_plan_export(const thock_export_request *request, thock_export_plan *plan,
                               thock_error *error)
{
    const thock_game *game = request->game;
    *plan = (thock_export_plan){.game = game};
    describe_request(request, plan);
    if (game->kind == THOCK_GAME_ENGINE)
        return thock_plan_engine_file(request, plan, error);

    planner work = {.request = request, .game = game, .plan = plan};
    thock_status status = THOCK_OK;
    if (game->kind == THOCK_GAME_FILE) {
        status =
            thock_open_game_file(game, request->settings_path, &work.file, &plan->warnings, error);
        thock_copy_text(plan->path, sizeof plan->path, work.file.path.text);
        thock_note_close_game(game, &plan->notes);
    }
    if (status == THOCK_OK)
        status = request->profile ? plan_from_profile(&work, error) : plan_from_play(&work, error);
    if (status == THOCK_OK)
        add_notes(&work);
    thock_close_game_file(&work.file);
    return status;
}

bool thock_game_find_settings(const thock_game *game, char *path, size_t capacity)
{
    thock_path found;
    if (game->kind != THOCK_GAME_FILE ||
        thock_locate_settings(game, NULL, &found, NULL, NULL) != THOCK_OK ||
        !thock_is_file(found.text))
        return false;
    thock_copy_text(path, capacity, found.text);
    return true;
}

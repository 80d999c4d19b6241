#include "ui/results/export.h"

#include "calib/support/array.h"
#include "ui/cli/json.h"
#include "ui/cli/terminal.h"

#include <math.h>

enum { KEY_INDENT = 2, DETAIL_INDENT = 6, MS_DECIMALS = 3 };

static const struct {
    const char *code, *heading;
} KINDS[] = {
    [THOCK_GAME_FILE] = {"file", "Games whose settings file thock edits"},
    [THOCK_GAME_TYPE_IN] = {"type_in", "Games into which you type the value"},
    [THOCK_GAME_ENGINE] = {"engine", "Files for game makers"},
};

static void print_change(const thock_export_change *change, const thock_game *game)
{
    if (change->relative)
        cli_print("%*s%s: change it by %s\n", KEY_INDENT, "", change->key, change->new_text);
    else if (game->kind == THOCK_GAME_TYPE_IN)
        cli_print("%*s%s: %s\n", KEY_INDENT, "", change->key, change->new_text);
    else
        cli_print("%*s%s: %s \xe2\x86\x92 %s\n", KEY_INDENT, "", change->key,
                  !change->has_old      ? "(absent)"
                  : change->old_text[0] ? change->old_text
                                        : "(empty)",
                  change->new_text);
    cli_paragraph(DETAIL_INDENT, "%s", change->meaning);
}

static void print_keys(const thock_export_plan *plan)
{
    if (plan->game->menu)
        cli_paragraph(0, "\nIn %s, go to %s, and set:", plan->game->name, plan->game->menu);
    else if (plan->path[0])
        cli_print("\n%s: %s\n", plan->game->name, plan->path);
    for (size_t i = 0; i < plan->change_count; i++)
        print_change(&plan->changes[i], plan->game);
    for (size_t i = 0; i < plan->kept_count; i++) {
        cli_print("%*s%s: left alone\n", KEY_INDENT, "", plan->kept[i].key);
        cli_paragraph(DETAIL_INDENT, "%s", plan->kept[i].reason);
    }
}

static void print_outcome(const thock_export_plan *plan, export_action action)
{
    if (action == EXPORT_UNDO || plan->game->kind == THOCK_GAME_TYPE_IN)
        return;
    if (plan->backup[0])
        cli_print("\nWritten. --undo takes it back, from %s\n", plan->backup);
    else if (plan->written)
        cli_print("\nWritten.\n");
    else if (action == EXPORT_PREVIEW && plan->change_count > 0)
        cli_print("\nNothing is written yet. Add --write to apply this.\n");
    else
        cli_print("\nThere is nothing to change.\n");
}

void export_print(const thock_export_plan *plan, const thock_profile *profile, export_action action)
{
    if (plan->game->kind == THOCK_GAME_ENGINE && action == EXPORT_PREVIEW) {
        cli_print("%s", plan->content);
        return;
    }
    if (profile)
        cli_paragraph(0, "Profile \"%s\": %s", profile->name, plan->verdict);
    else
        cli_paragraph(0, "%s", plan->verdict);
    print_keys(plan);
    for (size_t i = 0; i < plan->notes.count; i++) {
        cli_print("%s", i == 0 ? "\n" : "");
        cli_labelled("-", KEY_INDENT, "%s", plan->notes.items[i].message);
    }
    print_outcome(plan, action);
}

static json_t *text_or_null(const char *text)
{
    return json_text(text && text[0] ? text : NULL);
}

static json_t *figure_json(const thock_figure *figure)
{
    return json_number(figure->method != THOCK_METHOD_NONE ? figure->ms : NAN, MS_DECIMALS);
}

static json_t *change_json(const thock_export_change *change)
{
    return json_pack("{s:s, s:o, s:s, s:b, s:s, s:s, s:o}", "key", change->key, "old",
                     json_text(change->has_old ? change->old_text : NULL), "new", change->new_text,
                     "relative", change->relative, "unit", change->unit, "late_is",
                     change->sign > 0 ? "positive" : "negative", "meaning",
                     json_text(change->meaning));
}

json_t *export_json(const thock_export_plan *plan, const thock_profile *profile)
{
    json_t *changes = json_array(), *kept = json_array(), *notes = json_array();
    for (size_t i = 0; i < plan->change_count; i++)
        json_array_append_new(changes, change_json(&plan->changes[i]));
    for (size_t i = 0; i < plan->kept_count; i++)
        json_array_append_new(kept, json_pack("{s:s, s:s}", "key", plan->kept[i].key, "reason",
                                              plan->kept[i].reason));
    for (size_t i = 0; i < plan->notes.count; i++)
        json_array_append_new(notes, json_pack("{s:s, s:o}", "code", plan->notes.items[i].code,
                                               "message", json_text(plan->notes.items[i].message)));

    static const thock_profile none = {0};
    profile = profile ? profile : &none;
    const struct {
        const char *name;
        json_t *value;
    } fields[] = {
        {"game", json_text(plan->game->id)},
        {"name", json_text(plan->game->name)},
        {"verdict", json_text(plan->verdict)},
        {"profile", text_or_null(profile->name)},
        {"audio_ms", figure_json(&profile->audio)},
        {"video_ms", figure_json(&profile->video)},
        {"reported_ms", figure_json(&profile->reported)},
        {"file", text_or_null(plan->path)},
        {"menu", json_text(plan->game->menu)},
        {"changes", changes},
        {"left_alone", kept},
        {"content", text_or_null(plan->content)},
        {"written", json_boolean(plan->written)},
        {"backup", text_or_null(plan->backup)},
        {"notes", notes},
        {"source", json_text(plan->game->source)},
    };
    json_t *result = json_object();
    for (size_t i = 0; i < THOCK_COUNT(fields); i++)
        json_object_set_new(result, fields[i].name, fields[i].value);
    return result;
}

void export_print_games(void)
{
    for (size_t i = 0; i < thock_game_count(); i++) {
        const thock_game *game = thock_game_at(i);
        if (i == 0 || game->kind != thock_game_at(i - 1)->kind)
            cli_print("%s%s:\n", i > 0 ? "\n" : "", KINDS[game->kind].heading);
        char path[THOCK_MAX_PATH_BYTES];
        if (thock_game_find_settings(game, path, sizeof path))
            cli_print("  %-12s%-20sfound: %s\n", game->id, game->name, path);
        else
            cli_print("  %-12s%s%s\n", game->id, game->name,
                      game->kind == THOCK_GAME_TYPE_IN && !game->menu ? " (measurements only)"
                                                                      : "");
    }
}

json_t *export_games_json(void)
{
    json_t *games = json_array();
    for (size_t i = 0; i < thock_game_count(); i++) {
        const thock_game *game = thock_game_at(i);
        char path[THOCK_MAX_PATH_BYTES];
        bool found = thock_game_find_settings(game, path, sizeof path);
        json_array_append_new(games,
                              json_pack("{s:s, s:s, s:s, s:o, s:s?}", "id", game->id, "name",
                                        game->name, "kind", KINDS[game->kind].code, "file",
                                        json_text(found ? path : NULL), "source", game->source));
    }
    return json_pack("{s:o}", "games", games);
}

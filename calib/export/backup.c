#include "calib/export/backup.h"

#include "calib/os/real_path.h"
#include "calib/support/text.h"

#include <string.h>

static thock_path beside_real_file(const char *path, const char *ending)
{
    thock_path real;
    return thock_make_path("%s%s", thock_os_real_path(path, real.text) ? real.text : path, ending);
}

thock_path thock_backup_path(const char *path)
{
    return beside_real_file(path, ".thock-backup");
}

static thock_path record_path(const char *path)
{
    return beside_real_file(path, ".thock-undo");
}

/* If this fails, an undo takes all of the game's keys back, and shows that it did. */
static void record_keys(const thock_export_plan *plan)
{
    thock_path record = record_path(plan->path);
    (void)thock_os_remove(record.text);
    if (plan->change_count == thock_game_key_count(plan->game))
        return;
    char text[512] = "version=1\n[changed]\n";
    for (size_t i = 0; i < plan->change_count; i++)
        thock_append_to(text, sizeof text, "%s=%s\n", plan->changes[i].key,
                        plan->changes[i].new_text);
    (void)thock_os_replace_file(record.text, text, strlen(text), plan->path);
}

bool thock_backup_covers(const char *path, const char *key)
{
    thock_path record = record_path(path);
    thock_settings_syntax syntax = {.format = THOCK_SETTINGS_INI};
    thock_settings keys;
    bool covers = thock_settings_read(record.text, syntax, &keys, NULL) != THOCK_OK ||
                  thock_settings_find(&keys, "changed", key);
    thock_settings_free(&keys);
    return covers;
}

/* The new backup takes the old one's place only once the file is written. */
thock_status thock_write_with_backup(thock_export_plan *plan, const thock_bytes *before,
                                     const thock_bytes *after, thock_error *error)
{
    thock_path backup = thock_backup_path(plan->path),
               pending = thock_make_path("%s.new", backup.text);
    (void)thock_os_remove(pending.text);
    int failure = thock_os_replace_file(pending.text, before->data, before->size, plan->path);
    if (failure)
        return thock_file_error(error, "back up", plan->path, failure);
    thock_status status = thock_write_file(plan->path, after->data, after->size, error);
    if (status != THOCK_OK) {
        (void)thock_os_remove(pending.text);
        return status;
    }
    plan->written = true;
    if (thock_os_rename(pending.text, backup.text) != 0) {
        thock_warn(&plan->warnings, "no_undo",
                   "%s cannot be replaced, so --undo will not take this change back. The file as "
                   "it was is in %s.",
                   backup.text, pending.text);
        backup = pending;
    } else {
        record_keys(plan);
    }
    thock_copy_text(plan->backup, sizeof plan->backup, backup.text);
    return THOCK_OK;
}

void thock_remove_backup(const char *path)
{
    thock_path backup = thock_backup_path(path), record = record_path(path);
    (void)thock_os_remove(backup.text);
    (void)thock_os_remove(record.text);
}

bool thock_same_bytes(const thock_bytes *first, const thock_bytes *second)
{
    return first->size == second->size && memcmp(first->data, second->data, first->size) == 0;
}

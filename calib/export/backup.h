/* FILE.thock-backup holds a file as it was before the last change. Where that change left some of
 * the game's keys alone, FILE.thock-undo names the others. Both lie beside the real file, so that
 * its folder guards them too and any link to it leads to them. */
#ifndef CALIB_EXPORT_BACKUP_H
#define CALIB_EXPORT_BACKUP_H

#include "calib/export/export.h"
#include "calib/export/paths.h"

/* Replaces the plan's file, and sets its `written` and `backup`. A failure leaves the file and the
 * earlier backup as they were. */
thock_status thock_write_with_backup(thock_export_plan *plan, const thock_bytes *before,
                                     const thock_bytes *after, thock_error *error);

thock_path thock_backup_path(const char *path);

/* Whether the last change to `path` may have set this key. */
bool thock_backup_covers(const char *path, const char *key);

void thock_remove_backup(const char *path);

bool thock_same_bytes(const thock_bytes *first, const thock_bytes *second);

#endif

/* Where an engine's file goes, and what it may replace. */
#ifndef CALIB_GAMES_ENGINE_FILE_H
#define CALIB_GAMES_ENGINE_FILE_H

#include "calib/file/file.h"
#include "calib/games/export.h"

/* The file given; or the engine's usual name, in the folder given or the current one. */
thock_path thock_engine_path(const thock_game *game, const char *given);

/* Fills in the plan's path and content. */
thock_status thock_plan_engine_file(const thock_export_request *request, thock_export_plan *plan,
                                    thock_error *error);

/* As thock_escape_bytes gives it. THOCK_BAD_FILE for a file that is neither empty nor an export,
 * unless `force`. */
thock_status thock_read_engine_file(const char *path, bool force, char **escaped,
                                    thock_error *error);

#endif

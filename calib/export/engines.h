/* A profile as a file for a game's maker to load. */
#ifndef CALIB_EXPORT_ENGINES_H
#define CALIB_EXPORT_ENGINES_H

#include "calib/export/export.h"
#include "calib/export/paths.h"

extern const thock_engine_format thock_json_format, thock_godot_format, thock_unity_format,
    thock_c_header_format;

/* The file given; or the engine's usual name, in the folder given or the current one. */
thock_path thock_engine_path(const thock_game *game, const char *given);

/* Fills in the plan's path and content. */
thock_status thock_plan_engine_file(const thock_export_request *request, thock_export_plan *plan,
                                    thock_error *error);

/* THOCK_BAD_FILE for a file that is neither empty nor an export, unless `force`. */
thock_status thock_read_engine_file(const char *path, bool force, thock_bytes *bytes,
                                    thock_error *error);

#endif

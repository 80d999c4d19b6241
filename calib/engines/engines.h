/* A profile as a file for a game's maker to load. */
#ifndef CALIB_ENGINES_ENGINES_H
#define CALIB_ENGINES_ENGINES_H

#include <stdbool.h>
#include <thock/profile.h>

enum { THOCK_MAX_ENGINE_FILE_BYTES = 8000 };

typedef struct thock_engine_format thock_engine_format;

extern const thock_engine_format thock_json_format, thock_godot_format, thock_unity_format,
    thock_c_header_format;

/* `content` starts empty, and holds THOCK_MAX_ENGINE_FILE_BYTES. */
void thock_engine_content(const thock_engine_format *format, const thock_profile *profile,
                          char *content);

/* Whether thock wrote this text, in any of the formats. */
bool thock_is_engine_content(const char *text);

#endif

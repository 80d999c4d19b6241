/* Lets mingw-w64's headers stand in for Microsoft's, for scripts/check-msvc. They are written for
 * GCC, so they are read first; whatever follows sees none of what MSVC lacks. */
#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

#undef near
#undef far
#undef __GNUC__
#undef __MINGW32__
#undef __MINGW64__
#undef PATH_MAX
#undef strcasecmp
#undef strncasecmp
#pragma GCC poison __attribute__ __typeof__ PATH_MAX ssize_t strcasecmp strncasecmp

/* What every public header needs: linkage from C++, and export from the shared library.
 *
 * No release changes a struct's size or moves a field, so a game runs with any later libthock.
 * Each struct says which of two ways it is kept:
 *
 * - "Its layout is fixed." It never gains a field; what is new comes as a new function.
 * - "It grows into `reserved`." New fields take the place of reserved words, and zero in them
 *   means what the library did before. So start such a struct from {0}.
 *
 * Enums gain values only at their end; be ready for one that you do not know. */
#ifndef THOCK_API_H
#define THOCK_API_H

#if defined(_WIN32) && defined(THOCK_BUILDING_SHARED)
#define THOCK_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define THOCK_EXPORT __attribute__((visibility("default")))
#else
#define THOCK_EXPORT
#endif

#ifdef __cplusplus
#define THOCK_API extern "C" THOCK_EXPORT
#else
#define THOCK_API THOCK_EXPORT
#endif

#endif

/* What every public header needs: linkage from C++, and export from the shared library. */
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

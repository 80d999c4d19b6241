# Builds for 64-bit Windows with mingw-w64. THOCK_WINDOWS_LIBRARIES, in the environment or the
# cache, is the folder that scripts/windows-libraries fills.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-win32)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-win32) # for RtMidi
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

set(THOCK_WINDOWS_LIBRARIES "$ENV{THOCK_WINDOWS_LIBRARIES}" CACHE PATH "The libraries for Windows")
set(CMAKE_FIND_ROOT_PATH "${THOCK_WINDOWS_LIBRARIES}")
foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(ENV{PKG_CONFIG_LIBDIR} "${THOCK_WINDOWS_LIBRARIES}/lib/pkgconfig")
set(ENV{PKG_CONFIG_PATH} "")

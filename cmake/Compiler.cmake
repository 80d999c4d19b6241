# The language, warnings and sanitizers of every target.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

add_compile_options(-Wall -Wextra -Wconversion -fno-math-errno)
if(MINGW)
    add_compile_options(-Wno-float-conversion) # its own isnan and isfinite set this off
endif()
if(THOCK_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()
if(THOCK_SANITIZERS)
    add_compile_options(-fsanitize=${THOCK_SANITIZERS} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${THOCK_SANITIZERS})
endif()
if(THOCK_BUILD_FUZZERS)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Sets `variable` to the C files in and below the given folders. A file for one system is
# named for it; _posix serves Linux and macOS.
function(thock_sources variable)
    list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    if(WIN32)
        list(FILTER sources EXCLUDE REGEX "_(posix|linux|macos)\\.c$")
    elseif(APPLE)
        list(FILTER sources EXCLUDE REGEX "_(windows|linux)\\.c$")
    else()
        list(FILTER sources EXCLUDE REGEX "_(windows|macos)\\.c$")
        set(system_sources ${sources})
        list(FILTER system_sources INCLUDE REGEX "_(posix|linux)\\.c$")
        set_source_files_properties(${system_sources} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
    endif()
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

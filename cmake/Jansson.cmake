# Finds Jansson for a build of libthock alone, which may have no pkg-config.
if(PKG_CONFIG_FOUND)
    pkg_check_modules(JANSSON QUIET jansson)
endif()
find_path(THOCK_JANSSON_INCLUDE_DIR jansson.h HINTS ${JANSSON_INCLUDE_DIRS})
find_library(THOCK_JANSSON_LIBRARY jansson HINTS ${JANSSON_LIBRARY_DIRS})
if(NOT THOCK_JANSSON_INCLUDE_DIR OR NOT THOCK_JANSSON_LIBRARY)
    message(STATUS "Jansson was not found, so libthock will lack the functions of <thock/profile.h>")
    return()
endif()

add_library(thock::jansson UNKNOWN IMPORTED GLOBAL)
set_target_properties(thock::jansson PROPERTIES IMPORTED_LOCATION "${THOCK_JANSSON_LIBRARY}"
                      INTERFACE_INCLUDE_DIRECTORIES "${THOCK_JANSSON_INCLUDE_DIR}")
set(thock_jansson thock::jansson)
if(NOT JANSSON_LDFLAGS)
    set(JANSSON_LDFLAGS -ljansson)
endif()

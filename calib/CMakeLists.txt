thock_sources(library_sources clock mixer os profile support taps trace)

# A file for one system is named for it; _posix serves Linux and macOS.
if(WIN32)
    list(FILTER library_sources EXCLUDE REGEX "_(posix|linux|macos)\\.c$")
elseif(APPLE)
    list(FILTER library_sources EXCLUDE REGEX "_(windows|linux)\\.c$")
else()
    list(FILTER library_sources EXCLUDE REGEX "_(windows|macos)\\.c$")
    set(system_sources ${library_sources})
    list(FILTER system_sources INCLUDE REGEX "_(posix|linux)\\.c$")
    set_source_files_properties(${system_sources} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
endif()

add_library(thock_static STATIC ${library_sources})
set_target_properties(thock_static PROPERTIES OUTPUT_NAME thock POSITION_INDEPENDENT_CODE ON
                                              C_VISIBILITY_PRESET hidden)
target_include_directories(thock_static PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(thock_static PUBLIC PkgConfig::JANSSON Threads::Threads m)

if(THOCK_BUILD_PROGRAM)
    thock_sources(export_sources export)
    add_library(thock_export STATIC ${export_sources})
    target_link_libraries(thock_export PUBLIC thock_static PkgConfig::EXPAT)
endif()

# The add-on's library. A project of its own, which scripts/package-godot builds for each system.
cmake_minimum_required(VERSION 3.21)
project(thock_godot LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL) # thock's build of its tests takes it in too, for the warnings
    include(../cmake/Compiler.cmake)
    add_subdirectory(.. thock EXCLUDE_FROM_ALL)
endif()
find_package(PkgConfig REQUIRED)

thock_sources(sources native)
add_library(thock_godot MODULE ${sources})
set_target_properties(thock_godot PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
target_link_libraries(thock_godot PRIVATE thock_static)
target_link_options(thock_godot PRIVATE -s)
if(WIN32)
    target_sources(thock_godot PRIVATE ../measure/follow/system_output_windows.c)
    target_link_libraries(thock_godot PRIVATE ole32 -static)
else()
    pkg_check_modules(PULSE REQUIRED IMPORTED_TARGET libpulse)
    target_sources(thock_godot PRIVATE ../measure/device/pulse_linux.c
                   ../measure/follow/system_output_linux.c)
    target_link_libraries(thock_godot PRIVATE PkgConfig::PULSE)
    set_target_properties(thock_godot PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
    target_link_options(thock_godot PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
endif()

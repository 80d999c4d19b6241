# Built with thock's tests, or by itself against an installed libthock.
cmake_minimum_required(VERSION 3.21)
project(planner LANGUAGES C)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PLANNER_PORTAUDIO REQUIRED IMPORTED_TARGET portaudio-2.0)

add_executable(planner main.c sound.c worker.c)
target_compile_definitions(planner PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(planner PRIVATE PkgConfig::PLANNER_PORTAUDIO Threads::Threads m)

if(TARGET thock_static)
    target_link_libraries(planner PRIVATE thock_static)
else()
    find_package(thock REQUIRED)
    target_link_libraries(planner PRIVATE thock::thock)
endif()

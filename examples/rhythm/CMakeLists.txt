# A project of its own, built against an installed libthock.
cmake_minimum_required(VERSION 3.16)
project(rhythm LANGUAGES C)

find_package(thock 0.2 REQUIRED)
find_package(SDL2 REQUIRED)

add_executable(rhythm main.c calibration.c song.c stage.c)
target_link_libraries(rhythm PRIVATE thock::thock SDL2::SDL2)
if(NOT MSVC)
    target_link_libraries(rhythm PRIVATE m)
endif()

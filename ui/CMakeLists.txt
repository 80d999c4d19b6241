thock_sources(ui_sources cli commands fields notices report results)

# commands/NAME.c defines NAME_command; this lists them for cli/dispatch.c.
thock_sources(command_sources commands)
set(command_list "")
foreach(source IN LISTS command_sources)
    get_filename_component(name ${source} NAME_WE)
    string(APPEND command_list "COMMAND(${name})\n")
endforeach()
file(CONFIGURE OUTPUT generated/command_list.inc CONTENT "${command_list}")

add_library(thock_ui STATIC ${ui_sources})
target_include_directories(thock_ui PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(thock_ui PRIVATE THOCK_PROGRAM_VERSION="${PROJECT_VERSION}"
                           THOCK_KISSFFT_VERSION="${KISSFFT_VERSION}")
target_link_libraries(thock_ui PUBLIC thock_measure thock_games PkgConfig::SDL2)
add_subdirectory(screen)

add_executable(thock main.c)
target_link_libraries(thock PRIVATE thock_ui)
set_target_properties(thock PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(WIN32)
    include(${PROJECT_SOURCE_DIR}/cmake/WindowsPrograms.cmake)
endif()

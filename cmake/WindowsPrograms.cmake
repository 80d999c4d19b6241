# The two programs for Windows: thock.exe for a terminal, and "Start thock.exe" to double-click.
enable_language(RC)
find_program(RSVG_CONVERT rsvg-convert REQUIRED)
find_program(ICOTOOL icotool REQUIRED)

set(artwork ${PROJECT_SOURCE_DIR}/packaging/thock.svg)
set(icon ${PROJECT_BINARY_DIR}/thock.ico)
foreach(size 16 24 32 48 64 256)
    add_custom_command(OUTPUT icon-${size}.png DEPENDS ${artwork}
                       COMMAND ${RSVG_CONVERT} -w ${size} -h ${size} -o icon-${size}.png ${artwork})
    list(APPEND icon_pictures icon-${size}.png)
endforeach()
# The largest stays compressed.
list(TRANSFORM icon_pictures PREPEND --raw= AT -1 OUTPUT_VARIABLE icon_arguments)
add_custom_command(OUTPUT ${icon} COMMAND ${ICOTOOL} --create -o ${icon} ${icon_arguments}
                   DEPENDS ${icon_pictures})
add_custom_target(icon DEPENDS ${icon})

set(manifest ${CMAKE_CURRENT_BINARY_DIR}/thock.manifest)
configure_file(${PROJECT_SOURCE_DIR}/packaging/windows/thock.manifest.in ${manifest} @ONLY)

# Gives a program its name, icon, version and manifest. Task Manager shows the description.
function(thock_windows_program target name description)
    configure_file(${PROJECT_SOURCE_DIR}/packaging/windows/thock.rc.in ${target}.rc @ONLY)
    set(resources ${CMAKE_CURRENT_BINARY_DIR}/${target}.rc)
    set_source_files_properties(${resources} PROPERTIES OBJECT_DEPENDS "${icon};${manifest}")
    target_sources(${target} PRIVATE ${resources})
    add_dependencies(${target} icon)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    # Windows gives the main thread what the program asks for. This is what Linux gives.
    target_link_options(${target} PRIVATE -Wl,--stack,8388608)
endfunction()

add_executable(thock_window WIN32 main_windows.c)
target_link_libraries(thock_window PRIVATE thock_ui)
thock_windows_program(thock_window "Start thock" "thock")
thock_windows_program(thock thock "thock for the terminal")

# Beside the programs, so that they run in the build folder too.
foreach(library libsndfile-1.dll libmpg123.dll)
    configure_file(${SNDFILE_PREFIX}/bin/${library} ${PROJECT_BINARY_DIR} COPYONLY)
endforeach()

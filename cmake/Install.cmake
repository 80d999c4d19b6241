# What `cmake --install` and CPack ship. A sanitized build is for tests alone.
if(THOCK_SANITIZERS)
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/InstallLibrary.cmake)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
if(NOT THOCK_BUILD_PROGRAM)
    return()
endif()

# Building the program alone leaves a tree that can be installed.
add_dependencies(thock thock_shared)
if(WIN32)
    include(${CMAKE_CURRENT_LIST_DIR}/WindowsDownload.cmake)
else()
    install(TARGETS thock)
endif()
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(THOCK_BUILD_TESTS AND NOT WIN32)
    # The example is a project of its own; this holds it to thock's warnings too.
    thock_sources(example_sources examples/rhythm)
    add_executable(rhythm ${example_sources})
    target_link_libraries(rhythm PRIVATE thock::thock PkgConfig::SDL2 m)
endif()

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    configure_file(packaging/thock.1.in thock.1.in @ONLY)
    add_executable(write_manual packaging/write_manual.c)
    target_link_libraries(write_manual PRIVATE thock_ui)
    add_custom_command(OUTPUT thock.1 COMMAND write_manual thock.1.in thock.1
                       DEPENDS write_manual ${PROJECT_BINARY_DIR}/thock.1.in)
    add_custom_target(manual DEPENDS thock.1)
    add_dependencies(thock manual)
    install(FILES ${PROJECT_BINARY_DIR}/thock.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(APPLE)
    configure_file(packaging/macos/Info.plist.in Info.plist @ONLY)
elseif(UNIX)
    install(FILES packaging/thock.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES packaging/thock.svg
            DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    if(PROJECT_IS_TOP_LEVEL)
        include(${CMAKE_CURRENT_LIST_DIR}/DebianPackage.cmake)
    endif()
endif()

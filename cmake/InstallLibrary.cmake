# libthock as a game gets it: shared and static, with headers, thock.pc and a CMake package.
include(CMakePackageConfigHelpers)

if(WIN32)
    # A DLL's functions are marked for export as they are compiled.
    get_target_property(library_sources thock_static SOURCES)
    add_library(thock_shared SHARED ${library_sources})
    target_compile_definitions(thock_shared PRIVATE THOCK_BUILDING_SHARED)
    target_include_directories(thock_shared PRIVATE ${PROJECT_SOURCE_DIR})
else()
    add_library(thock_shared SHARED $<TARGET_OBJECTS:thock_static>)
endif()
set_target_properties(thock_shared PROPERTIES OUTPUT_NAME thock EXPORT_NAME thock LINKER_LANGUAGE C
                      VERSION ${PROJECT_VERSION} SOVERSION 1)
target_include_directories(thock_shared
                           PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/calib/include>)
target_link_libraries(thock_shared PRIVATE ${thock_libraries})

# The same names serve a game that has thock as a subdirectory.
add_library(thock::thock ALIAS thock_shared)
add_library(thock::static ALIAS thock_static)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/thock)
install(TARGETS thock_shared EXPORT thock INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS thock_static)
install(DIRECTORY calib/include/thock TYPE INCLUDE)
install(EXPORT thock NAMESPACE thock:: FILE thock-shared.cmake DESTINATION ${package_folder})
if(MINGW)
    include(${CMAKE_CURRENT_LIST_DIR}/ImportLibrary.cmake)
endif()

get_target_property(static_name thock_static OUTPUT_NAME)
set(static_file ${CMAKE_STATIC_LIBRARY_PREFIX}${static_name}${CMAKE_STATIC_LIBRARY_SUFFIX})
configure_package_config_file(packaging/thock-config.cmake.in packaging/thock-config.cmake
                              INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(packaging/thock-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/packaging/thock-config.cmake
              ${PROJECT_BINARY_DIR}/packaging/thock-config-version.cmake
        DESTINATION ${package_folder})

# thock.pc finds the rest from its own place, so the installed tree can be moved.
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE library_folder)
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE include_folder)
file(RELATIVE_PATH pc_to_includes ${library_folder}/pkgconfig ${include_folder})
list(JOIN JANSSON_LDFLAGS " " jansson_flags)
if(WIN32 AND thock_jansson) # the download has it beside libthock
    set(jansson_flags -ljansson)
endif()
configure_file(packaging/thock.pc.in packaging/thock.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/packaging/thock.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

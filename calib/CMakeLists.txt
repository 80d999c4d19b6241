thock_sources(library_sources mixer os profile support taps timing trace)
add_library(thock_static STATIC ${library_sources})
set_target_properties(thock_static PROPERTIES OUTPUT_NAME thock POSITION_INDEPENDENT_CODE ON
                                              C_VISIBILITY_PRESET hidden)
target_include_directories(thock_static PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(thock_static PUBLIC PkgConfig::JANSSON Threads::Threads m)

if(THOCK_BUILD_PROGRAM)
    thock_sources(export_sources export)
    add_library(thock_export STATIC ${export_sources})
    target_link_libraries(thock_export PUBLIC thock_static)
endif()

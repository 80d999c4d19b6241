set(library_folders file mixer notice os support taps timing trace)
if(thock_jansson)
    list(APPEND library_folders profile)
endif()
thock_sources(library_sources ${library_folders})
add_library(thock_static STATIC ${library_sources})
set_target_properties(thock_static PROPERTIES OUTPUT_NAME thock POSITION_INDEPENDENT_CODE ON
                                              C_VISIBILITY_PRESET hidden)
target_include_directories(thock_static PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(thock_static PUBLIC ${thock_libraries})
if(MSVC) # where thock.lib is the DLL's import library
    set_target_properties(thock_static PROPERTIES OUTPUT_NAME thock_static)
endif()

if(THOCK_BUILD_PROGRAM)
    thock_sources(games_sources games engines)
    add_library(thock_games STATIC ${games_sources})
    target_link_libraries(thock_games PUBLIC thock_static)
endif()

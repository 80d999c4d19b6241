if(WIN32 OR APPLE)
    include(${PROJECT_SOURCE_DIR}/cmake/PortableTests.cmake)
    return()
endif()

add_compile_definitions(_GNU_SOURCE)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
link_libraries(PkgConfig::EXPAT)
# The newest Expat deprecates the calls that tell a position, for ones that Debian 12 and 13 lack.
set_source_files_properties(export/xml_scan_test.c support/web_page.c
                            PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)

# One program for each file that matches `pattern`. Sets `variable` to their names.
function(thock_programs variable pattern)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${pattern})
    set(names "")
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE ${ARGN})
        list(APPEND names ${name})
    endforeach()
    set(${variable} ${names} PARENT_SCOPE)
endfunction()

if(THOCK_BUILD_FUZZERS)
    thock_programs(fuzzers "fuzz/*_fuzz.c" thock_ui -fsanitize=fuzzer)
    add_custom_target(fuzzers DEPENDS ${fuzzers})
    return()
endif()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(JACK REQUIRED IMPORTED_TARGET jack)
pkg_check_modules(XTEST REQUIRED IMPORTED_TARGET x11 xtst)

thock_sources(support_sources support)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC thock_ui PkgConfig::CMOCKA PkgConfig::JACK
                      PkgConfig::XTEST)
target_compile_definitions(test_support PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                           BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(test_support thock)

# The file's ending is its label: NAME_test.c, NAME_threads.c, NAME_live.c, NAME_system.c or
# NAME_slow.c.
foreach(label test threads live system wine slow)
    thock_programs(programs "*_${label}.c" test_support)
    add_custom_target(${label}_programs DEPENDS ${programs})
    foreach(program IN LISTS programs)
        if(label MATCHES "live|slow|wine")
            add_test(NAME ${program}
                     COMMAND ${PROJECT_SOURCE_DIR}/scripts/retry $<TARGET_FILE:${program}>)
            set_tests_properties(${program} PROPERTIES RUN_SERIAL ON)
        else()
            add_test(NAME ${program} COMMAND ${program})
        endif()
        set_tests_properties(${program} PROPERTIES LABELS ${label} TIMEOUT 600)
    endforeach()
endforeach()

add_dependencies(planner_live planner)

thock_programs(benchmarks "bench/*_bench.c" test_support)
add_custom_target(benchmarks DEPENDS ${benchmarks})

# The unit tests of the Windows build, which scripts/check-windows runs under Wine.
#
# The rule: every NAME_test.c and NAME_threads.c runs, but for those that need POSIX. A file needs
# POSIX if it includes a header that Windows lacks, or includes the header of a file in
# tests/support that does. tests/windows/scratch_windows.c stands in for support/scratch.c.
set(absent_headers "unistd|sys/[a-z]+|pthread|signal|fcntl|poll|spawn|ftw|dirent|jack/jack|X11/[A-Za-z/]+|pulse/[a-z]+|expat")
set(needs_posix "^#include <(${absent_headers})\\.h>")

thock_sources(support_sources support)
list(FILTER support_sources EXCLUDE REGEX "/scratch\\.c$")
set(checked_sources "")
while(NOT checked_sources STREQUAL support_sources)
    set(checked_sources "${support_sources}")
    foreach(source IN LISTS checked_sources)
        file(STRINGS ${source} reasons REGEX "${needs_posix}")
        if(reasons)
            get_filename_component(name ${source} NAME_WE)
            string(APPEND needs_posix "|^#include \"tests/support/${name}\\.h\"")
            list(REMOVE_ITEM support_sources ${source})
        endif()
    endforeach()
endwhile()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_library(test_support STATIC ${support_sources} windows/scratch_windows.c)
target_link_libraries(test_support PUBLIC thock_ui PkgConfig::CMOCKA)
target_link_options(test_support PUBLIC -Wl,--stack,8388608)
target_compile_definitions(test_support PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                           BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_compile_options(test_support PUBLIC
                       -include ${CMAKE_CURRENT_SOURCE_DIR}/windows/environment_windows.h)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.c *_threads.c *_test_windows.c)
add_custom_target(test_programs)
set(left_out "")
foreach(source IN LISTS test_sources)
    get_filename_component(name ${source} NAME_WE)
    file(STRINGS ${source} reasons REGEX "${needs_posix}")
    if(reasons)
        string(APPEND left_out " ${name}")
        continue()
    endif()
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_dependencies(test_programs ${name})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/tests-left-out.txt "Left out, since they need POSIX:${left_out}\n")

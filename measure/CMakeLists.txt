thock_sources(measure_sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(thock_measure STATIC ${measure_sources})
target_link_libraries(thock_measure PUBLIC thock_static PkgConfig::KISSFFT PkgConfig::PORTAUDIO
                      PkgConfig::SAMPLERATE PkgConfig::SNDFILE)

pkg_check_modules(MPG123 REQUIRED IMPORTED_TARGET libmpg123)
target_link_libraries(thock_measure PUBLIC PkgConfig::MPG123)

if(NOT WIN32 AND NOT APPLE)
    pkg_check_modules(PULSE REQUIRED IMPORTED_TARGET libpulse)
    pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11 xdamage xext xi xtst)
    target_link_libraries(thock_measure PUBLIC PkgConfig::PULSE PkgConfig::X11)
endif()

thock_sources(measure_sources ${CMAKE_CURRENT_SOURCE_DIR})
if(APPLE)
    list(FILTER measure_sources EXCLUDE REGEX "capture/run\\.c$")
endif()
add_library(thock_measure STATIC ${measure_sources})
target_link_libraries(thock_measure PUBLIC thock_games PkgConfig::KISSFFT PkgConfig::PORTAUDIO
                      PkgConfig::SAMPLERATE PkgConfig::SNDFILE)

pkg_check_modules(MPG123 REQUIRED IMPORTED_TARGET libmpg123)
pkg_check_modules(PLAYS REQUIRED IMPORTED_TARGET liblzma libmd)
pkg_check_modules(RTMIDI REQUIRED IMPORTED_TARGET rtmidi)
target_link_libraries(thock_measure PUBLIC PkgConfig::MPG123 PkgConfig::PLAYS PkgConfig::RTMIDI)

if(NOT WIN32 AND NOT APPLE)
    pkg_check_modules(PULSE REQUIRED IMPORTED_TARGET libpulse)
    pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11 xdamage xext xi xtst)
    target_link_libraries(thock_measure PUBLIC PkgConfig::PULSE PkgConfig::X11)
endif()

thock_sources(measure_sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(thock_measure STATIC ${measure_sources})
target_link_libraries(thock_measure PUBLIC thock_static PkgConfig::KISSFFT PkgConfig::PORTAUDIO
                      PkgConfig::SAMPLERATE PkgConfig::SNDFILE)

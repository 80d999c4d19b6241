# `cpack` in the build folder writes the .deb. dpkg-shlibdeps reads its dependencies off the files.
set(THOCK_MAINTAINER "The thock authors" CACHE STRING "Who makes the .deb, as: Name <address>")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT ${THOCK_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tells why a game's sound is late")
set(CPACK_PACKAGE_DESCRIPTION
    "Calibrates a player's audio and video offsets and exports them to rhythm
games. Measures latency through a loopback, splits it into the game's share
and the hardware's, and finds glitches. Includes libthock and its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/CompressManual.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# PortAudio reaches PulseAudio and PipeWire only through ALSA's plugins. ffmpeg opens videos,
# and gdbus shows notifications.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libasound2-plugins, ffmpeg, libglib2.0-bin")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libjansson-dev)
include(CPack)

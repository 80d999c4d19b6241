# The window. Its sources join thock_ui, and its font is compiled in.
thock_sources(screen_sources .)
target_sources(thock_ui PRIVATE ${screen_sources})
if(NOT WIN32 AND NOT APPLE)
    pkg_check_modules(FONTCONFIG REQUIRED fontconfig)
    target_include_directories(thock_ui PRIVATE ${FONTCONFIG_INCLUDEDIR})
    target_link_libraries(thock_ui PRIVATE ${FONTCONFIG_LINK_LIBRARIES})
endif()

set(font_folders
    /usr/share/fonts/opentype/inter /usr/share/fonts/truetype/inter /usr/share/fonts/inter
    /usr/share/fonts/rsms-inter-fonts /usr/share/fonts/truetype/dejavu
    /usr/share/fonts/dejavu-sans-fonts /usr/share/fonts/TTF /Library/Fonts
    "$ENV{HOME}/Library/Fonts" /System/Library/Fonts/Supplemental "$ENV{WINDIR}/Fonts")
find_file(THOCK_FONT_REGULAR
          NAMES Inter-Regular.otf Inter-Regular.ttf DejaVuSans.ttf segoeui.ttf Arial.ttf
          PATHS ${font_folders} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          DOC "The window's regular font, an OpenType or TrueType file")
find_file(THOCK_FONT_BOLD
          NAMES Inter-SemiBold.otf Inter-SemiBold.ttf DejaVuSans-Bold.ttf seguisb.ttf
                "Arial Bold.ttf"
          PATHS ${font_folders} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          DOC "The window's bold font")
if(NOT EXISTS "${THOCK_FONT_REGULAR}" OR NOT EXISTS "${THOCK_FONT_BOLD}")
    message(FATAL_ERROR "No font was found for the window. Install Inter (the package "
                        "fonts-inter), or pass -DTHOCK_FONT_REGULAR=FILE -DTHOCK_FONT_BOLD=FILE.")
endif()

foreach(weight regular bold)
    string(TOUPPER ${weight} option)
    set(font "${THOCK_FONT_${option}}")
    set(array ${CMAKE_CURRENT_BINARY_DIR}/font_${weight}.c)
    add_custom_command(OUTPUT ${array}
                       COMMAND ${CMAKE_COMMAND} -DFONT=${font} -DNAME=font_${weight}
                               -DOUTPUT=${array} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_font.cmake
                       DEPENDS ${font} embed_font.cmake VERBATIM)
    list(APPEND font_arrays ${array})
endforeach()
add_library(thock_fonts STATIC ${font_arrays})
target_include_directories(thock_fonts PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(thock_ui PRIVATE thock_fonts)

# A program that carries the font must carry its licence.
set(THOCK_FONT_LICENCE "" CACHE FILEPATH "The licence of the window's font, to be installed")
set(licence "${THOCK_FONT_LICENCE}")
get_filename_component(font_name "${THOCK_FONT_REGULAR}" NAME)
if(NOT licence AND font_name MATCHES "^Inter")
    set(licence /usr/share/doc/fonts-inter/copyright)
elseif(NOT licence AND font_name MATCHES "^DejaVu")
    set(licence /usr/share/doc/fonts-dejavu-core/copyright)
endif()
if(EXISTS "${licence}")
    install(FILES ${licence} DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME font-licence.txt)
else()
    message(WARNING "The licence of ${font_name} was not found. Before you pass this build on, "
                    "check that the font allows it, and set THOCK_FONT_LICENCE.")
endif()

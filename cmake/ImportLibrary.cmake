# What MSVC needs to link a DLL that mingw-w64 has built: thock.def, which lists its functions,
# and the import library thock.lib, which is made from that.
set(exports ${PROJECT_BINARY_DIR}/thock.def)
set(import_library ${PROJECT_BINARY_DIR}/thock.lib)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/calib/include/thock/*.h)
if(NOT thock_jansson)
    list(FILTER headers EXCLUDE REGEX "/profile\\.h$")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(functions "")
foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "\nTHOCK_API [^(]*" declarations "${text}")
    list(TRANSFORM declarations REPLACE "^.*[ *\n](thock_[a-z0-9_]+)$" "\\1")
    list(APPEND functions ${declarations})
endforeach()
list(JOIN functions "\n" functions)
file(GENERATE OUTPUT ${exports}
     CONTENT "LIBRARY $<TARGET_FILE_NAME:thock_shared>\nEXPORTS\n${functions}\n")
install(FILES ${exports} TYPE LIB)

# LLVM's tool writes the same format as Microsoft's; that of binutils writes its own.
file(GLOB llvm_folders /usr/lib/llvm-*/bin)
find_program(THOCK_LLVM_DLLTOOL llvm-dlltool PATHS ${llvm_folders} NO_CMAKE_FIND_ROOT_PATH)
if(THOCK_LLVM_DLLTOOL AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    add_custom_command(OUTPUT ${import_library} DEPENDS ${exports}
                       COMMAND ${THOCK_LLVM_DLLTOOL} -m i386:x86-64 -d ${exports} -l ${import_library})
    add_custom_target(thock_import_library DEPENDS ${import_library})
    add_dependencies(thock_shared thock_import_library)
    install(FILES ${import_library} TYPE LIB)
else()
    message(STATUS "No llvm-dlltool: MSVC's users must make thock.lib from thock.def themselves")
endif()

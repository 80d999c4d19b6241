# What the zip and the installer hold beside libthock and the manual. scripts/package-windows
# makes them from `cmake --install`.
install(TARGETS thock thock_window DESTINATION .)
install(FILES ${PROJECT_BINARY_DIR}/libsndfile-1.dll ${PROJECT_BINARY_DIR}/libmpg123.dll
        DESTINATION .)

# Notepad's line ends.
configure_file(packaging/windows/read-me.txt.in read-me.txt @ONLY NEWLINE_STYLE CRLF)
install(FILES ${PROJECT_BINARY_DIR}/read-me.txt DESTINATION . RENAME "Read me.txt")

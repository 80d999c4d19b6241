# Writes the file FONT as the C array NAME into OUTPUT. Run with cmake -P.
file(READ "${FONT}" hex HEX)
string(REPEAT "[0-9a-f]" 64 one_line)
string(REGEX REPLACE "(${one_line})" "\\1\n" hex "${hex}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
file(WRITE "${OUTPUT}"
     "#include \"ui/screen/draw/font_files.h\"\n"
     "const unsigned char ${NAME}[] = {\n${bytes}};\n"
     "const int ${NAME}_size = (int)sizeof ${NAME};\n")

# Writes the text file INPUT as a string constant in the header OUTPUT. It is not `inline`, since the linker would
# take those of two files with one name for the same.
file(READ ${INPUT} text)
file(SIZE ${INPUT} size)
get_filename_component(name ${INPUT} NAME)
string(MAKE_C_IDENTIFIER ${name} name)
file(WRITE ${OUTPUT} "#pragma once\n#include <string_view>\nnamespace tfreach::embedded {\n"
                     "constexpr std::string_view ${name}{R\"embedded(${text})embedded\", ${size}};\n}\n")

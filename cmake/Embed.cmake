# Writes INPUT into the header OUTPUT as the string constant NAME.
file(READ "${INPUT}" text)
file(SIZE "${INPUT}" size)
file(WRITE "${OUTPUT}" "#pragma once\n#include <string_view>\nnamespace confc::embedded {\n"
     "inline constexpr std::string_view ${NAME}{R\"confc_embed(${text})confc_embed\", ${size}};\n}\n")

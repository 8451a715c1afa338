set(output "${CONFC_GENERATED}/antlr/grammar")
set(generated "")
foreach(grammar IN ITEMS Accounts Commands Conf HostList)
  set(sources "${output}/${grammar}Lexer.cpp" "${output}/${grammar}Parser.cpp")
  set(inputs ${grammar}Lexer.g4 ${grammar}Parser.g4)
  add_custom_command(OUTPUT ${sources} DEPENDS ${inputs} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
                     COMMAND "${ANTLR4_GENERATOR}" -Dlanguage=Cpp -Werror -no-listener -package confc::grammar
                             -o "${output}" ${inputs})
  list(APPEND generated ${sources})
endforeach()

add_library(confc_grammar STATIC ${generated})
target_include_directories(confc_grammar SYSTEM PUBLIC "${ANTLR4_INCLUDE_DIR}" "${CONFC_GENERATED}/antlr")
target_link_libraries(confc_grammar PUBLIC "${CONFC_ANTLR4_LIBRARY}")
# Generators before 4.10 write u8"" literals where the runtime takes std::string.
target_compile_options(confc_grammar PRIVATE -fno-char8_t -w)

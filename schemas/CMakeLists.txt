# The schemas become constant tables, for compiler/schema/key.cpp and compiler/accounting/field.cpp.
foreach(generator IN ITEMS make_key_tables make_accounting_table)
  add_executable(${generator} ${generator}.cpp)
  confc_configure(${generator})
  target_compile_options(${generator} PRIVATE -O0)
  target_link_libraries(${generator} PRIVATE PkgConfig::yaml)
endforeach()

file(GLOB key_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/keys/*.yaml")
set(folder "${CONFC_GENERATED}/schemas")
file(MAKE_DIRECTORY "${folder}")
add_custom_command(OUTPUT "${folder}/key_tables.h" DEPENDS make_key_tables ${key_files}
                   COMMAND make_key_tables "${folder}/key_tables.h" ${key_files})
set(accounting "${CMAKE_CURRENT_SOURCE_DIR}/accounting.yaml")
add_custom_command(OUTPUT "${folder}/accounting_table.h" DEPENDS make_accounting_table "${accounting}"
                   COMMAND make_accounting_table "${folder}/accounting_table.h" "${accounting}")

add_library(confc_schemas INTERFACE "${folder}/key_tables.h" "${folder}/accounting_table.h")
target_include_directories(confc_schemas INTERFACE "${folder}")

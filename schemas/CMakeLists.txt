# The key schema becomes constant tables in key_tables.h, which compiler/schema/key.cpp includes.
add_executable(make_key_tables make_key_tables.cpp)
confc_configure(make_key_tables)
target_compile_options(make_key_tables PRIVATE -O0)
target_link_libraries(make_key_tables PRIVATE PkgConfig::yaml)

file(GLOB key_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/keys/*.yaml")
set(folder "${CONFC_GENERATED}/schemas")
file(MAKE_DIRECTORY "${folder}")
add_custom_command(OUTPUT "${folder}/key_tables.h" DEPENDS make_key_tables ${key_files}
                   COMMAND make_key_tables "${folder}/key_tables.h" ${key_files})

add_library(confc_schemas INTERFACE "${folder}/key_tables.h")
target_include_directories(confc_schemas INTERFACE "${folder}")

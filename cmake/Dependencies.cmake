find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(tl-expected REQUIRED)
find_package(ZLIB REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(ssh2 REQUIRED IMPORTED_TARGET libssh2)

find_program(ANTLR4_GENERATOR antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_path(CONFC_LUA_INCLUDE_DIR lua.hpp PATH_SUFFIXES lua5.4 REQUIRED)

# Binding these at each start would cost a quarter of a small lint. SSH and its cryptography stay shared,
# so that they get the system's security updates.
find_library(CONFC_ANTLR4_LIBRARY NAMES libantlr4-runtime.a antlr4-runtime NAMES_PER_DIR REQUIRED)
find_library(CONFC_YAML_LIBRARY NAMES libyaml-cpp.a yaml-cpp NAMES_PER_DIR HINTS ${yaml_LIBRARY_DIRS} REQUIRED)
find_library(CONFC_LUA_LIBRARY NAMES liblua5.4.a liblua.a lua5.4 lua NAMES_PER_DIR REQUIRED)

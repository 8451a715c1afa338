confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(confc_cli STATIC ${sources})
confc_configure(confc_cli)
confc_expose(confc_cli cli)
confc_embed(confc_cli "${CMAKE_CURRENT_SOURCE_DIR}/*.html" "${CMAKE_CURRENT_SOURCE_DIR}/*.css"
            "${CMAKE_CURRENT_SOURCE_DIR}/*.js")
confc_registry(confc_cli FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/commands" HEADER cli/command.h
               NAMESPACE confc::cli TYPE Command SUFFIX _command FUNCTION all_commands)
target_compile_definitions(confc_cli PRIVATE CONFC_VERSION="${PROJECT_VERSION}")
target_link_libraries(confc_cli PUBLIC confc_rollout nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)

add_executable(confc "${CMAKE_CURRENT_SOURCE_DIR}/main.cpp")
confc_configure(confc)
target_link_libraries(confc PRIVATE confc_cli)
set_target_properties(confc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# The tarball keeps its libraries there. The old kind of search path also serves the libraries' own needs.
# The build's binary gets the same path: CMake would pad another with empty entries, which mean the current folder.
set_target_properties(confc PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/confc" INSTALL_RPATH_USE_LINK_PATH ON
                      BUILD_WITH_INSTALL_RPATH ON)
target_link_options(confc PRIVATE LINKER:--disable-new-dtags)
install(TARGETS confc RUNTIME_DEPENDENCY_SET confc_libraries)

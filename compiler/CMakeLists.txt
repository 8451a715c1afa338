confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
add_library(confc_compiler STATIC ${sources})
confc_configure(confc_compiler)
confc_expose(confc_compiler compiler)
confc_embed(confc_compiler "${PROJECT_SOURCE_DIR}/schemas/changes.yaml"
            "${PROJECT_SOURCE_DIR}/schemas/machine-types.yaml")
confc_registry(confc_compiler FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/lint/rules" HEADER compiler/lint/rule.h
               NAMESPACE confc::lint TYPE Rule SUFFIX _rule FUNCTION all_rules)
target_link_libraries(confc_compiler PUBLIC fmt::fmt tl::expected
                      PRIVATE confc_grammar confc_schemas "${CONFC_YAML_LIBRARY}" "${CONFC_LUA_LIBRARY}" Iconv::Iconv TBB::tbb
                      Threads::Threads)
target_include_directories(confc_compiler SYSTEM PRIVATE ${yaml_INCLUDE_DIRS} ${CONFC_LUA_INCLUDE_DIR})

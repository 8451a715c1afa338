confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
add_library(confc_rollout STATIC ${sources})
confc_configure(confc_rollout)
confc_expose(confc_rollout rollout)
confc_embed(confc_rollout "${CMAKE_CURRENT_SOURCE_DIR}/*.sh")
target_link_libraries(confc_rollout PUBLIC confc_compiler confc_scheduler nlohmann_json::nlohmann_json
                      PRIVATE PkgConfig::ssh2 OpenSSL::Crypto TBB::tbb Threads::Threads)

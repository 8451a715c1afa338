confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
add_library(confc_rollout STATIC ${sources})
confc_configure(confc_rollout)
confc_expose(confc_rollout rollout)
confc_embed(confc_rollout "${CMAKE_CURRENT_SOURCE_DIR}/*.sh")
confc_registry(confc_rollout FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/guards/checks" HEADER rollout/guards/guard.h
               NAMESPACE confc::rollout TYPE Guard SUFFIX _guard FUNCTION all_guards)
target_link_libraries(confc_rollout PUBLIC confc_remote confc_scheduler nlohmann_json::nlohmann_json)

confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
add_library(confc_scheduler STATIC ${sources})
confc_configure(confc_scheduler)
confc_expose(confc_scheduler scheduler)
target_link_libraries(confc_scheduler PUBLIC confc_compiler confc_live absl::btree absl::int128
                      PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
# At -O2, GCC leaves the loops over sets of nodes without vector instructions.
target_compile_options(confc_scheduler PRIVATE $<$<CONFIG:Release>:-O3>)
# Moving neighbouring fields as one vector stalls the processor when they have just been written one by one.
target_compile_options(confc_scheduler PRIVATE -fno-tree-slp-vectorize)
# GCC stops inlining once a unit has grown by 40%, which a whole folder does before its inner loops are reached.
target_compile_options(confc_scheduler PRIVATE "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:\
--param=inline-unit-growth=150;--param=large-function-growth=200;--param=max-inline-insns-auto=60>")
# Every x86 processor since 2008 counts bits and rounds in one instruction, but compilers do not assume so.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  target_compile_options(confc_scheduler PRIVATE -msse4.2 -mpopcnt)
endif()

confc_registry(confc_scheduler FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/admission/limits" HEADER scheduler/admission/limit.h
               NAMESPACE confc::scheduling TYPE LimitKind SUFFIX _limit FUNCTION all_limits)
confc_registry(confc_scheduler FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/queue/priority/factors"
               HEADER scheduler/queue/priority/factor.h
               NAMESPACE confc::scheduling TYPE FactorKind SUFFIX _factor FUNCTION all_priority_factors)
confc_registry(confc_scheduler FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/select/topologies" HEADER scheduler/select/topology.h
               NAMESPACE confc::scheduling TYPE TopologyModel SUFFIX _topology FUNCTION all_topology_models)

# Placing a job calls across these folders in its innermost loops, so they are compiled as one unit.
foreach(folder IN ITEMS state admission select accounting reservations)
  confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set_source_files_properties(${sources} scheduler.cpp PROPERTIES UNITY_GROUP placement)
endforeach()
foreach(folder IN ITEMS job queue)
  confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()

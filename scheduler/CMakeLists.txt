confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
add_library(confc_scheduler STATIC ${sources})
confc_configure(confc_scheduler)
confc_expose(confc_scheduler scheduler)
target_link_libraries(confc_scheduler PUBLIC confc_compiler confc_live)

# Placing a job calls across these folders in its innermost loops, so they are compiled as one unit.
foreach(folder IN ITEMS state admission select)
  confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set_source_files_properties(${sources} scheduler.cpp PROPERTIES UNITY_GROUP placement)
endforeach()

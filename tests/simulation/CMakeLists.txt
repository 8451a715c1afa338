find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_test(NAME simulation.page COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_page.py")
set_tests_properties(simulation.page PROPERTIES LABELS browser SKIP_RETURN_CODE 77 TIMEOUT 600
                     ENVIRONMENT "CONFC=$<TARGET_FILE:confc>")

foreach(release IN ITEMS 22.05 24.11)
  add_test(NAME simulation.real.${release}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_real_slurm.py")
  set_tests_properties(simulation.real.${release} PROPERTIES LABELS fleet SKIP_RETURN_CODE 77 TIMEOUT 3600
                       ENVIRONMENT "CONFC=$<TARGET_FILE:confc>;CONFC_SLURM=${release}")
endforeach()

add_test(NAME simulation.backfill
         COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_backfill_pass.py")
set_tests_properties(simulation.backfill PROPERTIES LABELS fleet SKIP_RETURN_CODE 77 TIMEOUT 3600
                     ENVIRONMENT "CONFC=$<TARGET_FILE:confc>")

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_test(NAME simulation.page COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_page.py")
set_tests_properties(simulation.page PROPERTIES LABELS browser SKIP_RETURN_CODE 77 TIMEOUT 600
                     ENVIRONMENT "CONFC=$<TARGET_FILE:confc>")

add_test(NAME simulation.replays COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_replays.py")
set_tests_properties(simulation.replays PROPERTIES LABELS unit ENVIRONMENT "CONFC=$<TARGET_FILE:confc>")

foreach(tree IN LISTS CONFC_SLURM_TREES)
  confc_slurm_test(simulation.real "${tree}" test_real_slurm.py LABEL fleet COST 50)
endforeach()

list(GET CONFC_SLURM_TREES 0 tree)
confc_slurm_test(simulation.backfill "${tree}" test_backfill_pass.py LABEL fleet COST 45)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# The trees take turns with two sets of families.
set(families cores gpus limits linear sharing topology mig)
set(next features gpus memory packing queue states blocks)
foreach(tree IN LISTS CONFC_SLURM_TREES)
  confc_slurm_test(placement "${tree}" compare.py LABEL differential COST 30
                   ARGS --confc $<TARGET_FILE:confc> --jobs 16 --min 100 --seeds 1 --family ${families})
  confc_slurm_test(policy "${tree}" compare.py LABEL differential COST 25
                   ARGS --confc $<TARGET_FILE:confc> --jobs 12 --min 100 --seeds 1 --family campus reservations)
  set(last ${families})
  set(families ${next})
  set(next ${last})
endforeach()

add_test(NAME placement.scenarios COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_scenarios.py")
set_tests_properties(placement.scenarios PROPERTIES LABELS unit ENVIRONMENT "CONFC=$<TARGET_FILE:confc>")

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

set(seed 0)
foreach(tree IN LISTS CONFC_SLURM_TREES)
  math(EXPR seed "${seed} + 1")
  confc_slurm_test(differential "${tree}" compare.py LABEL differential COST 20
                   ARGS --confc $<TARGET_FILE:confc> --seed ${seed})
endforeach()

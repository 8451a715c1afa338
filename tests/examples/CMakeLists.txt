find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

foreach(name IN ITEMS gpu_scripts json_schema)
  add_test(NAME examples.${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set_tests_properties(examples.${name} PROPERTIES LABELS examples SKIP_RETURN_CODE 77 TIMEOUT 600
                       ENVIRONMENT "CONFC=$<TARGET_FILE:confc>")
endforeach()

foreach(tree IN LISTS CONFC_SLURM_TREES)
  confc_slurm_test(examples.slurm_loads "${tree}" test_slurm_loads.py LABEL examples COST 40)
endforeach()

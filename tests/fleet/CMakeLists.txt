find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# Each file runs once on each release. The cases mostly wait, so run them side by side with `ctest -j`.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^.*/test_(.*)\\.py$" "\\1" name "${file}")
  foreach(release IN ITEMS 22.05 24.11)
    add_test(NAME fleet.${name}.${release} COMMAND Python3::Interpreter -B "${file}")
    set_tests_properties(fleet.${name}.${release} PROPERTIES LABELS fleet SKIP_RETURN_CODE 77 TIMEOUT 1800
                         ENVIRONMENT "CONFC=$<TARGET_FILE:confc>;CONFC_SLURM=${release}")
  endforeach()
endforeach()

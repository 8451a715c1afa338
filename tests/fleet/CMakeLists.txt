find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# Each file runs once on each tree. The cases mostly wait, so run them side by side with `ctest -j`.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^.*/test_(.*)\\.py$" "\\1" name "${file}")
  file(STRINGS "${file}" cases REGEX "^ +def test_")
  list(LENGTH cases count)
  math(EXPR seconds "10 * ${count}")
  foreach(tree IN LISTS CONFC_SLURM_TREES)
    confc_slurm_test(fleet.${name} "${tree}" "${file}" LABEL fleet COST ${seconds})
  endforeach()
endforeach()

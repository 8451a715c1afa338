find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
foreach(name IN ITEMS docs field pre_commit sarif)
  add_test(NAME usage.${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set_tests_properties(usage.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800 COST 30
                       ENVIRONMENT "CONFC=$<TARGET_FILE:confc>")
endforeach()

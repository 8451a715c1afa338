find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME install COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_install.py")
set_tests_properties(install PROPERTIES TIMEOUT 3600 COST 40 ENVIRONMENT "CONFC_BUILD=${PROJECT_BINARY_DIR}")

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

set(compare Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" --confc $<TARGET_FILE:confc>)
add_test(NAME differential.installed COMMAND ${compare} --seed 1)
add_test(NAME differential.debian13 COMMAND ${compare} --seed 2 --debian13)
set_tests_properties(differential.installed differential.debian13
                     PROPERTIES LABELS differential SKIP_RETURN_CODE 77 TIMEOUT 900)

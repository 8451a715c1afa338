# Debian's own Python, which has the jsonschema package that `dev` installs.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin NO_CACHE REQUIRED)
foreach(name IN ITEMS pre_commit sarif tutorial)
  add_test(NAME usage.${name} COMMAND "${SYSTEM_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set_tests_properties(usage.${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "CONFC=$<TARGET_FILE:confc>")
endforeach()

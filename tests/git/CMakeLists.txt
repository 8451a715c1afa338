add_test(NAME git_diff_driver COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/diff-driver" "$<TARGET_FILE:confc>")
add_test(NAME git_revisions COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/revisions" "$<TARGET_FILE:confc>")
set_tests_properties(git_diff_driver git_revisions PROPERTIES LABELS unit)

confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
add_executable(ssh_tests ${sources})
confc_configure(ssh_tests)
target_link_libraries(ssh_tests PRIVATE confc_remote confc_test_support GTest::gmock)
add_test(NAME ssh COMMAND ssh_tests --gtest_brief=1)
set_tests_properties(ssh PROPERTIES LABELS ssh SKIP_RETURN_CODE 77 TIMEOUT 900 COST 60)
# libssh2 has no frame pointers, so only the slow unwinder finds the names to suppress.
set_property(TEST ssh PROPERTY ENVIRONMENT
             "LSAN_OPTIONS=fast_unwind_on_malloc=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/libssh2.supp'")

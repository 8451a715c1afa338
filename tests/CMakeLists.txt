find_package(GTest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

# Tests spend their time compiling, not running.
add_compile_options(-O0)

confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}/support")
add_library(confc_test_support STATIC ${sources})
confc_configure(confc_test_support)
confc_expose(confc_test_support tests)
target_compile_definitions(confc_test_support PRIVATE CONFC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(confc_test_support PUBLIC confc_compiler GTest::gmock "${RAPIDCHECK_LIBRARY}")

# One program for each folder of tests, linked to the target that it mirrors.
function(confc_tests folder)
  confc_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  if(sources)
    add_executable(${folder}_tests ${sources})
    confc_configure(${folder}_tests)
    target_link_libraries(${folder}_tests PRIVATE confc_${folder} confc_test_support GTest::gmock_main)
    add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
    set_tests_properties(${folder} PROPERTIES LABELS unit ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 900)
  endif()
endfunction()

foreach(folder IN ITEMS compiler scheduler rollout cli)
  confc_tests(${folder})
endforeach()

# Tests that need other programs (Slurm, sshd, a browser) describe themselves.
file(GLOB suites CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

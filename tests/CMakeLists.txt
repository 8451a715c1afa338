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
    set_tests_properties(${folder} PROPERTIES LABELS unit ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 900 COST 30)
  endif()
endfunction()

foreach(folder IN ITEMS compiler live scheduler remote rollout cli)
  confc_tests(${folder})
endforeach()

set(CONFC_SLURM_TREES "/" CACHE STRING "The root folders of the Slurm installations to test on")

# Adds a Python program as the test NAME.installed for the tree "/", and NAME.debian13 for /var/tmp/debian13.
# CTest starts the tests with the greatest COST, in seconds, first.
function(confc_slurm_test name tree program)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "LABEL;COST" "ARGS")
  get_filename_component(folder "${tree}" ABSOLUTE)
  cmake_path(GET folder FILENAME suffix)
  if(NOT suffix)
    set(suffix installed)
  endif()
  list(JOIN CONFC_SLURM_TREES ":" trees)
  add_test(NAME ${name}.${suffix} COMMAND Python3::Interpreter -B "${program}" ${arg_ARGS}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name}.${suffix} PROPERTIES LABELS ${arg_LABEL} COST ${arg_COST} SKIP_RETURN_CODE 77
                       TIMEOUT 3600
                       ENVIRONMENT "CONFC=$<TARGET_FILE:confc>;CONFC_SLURM=${folder};CONFC_SLURM_TREES=${trees}")
endfunction()

# Tests that need other programs (Slurm, sshd, a browser) describe themselves.
file(GLOB suites CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

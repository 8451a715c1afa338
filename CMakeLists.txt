cmake_minimum_required(VERSION 3.25)
project(confc VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Configuration compiler and fleet rollout tool for Slurm")

option(CONFC_TESTS "Build the tests" OFF)
option(CONFC_WERROR "Treat compiler warnings as errors" OFF)
option(CONFC_UNITY "Compile each folder as one unit: much faster from cold, slower after an edit" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(grammar)
add_subdirectory(schemas)
add_subdirectory(compiler)
add_subdirectory(scheduler)
add_subdirectory(rollout)
add_subdirectory(cli)
include(cmake/Packaging.cmake)

if(CONFC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

set(CONFC_GENERATED "${PROJECT_BINARY_DIR}/generated")

# Lists the C++ sources below a folder, so that adding a file needs no edit here.
function(confc_sources result folder)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS "${folder}/*.cpp")
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Gives a target the project's warnings, and groups its sources by folder for a unity build.
function(confc_configure target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                         $<$<BOOL:${CONFC_WERROR}>:-Werror>)
  # GCC 12 reports these falsely inside std::string and std::optional once it inlines them.
  target_compile_options(${target} PRIVATE
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)
  # Clang finds this inside GCC 12's std::stable_sort.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  # In a unity build GCC takes each source for a header, and so objects to its file-local types.
  if(CONFC_UNITY)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CONFC_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${source}" generated)
    if(NOT generated)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
    endif()
  endforeach()
endfunction()

# Lets a target and its users write #include "FOLDER/...". Each folder has an include root of its own,
# so including from a folder that the target does not link fails to build.
function(confc_expose target folder)
  set(root "${PROJECT_BINARY_DIR}/include/${folder}")
  file(MAKE_DIRECTORY "${root}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} PUBLIC "${root}")
endfunction()

# Compiles the files that match the patterns into a target: host.sh becomes the std::string_view
# confc::embedded::host_sh in "embedded/host_sh.h".
function(confc_embed target)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER "${name}" name)
    set(header "${CONFC_GENERATED}/${target}/embedded/${name}.h")
    add_custom_command(OUTPUT "${header}" DEPENDS "${file}" "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
                       COMMAND "${CMAKE_COMMAND}" "-DINPUT=${file}" "-DOUTPUT=${header}" "-DNAME=${name}"
                               -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
    target_sources(${target} PRIVATE "${header}")
  endforeach()
  target_include_directories(${target} PUBLIC "${CONFC_GENERATED}/${target}")
endfunction()

# Defines `std::span<const TYPE* const> FUNCTION()` over the files below FOLDER, in the order of their
# names. Each file, such as lint.cpp, defines `extern const TYPE` under its name and SUFFIX.
function(confc_registry target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;HEADER;NAMESPACE;TYPE;SUFFIX;FUNCTION" "")
  confc_sources(files "${arg_FOLDER}")
  list(TRANSFORM files REPLACE "^.*/(.*)\\.cpp$" "\\1${arg_SUFFIX}" OUTPUT_VARIABLE names)
  list(SORT names)
  list(LENGTH names count)
  list(TRANSFORM names REPLACE "(.+)" "extern const ${arg_TYPE} \\1@\n" OUTPUT_VARIABLE declarations)
  list(TRANSFORM names PREPEND "&" OUTPUT_VARIABLE entries)
  list(JOIN declarations "" declarations)
  string(REPLACE "@" ";" declarations "${declarations}")
  list(JOIN entries ", " entries)
  set(source "${CONFC_GENERATED}/${arg_FUNCTION}.cpp")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/registry.cpp.in" "${source}" @ONLY)
  target_sources(${target} PRIVATE "${source}")
endfunction()

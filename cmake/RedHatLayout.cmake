# CPack runs this on the files of the .rpm. Red Hat's zsh looks for completions in another folder than Debian's.
file(GLOB_RECURSE completion "${CPACK_TEMPORARY_DIRECTORY}/_confc")
cmake_path(GET completion PARENT_PATH folder)
file(RENAME "${folder}" "${folder}/../site-functions")

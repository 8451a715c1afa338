install(DIRECTORY man/ DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" FILES_MATCHING PATTERN "*.1")
install(DIRECTORY man/ DESTINATION "${CMAKE_INSTALL_MANDIR}/man5" FILES_MATCHING PATTERN "*.5")
install(FILES completions/confc.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME confc)
install(FILES completions/_confc DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
install(FILES schemas/cluster.schema.json DESTINATION "${CMAKE_INSTALL_DATADIR}/confc")
install(FILES README.md CHANGELOG.md LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY docs examples DESTINATION "${CMAKE_INSTALL_DOCDIR}" USE_SOURCE_PERMISSIONS)

# Only the tarball and the .rpm take this component: every shared library but the C library.
install(RUNTIME_DEPENDENCY_SET confc_libraries
        PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so"
        LIBRARY DESTINATION lib/confc COMPONENT libraries EXCLUDE_FROM_ALL)
# It must not look for them in a folder of the build machine, such as a conda environment.
install(CODE [[file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/confc" NEW_RPATH "$ORIGIN/../lib/confc")]]
        COMPONENT libraries EXCLUDE_FROM_ALL)

# The notices of what is compiled in, and of what those two carry, where the system has them.
function(confc_notices component)
  foreach(package IN LISTS ARGN)
    install(FILES "/usr/share/doc/${package}/copyright" DESTINATION "${CMAKE_INSTALL_DOCDIR}/notices"
            RENAME ${package} OPTIONAL COMPONENT ${component})
  endforeach()
endfunction()
confc_notices(Unspecified libantlr4-runtime-dev libcli11-dev libexpected-dev libfmt-dev libyaml-cpp-dev
              libabsl-dev liblua5.4-dev nlohmann-json3-dev)
confc_notices(libraries libssh2-1-dev libssl-dev libstdc++6 libtbb-dev zlib1g-dev)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The confc maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openssh-client)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PackageKind.cmake")
include(CPack)

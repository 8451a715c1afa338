# CPack reads this once for each kind of package. These two bring their libraries along.
if(CPACK_GENERATOR MATCHES "^(TGZ|RPM)$")
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build}" confc libraries /)
endif()

if(CPACK_GENERATOR STREQUAL "RPM")
  set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
  set(CPACK_RPM_PACKAGE_LICENSE Apache-2.0)
  set(CPACK_RPM_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
  set(CPACK_RPM_PACKAGE_GROUP Applications/System)
  set(CPACK_RPM_PACKAGE_DESCRIPTION "${CPACK_PACKAGE_DESCRIPTION_SUMMARY}.")
  set(CPACK_RPM_PACKAGE_SUGGESTS "openssh-clients, git-core")
  set(CPACK_RPM_PACKAGE_RELOCATABLE OFF)
  set(CPACK_RPM_COMPRESSION_TYPE gzip)
  set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION
      /usr/share/man /usr/share/man/man1 /usr/share/man/man5 /usr/share/zsh /usr/share/zsh/site-functions
      /usr/share/bash-completion /usr/share/bash-completion/completions)
  set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/RedHatLayout.cmake")
  # It offers its own libraries to no other package, and asks for nothing but the C library, at the version
  # that the binary needs. Format 4 is that of Red Hat 8, and the build's scripts would rewrite the examples.
  set(CPACK_RPM_SPEC_MORE_DEFINE [[
%define __provides_exclude_from .*
%define __requires_exclude_from ^/usr/share/
%define __requires_exclude ^lib([^cm]|[cm][^.])
%define _build_id_links none
%define _rpmformat 4
%define __os_install_post %{nil}]])
endif()

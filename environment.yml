# Builds confc without root, on any Linux: see docs/install.md.
name: confc
channels:
  - conda-forge
dependencies:
  - gxx_linux-64 >=12
  - sysroot_linux-64 <=2.28  # so that the result also runs on Red Hat 8
  - cmake >=4  # an older CPack does not get on with this rpmbuild
  - ninja
  - pkg-config
  - python >=3.11
  - rpm-tools
  - antlr =4.13.1
  - antlr-cpp-runtime =4.13.1
  - cli11
  - cpp-expected
  - fmt
  - libabseil
  - libssh2
  - lua =5.4
  - nlohmann_json
  - openssl
  - tbb-devel
  - yaml-cpp
  - zlib

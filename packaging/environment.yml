# All that the build needs, for any Linux and without root. docs/guide/install.md has the commands.
name: profconv
channels:
  - conda-forge
dependencies:
  - bazel=7
  - benchmark
  - binutils
  - expat
  - gmock
  - gxx=14
  - isa-l
  - libabseil
  - libarchive
  - libcurl
  - libmd
  - libprotobuf
  - lld=19
  - llvmdev=19
  - pkg-config
  - python
  - rapidjson
  - re2
  - utfcpp
  - zlib
  - zstd

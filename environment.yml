name: lockstep
channels:
  - conda-forge
dependencies:
  # Build
  - cxx-compiler
  - cmake
  - ninja
  - ccache
  - mold
  # Libraries
  - clangdev=22
  - llvmdev=22
  - zlib
  - libz3>=5.1
  - cli11
  - nlohmann_json
  - indicators
  - cereal
  - tomlplusplus
  - xxhash
  # CUDA headers, so that users need no toolkit
  - cuda-version=12.9
  - cuda-cudart-dev
  - cuda-cccl
  - cuda-crt-dev_linux-64
  - libcurand-dev
  # Tests and lint
  - clang-tools=22
  - gtest
  - lit

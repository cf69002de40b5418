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
  # The oldest C library that the programs are to run on
  - sysroot_linux-64=2.17
  # Libraries
  - clangdev=22
  - llvmdev=22
  - zlib
  - libz3>=5.1
  - cli11
  - nlohmann_json
  - inja>=3.5
  - indicators
  - cereal
  - tomlplusplus
  - xxhash
  - opencl-headers
  # CUDA headers, so that users need no toolkit
  - cuda-version=12.9
  - cuda-cudart-dev
  - cuda-cccl
  - cuda-crt-dev_linux-64
  - libcurand-dev
  - cuda-nvrtc-dev
  # Tests and lint
  - clang-tools=22
  - gtest
  - lit
  - jsonschema
  - pkg-config

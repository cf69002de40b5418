# For rattler-build; see scripts/package.
context:
  git_url: ${{ env.get("LOCKSTEP_GIT_URL", default="") }}

package:
  name: lockstep
  version: 0.1.0

source:
  - if: git_url
    then:
      git: ${{ git_url }}
      rev: ${{ env.get("LOCKSTEP_GIT_REVISION", default="HEAD") }}
    else:
      path: ..

build:
  number: ${{ env.get("LOCKSTEP_BUILD_NUMBER", default="0") | int }}
  script:
    env:
      CCACHE_DIR: ${{ env.get("CCACHE_DIR", default="") }}
    content:
      # The commands start many times a second, so the engine is not position-independent, and no
      # program but it may search the environment for libraries.
      - unset CFLAGS CPPFLAGS CXXFLAGS LDFLAGS
      - export CCACHE_COMPILERCHECK='%compiler% --version'
      - cmake --preset release -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX" -DLOCKSTEP_BUNDLE=OFF
      - cmake --build build --target lockstep lockstep_library
      - cmake --install build
  dynamic_linking:
    # The worker must find the machine's drivers, not the environment's.
    binary_relocation: [bin/lockstep-engine]

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
    - ccache
    - mold
  host:
    - clangdev 22.*
    - llvmdev 22.*
    - zlib
    - zstd
    - libz3 >=5.1
    - cli11
    - nlohmann_json
    - inja >=3.5
    - indicators
    - cereal
    - tomlplusplus
    - xxhash
    - opencl-headers
    - cuda-version 12.9.*
    - cuda-cudart-dev
    - cuda-nvrtc-dev
  run:
    - ${{ pin_compatible("libz3", upper_bound="x.x") }}
    - cuda-version 12.9.*
    - cuda-cudart-dev
    - cuda-cccl
    - cuda-crt-dev_linux-64
    - libcurand-dev
    - cuda-nvrtc
  ignore_run_exports:
    # Linked statically, or used as headers.
    from_package: [clangdev, llvmdev, xxhash, tomlplusplus]

tests:
  - script:
      - cd "$PREFIX/share/doc/lockstep/examples"
      - lockstep verify scan.cl
      - lockstep verify reduce.cu --block 256
      - lockstep run saxpy.cl

about:
  summary: Tells whether a wrong result in OpenCL or CUDA comes from the kernel, the host code or the driver

name: lockstep-packaging
channels:
  - conda-forge
dependencies:
  - rattler-build
  - patchelf

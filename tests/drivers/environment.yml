# A real driver for the tests. It pins another Clang than the project's, so it has its own place.
name: lockstep-drivers
channels:
  - conda-forge
dependencies:
  - pocl-cpu
  - ocl-icd

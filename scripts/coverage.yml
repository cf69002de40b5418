name: lockstep-coverage
channels:
  - conda-forge
dependencies:
  - gcovr

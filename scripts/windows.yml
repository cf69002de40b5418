name: lockstep-windows
channels:
  - conda-forge
dependencies:
  - gxx_impl_win-64>=15

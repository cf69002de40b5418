# The whole project is checked, since a header bears on other files. Stored verdicts keep that quick.
- id: lockstep
  name: lockstep verify
  description: Proves OpenCL and CUDA kernels free of races, barrier divergence and stray accesses
  entry: lockstep verify
  args: [.]
  language: system
  files: (?i)(\.(cl|opencl|clcpp|cu|cuh|h|hpp|program_test)|lockstep\.toml)$
  pass_filenames: false

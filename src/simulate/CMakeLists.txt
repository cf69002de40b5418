lockstep_layer(simulate PUBLIC lockstep_ir)
# Each float operation of a kernel is rounded by itself.
target_compile_options(lockstep_simulate PRIVATE -ffp-contract=off)
target_link_libraries(lockstep_simulate PRIVATE lockstep_support Threads::Threads)
# Their loops over a group's threads are most of a long run.
set_property(SOURCE execute/arithmetic.cpp execute/branch.cpp execute/bulk_access.cpp
  checks/values.cpp flat_bytes.cpp registers.cpp
  APPEND PROPERTY COMPILE_OPTIONS -ftree-vectorize -fvect-cost-model=dynamic -funswitch-loops
  -fno-math-errno)

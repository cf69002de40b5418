find_package(Z3 REQUIRED CONFIG)
lockstep_layer(prove PUBLIC lockstep_ir PRIVATE lockstep_support lockstep_simulate z3::libz3)

option(LOCKSTEP_COVERAGE "Count how often each line of the prover runs" OFF)
if(LOCKSTEP_COVERAGE)
  target_compile_options(lockstep_prove PRIVATE --coverage -O0)
  target_link_options(lockstep_prove INTERFACE --coverage)
endif()

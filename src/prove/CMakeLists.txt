find_package(Z3 REQUIRED CONFIG)
lockstep_layer(prove PUBLIC lockstep_ir PRIVATE lockstep_support lockstep_simulate z3::libz3)

lockstep_layer(simulate PUBLIC lockstep_ir)
# Each float operation of a kernel is rounded by itself.
target_compile_options(lockstep_simulate PRIVATE -ffp-contract=off)

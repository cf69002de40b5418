lockstep_layer(ir)

lockstep_layer(support)

lockstep_layer(fuzz PUBLIC lockstep_reduce)

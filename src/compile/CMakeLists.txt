lockstep_layer(compile PUBLIC lockstep_device)

lockstep_layer(device PUBLIC lockstep_launch)

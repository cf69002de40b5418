lockstep_layer(launch PUBLIC lockstep_support)

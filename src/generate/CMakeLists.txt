lockstep_layer(generate PUBLIC lockstep_launch)

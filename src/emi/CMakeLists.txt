lockstep_layer(emi PUBLIC lockstep_reduce lockstep_watch)

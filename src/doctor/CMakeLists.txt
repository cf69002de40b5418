lockstep_layer(doctor PUBLIC lockstep_run PRIVATE cereal::cereal)

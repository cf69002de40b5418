lockstep_layer(doctor PUBLIC lockstep_device PRIVATE cereal::cereal)

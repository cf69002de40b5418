lockstep_layer(protocol PUBLIC lockstep_launch PRIVATE cereal::cereal)

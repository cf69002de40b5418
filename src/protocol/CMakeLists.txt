lockstep_layer(protocol PUBLIC lockstep_support PRIVATE cereal::cereal)

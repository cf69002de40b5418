lockstep_layer(trace PUBLIC lockstep_launch PRIVATE cereal::cereal)
target_include_directories(lockstep_trace SYSTEM PUBLIC ${LOCKSTEP_OPENCL_INCLUDE_DIR}
                           ${XXHASH_INCLUDE_DIR})

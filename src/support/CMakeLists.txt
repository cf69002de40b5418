find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
lockstep_layer(support PUBLIC Threads::Threads)
target_include_directories(lockstep_support SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

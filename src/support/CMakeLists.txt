find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
lockstep_layer(support PUBLIC Threads::Threads
  NOT_ON_WINDOWS channel.cpp children.cpp huge_pages.cpp inputs.cpp path_patterns.cpp
                 private_folder.cpp project_files.cpp)
target_include_directories(lockstep_support SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

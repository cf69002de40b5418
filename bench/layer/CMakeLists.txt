add_executable(layer_bench main.cpp)
target_link_libraries(layer_bench PRIVATE lockstep_device)
target_compile_options(layer_bench PRIVATE -O2)

add_executable(throughput_bench main.cpp)
target_link_libraries(throughput_bench PRIVATE Lockstep::lockstep lockstep_device)
target_compile_options(throughput_bench PRIVATE -O3)

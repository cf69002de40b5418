add_executable(simulate_bench main.cpp)
target_link_libraries(simulate_bench PRIVATE lockstep_simulate lockstep_frontend)
target_compile_definitions(simulate_bench PRIVATE KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl")

# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.20)
project(Blur CXX)
enable_testing()
find_package(Lockstep REQUIRED)

lockstep_add_kernels(blur FILES kernels/blur.cl OPTIONS --ignore-launches TESTS kernels/blur.cl)

add_executable(check_machine ../run_driver/check_machine.cpp)
target_compile_features(check_machine PRIVATE cxx_std_17)
target_link_libraries(check_machine PRIVATE Lockstep::lockstep)
add_test(NAME machine COMMAND check_machine)

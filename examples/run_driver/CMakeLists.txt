cmake_minimum_required(VERSION 3.21)
project(RunDriver C CXX)

if(NOT TARGET Lockstep::lockstep)
  find_package(Lockstep REQUIRED)
endif()
find_package(Threads REQUIRED)

add_executable(run_driver run_driver.c test_bench.cpp)
add_executable(check_machine check_machine.cpp)
foreach(program run_driver check_machine)
  target_compile_features(${program} PRIVATE cxx_std_17)
  target_link_libraries(${program} PRIVATE Lockstep::lockstep Threads::Threads)
endforeach()

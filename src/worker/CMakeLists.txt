add_executable(lockstep-worker main.cpp)
target_link_libraries(lockstep-worker PRIVATE lockstep_device)
lockstep_stand_alone(lockstep-worker)

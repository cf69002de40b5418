set(system $<IF:$<PLATFORM_ID:Windows>,windows,posix>)
add_executable(lockstep-worker main.cpp ${system}/crash_stack.cpp ${system}/footprint.cpp)
target_link_libraries(lockstep-worker PRIVATE lockstep_device)
set_target_properties(lockstep-worker PROPERTIES EXPORT_NAME worker)
lockstep_stand_alone(lockstep-worker)
if(NOT WIN32)
  target_link_options(lockstep-worker PRIVATE LINKER:--export-dynamic-symbol=getenv
                      LINKER:--export-dynamic-symbol=secure_getenv)
endif()

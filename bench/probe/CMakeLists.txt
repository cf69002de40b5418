find_package(Z3 REQUIRED CONFIG)

# `lockstep` starts the engine that stands beside it, so a copy of it here starts this one.
add_executable(barrier_probe main.cpp)
target_link_libraries(barrier_probe PRIVATE lockstep_engine lockstep_verify lockstep_prove
                                            lockstep_simulate lockstep_frontend z3::libz3)
set_target_properties(barrier_probe PROPERTIES OUTPUT_NAME lockstep-engine
                                               RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/probe)
add_dependencies(barrier_probe lockstep)
add_custom_command(TARGET barrier_probe POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:lockstep> ${PROJECT_BINARY_DIR}/probe)

lockstep_layer(engine PUBLIC lockstep_protocol lockstep_device
  PRIVATE lockstep_frontend lockstep_simulate lockstep_verify)
set_property(SOURCE simulated_device.cpp PROPERTY COMPILE_DEFINITIONS
  LOCKSTEP_VERSION="${PROJECT_VERSION}")

add_executable(lockstep-engine main.cpp)
target_link_libraries(lockstep-engine PRIVATE lockstep_engine lockstep_verify lockstep_frontend)
# Relocating Clang's tables at every start would take longer than compiling a small kernel.
target_link_options(lockstep-engine PRIVATE -no-pie LINKER:--gc-sections)
if(LOCKSTEP_COVERAGE)
  target_sources(lockstep-engine PRIVATE ${PROJECT_SOURCE_DIR}/tests/tools/exit_with_counts.cpp)
  target_link_options(lockstep-engine PRIVATE LINKER:--wrap=_exit)
endif()

lockstep_layer(engine PUBLIC lockstep_protocol PRIVATE lockstep_frontend)

add_executable(lockstep-engine main.cpp)
target_link_libraries(lockstep-engine PRIVATE lockstep_engine lockstep_verify lockstep_frontend)
# Relocating Clang's tables at every start would take longer than compiling a small kernel.
target_link_options(lockstep-engine PRIVATE -no-pie LINKER:--gc-sections)

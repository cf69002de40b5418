add_executable(lockstep-dump-ir dump_ir.cpp)
target_link_libraries(lockstep-dump-ir PRIVATE lockstep_frontend)
target_link_options(lockstep-dump-ir PRIVATE LINKER:--gc-sections)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(lockstep-layer MODULE ${sources})
set_target_properties(lockstep-layer PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lockstep)
target_link_libraries(lockstep-layer PRIVATE lockstep_trace ${CMAKE_DL_LIBS})
target_compile_options(lockstep-layer PRIVATE -fvisibility=hidden)
# Programs call OpenCL from their last destructors, and nothing of ours may meet their symbols.
target_link_options(lockstep-layer PRIVATE LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
lockstep_stand_alone(lockstep-layer)

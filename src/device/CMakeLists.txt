find_package(cereal REQUIRED)
# Only the headers: every driver is opened at run time.
find_path(LOCKSTEP_OPENCL_INCLUDE_DIR CL/cl_icd.h REQUIRED)
lockstep_layer(device PUBLIC lockstep_launch PRIVATE cereal::cereal ${CMAKE_DL_LIBS})
target_include_directories(lockstep_device SYSTEM PUBLIC ${LOCKSTEP_OPENCL_INCLUDE_DIR})

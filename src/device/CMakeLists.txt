find_package(cereal REQUIRED GLOBAL)
# Only the headers: every driver is opened at run time.
find_path(LOCKSTEP_OPENCL_INCLUDE_DIR CL/cl_icd.h REQUIRED)
lockstep_layer(device PUBLIC lockstep_launch PRIVATE cereal::cereal ${CMAKE_DL_LIBS})
target_include_directories(lockstep_device SYSTEM PUBLIC ${LOCKSTEP_OPENCL_INCLUDE_DIR})

find_path(LOCKSTEP_NVRTC_INCLUDE_DIR nvrtc.h REQUIRED
  PATH_SUFFIXES targets/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux/include targets/sbsa-linux/include)
target_include_directories(lockstep_device SYSTEM PRIVATE ${LOCKSTEP_NVRTC_INCLUDE_DIR})
# It has CUDA's headers, and is the last place in which NVRTC is sought, so users need no toolkit.
file(REAL_PATH ${LOCKSTEP_NVRTC_INCLUDE_DIR} nvrtc_headers)
cmake_path(GET nvrtc_headers PARENT_PATH toolkit)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lockstep)
file(CREATE_LINK ${toolkit} ${PROJECT_BINARY_DIR}/lib/lockstep/cuda SYMBOLIC)

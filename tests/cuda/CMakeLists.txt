add_library(mock_cuda SHARED mock_cuda.cpp)
target_include_directories(mock_cuda SYSTEM PUBLIC ${LOCKSTEP_NVRTC_INCLUDE_DIR})

add_executable(cuda_tests driver_test.cpp gpu_test.cpp host_code_test.cpp ptx_test.cpp)
target_link_libraries(cuda_tests PRIVATE lockstep_device mock_cuda GTest::gtest_main GTest::gmock)
target_compile_definitions(cuda_tests PRIVATE MOCK_CUDA="$<TARGET_FILE:mock_cuda>")
add_test(NAME cuda COMMAND cuda_tests)

add_library(mock_cuda SHARED mock_cuda.cpp)
target_include_directories(mock_cuda SYSTEM PUBLIC ${LOCKSTEP_NVRTC_INCLUDE_DIR})

add_executable(cuda_tests driver_test.cpp host_code_test.cpp ptx_test.cpp)
target_link_libraries(cuda_tests PRIVATE lockstep_device mock_cuda GTest::gtest_main GTest::gmock)
target_compile_definitions(cuda_tests PRIVATE MOCK_CUDA="$<TARGET_FILE:mock_cuda>")
add_test(NAME cuda COMMAND cuda_tests)

# A program of its own, since the mock's symbols must not meet the real driver's.
add_executable(gpu_tests gpu_test.cpp)
target_link_libraries(gpu_tests PRIVATE lockstep_device GTest::gtest_main GTest::gmock)
add_test(NAME cuda.gpu COMMAND gpu_tests)

# Without these tools the product still builds, and this test fails.
find_program(LIT lit)
find_program(FILECHECK FileCheck PATH_SUFFIXES libexec/llvm)
cmake_path(GET FILECHECK PARENT_PATH llvm_tools)
add_test(NAME kernels
         COMMAND ${LIT} --succinct --verbose --param build=${PROJECT_BINARY_DIR}
                 --param llvm_tools=${llvm_tools} --param sanitize=${LOCKSTEP_SANITIZE}
                 --param cc=${CMAKE_C_COMPILER} --param opencl=${LOCKSTEP_OPENCL_INCLUDE_DIR}
                 ${CMAKE_CURRENT_SOURCE_DIR})

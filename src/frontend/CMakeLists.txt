find_package(Clang 22.1 CONFIG REQUIRED)

# Loading the shared libraries takes longer than checking a small kernel. Clang's imported targets
# would bring them in, so its archives are named as files.
set(clang_archives)
foreach(part CodeGen Frontend Options Parse Serialization Sema APINotes AnalysisLifetimeSafety
             Analysis ASTMatchers Edit AST Lex Basic Support)
  list(APPEND clang_archives $<TARGET_FILE:clang${part}>)
endforeach()
llvm_map_components_to_libnames(llvm_archives core transformutils coverage frontenddriver
  frontendhlsl frontendopenmp frontendoffloading option passes lto windowsdriver symbolize)
lockstep_layer(frontend PUBLIC lockstep_ir lockstep_launch PRIVATE ${clang_archives} ${llvm_archives})
target_include_directories(lockstep_frontend SYSTEM PRIVATE ${CLANG_INCLUDE_DIRS})

find_path(LOCKSTEP_CUDA_INCLUDE_DIR cuda_runtime.h REQUIRED
  PATH_SUFFIXES targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include targets/sbsa-linux/include)
# The C and C++ library's folders, without GCC's own headers, which Clang's replace.
set(cxx_dirs ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(FILTER cxx_dirs INCLUDE REGEX "/c\\+\\+")
set(c_dirs ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(FILTER c_dirs INCLUDE REGEX "/usr/include")
list(FILTER c_dirs EXCLUDE REGEX "/c\\+\\+")
file(REAL_PATH ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR} resource_dir)
file(REAL_PATH ${LOCKSTEP_CUDA_INCLUDE_DIR} cuda_dir)
set(cuda_dirs)
foreach(dir ${resource_dir}/include/cuda_wrappers ${cuda_dir} ${cxx_dirs} ${resource_dir}/include
            ${c_dirs})
  file(REAL_PATH ${dir} dir)
  string(APPEND cuda_dirs "\"${dir}\",")
endforeach()
set_property(SOURCE source/command_line.cpp PROPERTY COMPILE_DEFINITIONS
  LOCKSTEP_CLANG_HEADERS="${resource_dir}/include" LOCKSTEP_CUDA_HEADERS=${cuda_dirs})

# A compiler cache does not see what #embed reads, so the preludes' hashes go on the command line.
file(GLOB preludes CONFIGURE_DEPENDS prelude/*.h ${PROJECT_SOURCE_DIR}/include/lockstep/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preludes})
foreach(prelude IN LISTS preludes)
  file(MD5 ${prelude} hash)
  set_property(SOURCE source/preludes.cpp APPEND PROPERTY COMPILE_DEFINITIONS PRELUDE_${hash})
endforeach()

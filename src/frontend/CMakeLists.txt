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

# Gives the programs a folder of headers: a link to it in the build, and a copy once installed.
function(lockstep_headers name folder)
  file(REAL_PATH ${folder} folder)
  set(link ${PROJECT_BINARY_DIR}/lib/lockstep/headers/${name})
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${folder} ${link} SYMBOLIC)
  install(DIRECTORY ${folder}/ DESTINATION lib/lockstep/headers/${name} COMPONENT commands
          MESSAGE_NEVER)
  # A link may lead out of the folder.
  file(GLOB files ${folder}/*)
  foreach(file IN LISTS files)
    if(IS_SYMLINK ${file} AND EXISTS ${file} AND NOT IS_DIRECTORY ${file})
      cmake_path(GET file FILENAME own_name)
      file(REAL_PATH ${file} file)
      install(FILES ${file} DESTINATION lib/lockstep/headers/${name} RENAME ${own_name}
              COMPONENT commands)
    endif()
  endforeach()
endfunction()

lockstep_headers(clang ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
# The C and C++ library's folders, without GCC's own headers, which Clang's replace.
set(cxx_count 0)
set(c_count 0)
foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  if(folder MATCHES "/c\\+\\+")
    lockstep_headers(c++/${cxx_count} ${folder})
    math(EXPR cxx_count "${cxx_count} + 1")
  elseif(folder MATCHES "/usr/include")
    lockstep_headers(c/${c_count} ${folder})
    math(EXPR c_count "${c_count} + 1")
  endif()
endforeach()

lockstep_embeds(source/preludes.cpp prelude/*.h ${PROJECT_SOURCE_DIR}/include/lockstep/*.h)

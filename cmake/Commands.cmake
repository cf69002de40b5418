# Installs the component `commands`: `lockstep` and all that it needs besides the library's worker.
option(LOCKSTEP_BUNDLE "Install copies of CUDA and of the engine's shared libraries" ON)
file(REAL_PATH ${PROJECT_BINARY_DIR}/lib/lockstep/cuda toolkit)

install(TARGETS lockstep COMPONENT commands)
install(TARGETS lockstep-layer DESTINATION lib/lockstep COMPONENT commands)
install(TARGETS lockstep-engine RUNTIME_DEPENDENCY_SET engine COMPONENT commands)

if(LOCKSTEP_BUNDLE)
  set(run_path $ORIGIN/../lib/lockstep/engine)
  # The C library is the machine's.
  install(RUNTIME_DEPENDENCY_SET engine DESTINATION lib/lockstep/engine COMPONENT commands
          PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread)\\.so)")
  install(DIRECTORY ${toolkit}/include DESTINATION lib/lockstep/cuda COMPONENT commands
          MESSAGE_NEVER)
  install(DIRECTORY ${toolkit}/lib/ DESTINATION lib/lockstep/cuda/lib COMPONENT commands
          FILES_MATCHING REGEX "/libnvrtc(-builtins)?\\.so\\." PATTERN stubs EXCLUDE
          PATTERN cmake EXCLUDE)
else()
  set(run_path $ORIGIN/../lib)
  file(REAL_PATH ${CMAKE_INSTALL_PREFIX} prefix)
  cmake_path(RELATIVE_PATH toolkit BASE_DIRECTORY ${prefix}/lib/lockstep)
  install(CODE "file(CREATE_LINK [[${toolkit}]]
                     \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/lockstep/cuda\" SYMBOLIC)"
          COMPONENT commands)
endif()
set_target_properties(lockstep-engine PROPERTIES INSTALL_RPATH ${run_path})
# conda's compiler adds its own folder, which CMake would keep.
install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/lockstep-engine\"
                   NEW_RPATH [[${run_path}]])" COMPONENT commands)

# Installs what `lockstep ARGS...` prints as share/FILE.
function(lockstep_install_printed file)
  set(made ${PROJECT_BINARY_DIR}/share/${file})
  cmake_path(GET file PARENT_PATH folder)
  install(CODE "file(MAKE_DIRECTORY [[${PROJECT_BINARY_DIR}/share/${folder}]])
                execute_process(COMMAND [[$<TARGET_FILE:lockstep>]] ${ARGN} OUTPUT_FILE [[${made}]]
                                COMMAND_ERROR_IS_FATAL ANY)" COMPONENT commands)
  install(FILES ${made} DESTINATION share/${folder} COMPONENT commands)
endfunction()
lockstep_install_printed(man/man1/lockstep.1 --man)
lockstep_install_printed(bash-completion/completions/lockstep --completion=bash)
lockstep_install_printed(zsh/site-functions/_lockstep --completion=zsh)
lockstep_install_printed(fish/vendor_completions.d/lockstep.fish --completion=fish)

install(FILES README.md CHANGELOG.md DESTINATION share/doc/lockstep COMPONENT commands)
install(DIRECTORY docs examples schemas DESTINATION share/doc/lockstep COMPONENT commands
        MESSAGE_NEVER)

# Builds the sources below the current folder, but for a main.cpp, as the library lockstep_NAME.
function(lockstep_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;NOT_ON_WINDOWS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/src/${name}/posix/")
    list(TRANSFORM arg_NOT_ON_WINDOWS PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    list(REMOVE_ITEM sources ${arg_NOT_ON_WINDOWS})
  else()
    list(FILTER sources EXCLUDE REGEX "/src/${name}/windows/")
  endif()
  add_library(lockstep_${name} STATIC ${sources})
  target_include_directories(lockstep_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  # So that the linker can leave out what the small programs do not use.
  if(CMAKE_POSITION_INDEPENDENT_CODE)
    target_compile_options(lockstep_${name} PRIVATE -ffunction-sections -fdata-sections
                           -fvisibility=hidden)
  endif()
  target_link_libraries(lockstep_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Makes a program or a shared library need nothing but the C library, wherever it is copied.
function(lockstep_stand_alone target)
  if(LOCKSTEP_SANITIZE)
    return()
  endif()
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections
                      $<$<PLATFORM_ID:Windows>:-static>
                      $<$<CONFIG:Release>:LINKER:--strip-all>)
  # conda's compiler adds its own folder, where the machine's drivers must not be sought.
  if(NOT WIN32)
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
      COMMAND ${CMAKE_COMMAND} -DFILE=$<TARGET_FILE:${target}>
              -P ${PROJECT_SOURCE_DIR}/cmake/RemoveRunPath.cmake)
  endif()
endfunction()

# Says that SOURCE embeds the files that fit the patterns. A compiler cache does not see what #embed
# reads, so their hashes go on the command line.
function(lockstep_embeds source)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    file(MD5 ${file} hash)
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS EMBEDS_${hash})
  endforeach()
endfunction()

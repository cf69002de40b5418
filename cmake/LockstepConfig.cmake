# What `find_package(Lockstep)` gives: the target Lockstep::lockstep, and lockstep_add_kernels.
include("${CMAKE_CURRENT_LIST_DIR}/LockstepTargets.cmake")
find_program(LOCKSTEP_PROGRAM lockstep HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin")

# Adds a test to CTest for each file: `lockstep verify` for FILES and for the kernel sources of
# TARGET, and `lockstep run` for TESTS.
#   lockstep_add_kernels(NAME [FILES ...] [TARGET target] [BASELINE file] [OPTIONS ...]
#                        [TESTS ...] [DEVICE device])
function(lockstep_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TARGET;BASELINE;DEVICE" "FILES;OPTIONS;TESTS")
  if(NOT LOCKSTEP_PROGRAM)
    message(FATAL_ERROR "Only Lockstep's library is installed; scripts/install adds the program")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "lockstep_add_kernels does not know what to do with: "
                        "${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()

  if(DEFINED arg_TARGET)
    get_target_property(folder ${arg_TARGET} SOURCE_DIR)
    get_target_property(sources ${arg_TARGET} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.([cC][lLuU]|clcpp|opencl)$")
    foreach(source IN LISTS sources)
      get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
      # A file of host code alone would be an error.
      if(EXISTS "${source}")
        file(STRINGS "${source}" mentions REGEX "__global__|kernel|<<<" LIMIT_COUNT 1)
      endif()
      if(mentions OR NOT EXISTS "${source}")
        list(APPEND arg_FILES "${source}")
      endif()
    endforeach()
    foreach(pair "I;INCLUDE_DIRECTORIES" "D;COMPILE_DEFINITIONS")
      list(POP_FRONT pair flag property)
      set(values "$<FILTER:$<TARGET_PROPERTY:${arg_TARGET},${property}>,INCLUDE,.>")
      list(APPEND arg_OPTIONS
           "$<$<BOOL:${values}>:-${flag}$<JOIN:${values},$<SEMICOLON>-${flag}>>")
    endforeach()
  endif()
  if(NOT DEFINED arg_FILES AND NOT DEFINED arg_TESTS)
    message(FATAL_ERROR "lockstep_add_kernels(${name}) has no kernel: give FILES or TESTS")
  endif()
  if(DEFINED arg_BASELINE)
    list(APPEND arg_OPTIONS --baseline "${arg_BASELINE}")
  endif()
  if(NOT DEFINED arg_DEVICE)
    set(arg_DEVICE sim)
  endif()

  foreach(file IN LISTS arg_FILES)
    _lockstep_add_test(${name} verify "${file}" "${arg_OPTIONS}")
  endforeach()
  foreach(file IN LISTS arg_TESTS)
    _lockstep_add_test(${name} run "${file}" "--device;${arg_DEVICE}")
  endforeach()
endfunction()

function(_lockstep_add_test name command file options)
  get_filename_component(file "${file}" ABSOLUTE)
  file(RELATIVE_PATH short "${CMAKE_CURRENT_SOURCE_DIR}" "${file}")
  set(test "${name}.${command}.${short}")
  add_test(NAME "${test}" COMMAND "${LOCKSTEP_PROGRAM}" "${command};${file};${options}"
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_EXPAND_LISTS)
  set_tests_properties("${test}" PROPERTIES LABELS lockstep)
endfunction()

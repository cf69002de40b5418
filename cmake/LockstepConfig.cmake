# What `find_package(Lockstep)` gives: the target Lockstep::lockstep, and lockstep_add_kernels.
include("${CMAKE_CURRENT_LIST_DIR}/LockstepTargets.cmake")
find_program(LOCKSTEP_PROGRAM lockstep HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin")

# Adds tests to CTest: `lockstep verify` for TARGET and for each of FILES, and `lockstep run` for
# each of TESTS.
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

  if(NOT DEFINED arg_FILES AND NOT DEFINED arg_TARGET AND NOT DEFINED arg_TESTS)
    message(FATAL_ERROR "lockstep_add_kernels(${name}) has no kernel: give FILES, TARGET or TESTS")
  endif()
  if(DEFINED arg_BASELINE)
    get_filename_component(baseline "${arg_BASELINE}" ABSOLUTE)
    list(APPEND arg_OPTIONS --baseline "${baseline}")
  endif()
  if(NOT DEFINED arg_DEVICE)
    set(arg_DEVICE sim)
  endif()

  set(flags "")
  if(DEFINED arg_TARGET)
    _lockstep_add_target(${name} ${arg_TARGET} ${arg_OPTIONS})
    _lockstep_flags_of(${arg_TARGET} "" flags)
  endif()
  foreach(file IN LISTS arg_FILES)
    _lockstep_add_file(${name} verify "${file}" "${flags}" ${arg_OPTIONS})
  endforeach()
  foreach(file IN LISTS arg_TESTS)
    _lockstep_add_file(${name} run "${file}" "" --device "${arg_DEVICE}")
  endforeach()
endfunction()

# Generator expressions see the finished target, with all that it takes from its libraries.
function(_lockstep_property_of target property result)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL INTERFACE_LIBRARY)
    set(property INTERFACE_${property})
  endif()
  set(${result} "$<TARGET_PROPERTY:${target},${property}>" PARENT_SCOPE)
endfunction()

# Each flag has a separator and `prefix` before it, since an empty list would be an empty argument.
function(_lockstep_flags_of target prefix result)
  set(flags "")
  foreach(row "INCLUDE_DIRECTORIES;.;-I" "COMPILE_DEFINITIONS;.;-D" "COMPILE_OPTIONS;^-[DUI].")
    list(POP_FRONT row property pattern flag)
    _lockstep_property_of(${target} ${property} values)
    set(values "$<FILTER:${values},INCLUDE,${pattern}>")
    set(start "$<SEMICOLON>${prefix}${flag}")
    string(APPEND flags "$<$<BOOL:${values}>:${start}$<JOIN:${values},${start}>>")
  endforeach()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(_lockstep_add_target name target)
  get_target_property(original ${target} ALIASED_TARGET)
  if(original)
    set(target ${original})
  endif()
  get_target_property(type ${target} TYPE)
  # Only compile commands have what is set on one file, or for one language.
  set(commands "")
  if(CMAKE_GENERATOR MATCHES "Ninja|Makefiles" AND NOT type MATCHES "INTERFACE|UTILITY")
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    set(commands -p "${CMAKE_BINARY_DIR}")
  endif()
  _lockstep_flags_of(${target} --target-flag= flags)
  _lockstep_property_of(${target} SOURCES sources)
  if(type STREQUAL INTERFACE_LIBRARY)
    string(APPEND sources "$<SEMICOLON>$<TARGET_PROPERTY:${target},SOURCES>")
  endif()
  set(sources "$<FILTER:${sources},INCLUDE,[.]([cC][lLuU]|clcpp|opencl)$>")
  get_target_property(folder ${target} SOURCE_DIR)
  _lockstep_add_test("${name}.verify" "${folder}" "verify${flags}" --target ${target} ${commands}
                     "--skip-empty$<$<BOOL:${sources}>:$<SEMICOLON>${sources}>" ${ARGN})
endfunction()

function(_lockstep_add_file name command file flags)
  get_filename_component(file "${file}" ABSOLUTE)
  file(RELATIVE_PATH short "${CMAKE_CURRENT_SOURCE_DIR}" "${file}")
  _lockstep_add_test("${name}.${command}.${short}" "${CMAKE_CURRENT_SOURCE_DIR}"
                     "${command}${flags}" "${file}" ${ARGN})
endfunction()

function(_lockstep_add_test test folder)
  add_test(NAME "${test}" COMMAND "${LOCKSTEP_PROGRAM}" ${ARGN}
           WORKING_DIRECTORY "${folder}" COMMAND_EXPAND_LISTS)
  set_tests_properties("${test}" PROPERTIES LABELS lockstep)
endfunction()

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
  # Generator expressions see the finished target, with all that it takes from its libraries.
  if(DEFINED arg_TARGET)
    set(property "TARGET_PROPERTY:${arg_TARGET}")
    # Each list brings its own separator, since an empty one would be an empty argument.
    set(gap "$<SEMICOLON>")
    foreach(pair "I;INCLUDE_DIRECTORIES" "D;COMPILE_DEFINITIONS")
      list(POP_FRONT pair flag kind)
      set(values "$<FILTER:$<${property},${kind}>,INCLUDE,.>")
      string(APPEND flags "$<$<BOOL:${values}>:${gap}-${flag}$<JOIN:${values},${gap}-${flag}>>")
    endforeach()
    set(values "$<FILTER:$<${property},COMPILE_OPTIONS>,INCLUDE,^-[DUI].>")
    string(APPEND flags "$<$<BOOL:${values}>:${gap}${values}>")
    set(sources "$<FILTER:$<${property},SOURCES>,INCLUDE,[.]([cC][lLuU]|clcpp|opencl)$>")
    get_target_property(folder ${arg_TARGET} SOURCE_DIR)
    set(commands "")
    if(NOT arg_OPTIONS MATCHES "(^|;)(-p|--compile-commands)")
      _lockstep_export_commands(${arg_TARGET} commands)
    endif()
    _lockstep_add_test("${name}.verify" "${folder}" "verify${flags}" --skip-empty "${sources}"
                       ${commands} ${arg_OPTIONS})
  endif()
  foreach(file IN LISTS arg_FILES)
    _lockstep_add_file(${name} verify "${file}" "${flags}" ${arg_OPTIONS})
  endforeach()
  foreach(file IN LISTS arg_TESTS)
    _lockstep_add_file(${name} run "${file}" "" --device "${arg_DEVICE}")
  endforeach()
endfunction()

# Only compile commands have what is set on one file, or for one language.
function(_lockstep_export_commands target option)
  get_target_property(type ${target} TYPE)
  get_target_property(original ${target} ALIASED_TARGET)
  if(original)
    set(target ${original})
  endif()
  if(CMAKE_GENERATOR MATCHES "Ninja|Makefiles" AND NOT type MATCHES "INTERFACE|UTILITY")
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    set(${option} -p "${CMAKE_BINARY_DIR}" PARENT_SCOPE)
  endif()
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

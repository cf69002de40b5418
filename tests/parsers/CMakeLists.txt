option(LOCKSTEP_LIBFUZZER "Build the parsers' targets with libFuzzer, which needs Clang" OFF)

add_library(parser_harness OBJECT harness.cpp)
target_compile_definitions(parser_harness PUBLIC LOCKSTEP_ROOT="${PROJECT_SOURCE_DIR}")

if(LOCKSTEP_LIBFUZZER)
  # Whole layers would take several times as long to build.
  set(patterns support/*.cpp launch/*.cpp project/*.cpp protocol/*.cpp trace/*.cpp watch/judge/*.cpp
      watch/area.cpp watch/directives.cpp watch/findings.cpp watch/launches.cpp watch/rules.cpp
      watch/sites.cpp watch/suspicions.cpp cli/compiler_flags.cpp cli/gpuverify_json.cpp
      cli/launch_sizes.cpp cli/option_values.cpp compile/diagnostics.cpp compile/linker_messages.cpp
      compile/log_line.cpp device/cuda/host_code.cpp device/cuda/ptx.cpp device/fault.cpp
      device/messages.cpp device/opencl/error_names.cpp emi/table.cpp
      fuzz/journal.cpp generate/features.cpp reduce/finding.cpp report/alerts.cpp report/json.cpp
      report/source_text.cpp report/wording.cpp)
  list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/src/)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/(channel|children|preconditions|review|ring)\\.cpp$")
  add_library(parser_sources STATIC ${sources})
  target_compile_definitions(parser_sources PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
  target_include_directories(parser_sources PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(parser_sources SYSTEM PUBLIC ${LOCKSTEP_OPENCL_INCLUDE_DIR})
  # The linker drops the functions that call into the rest, which mold cannot do under coverage.
  set(CMAKE_LINKER_TYPE BFD)
  target_compile_options(parser_sources PRIVATE -ffunction-sections -fdata-sections)
  target_link_options(parser_sources INTERFACE -fsanitize=fuzzer
                      LINKER:--gc-sections,-z,start-stop-gc)
  target_link_libraries(parser_harness PUBLIC parser_sources)
else()
  add_library(parser_replay STATIC replay.cpp)
  target_link_libraries(parser_replay PUBLIC lockstep_support)
  target_link_libraries(parser_harness PUBLIC parser_replay lockstep_cli cereal::cereal)
endif()

add_custom_target(parser_fuzzers)
foreach(name compiler_text launch_files messages projects results traces)
  add_executable(${name}_fuzzer ${name}.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE parser_harness)
  add_dependencies(parser_fuzzers ${name}_fuzzer)
  file(GLOB regressions CONFIGURE_DEPENDS seeds/${name}/*)
  add_test(NAME parsers.${name} COMMAND ${name}_fuzzer ${regressions})
endforeach()

find_package(LLVM CONFIG REQUIRED)
target_sources(compiler_text_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/src/frontend/builtins/ptx_parser.cpp)
target_include_directories(compiler_text_fuzzer SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(compiler_text_fuzzer PRIVATE LLVMSupport)

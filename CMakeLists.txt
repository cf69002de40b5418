cmake_minimum_required(VERSION 3.28)
project(Lockstep VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(LOCKSTEP_WERROR "Treat compiler warnings as errors" OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LOCKSTEP_WERROR})
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

set(LOCKSTEP_SANITIZE "" CACHE STRING "The sanitizers to build with, as for -fsanitize")
if(LOCKSTEP_SANITIZE)
  add_compile_options(-fsanitize=${LOCKSTEP_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${LOCKSTEP_SANITIZE})
endif()

option(LOCKSTEP_LIBRARY_ONLY "Build just the library and its worker, which need no LLVM" ${WIN32})

# Other packages ask for this later, and a second configuration would then change every command.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
# The library looks for its worker in ../bin.
set(CMAKE_INSTALL_LIBDIR lib)
include(GNUInstallDirs)
include(cmake/Layer.cmake)

block()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  foreach(layer support launch device worker compile run doctor library)
    add_subdirectory(src/${layer})
  endforeach()
endblock()
include(cmake/Package.cmake)
add_subdirectory(examples/run_driver EXCLUDE_FROM_ALL)
enable_testing()
if(LOCKSTEP_LIBRARY_ONLY)
  add_subdirectory(tests/drivers EXCLUDE_FROM_ALL)
  return()
endif()

block()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_subdirectory(src/trace)
  add_subdirectory(src/layer)
endblock()
foreach(layer ir frontend simulate prove verify protocol watch generate reduce fuzz emi report
              project engine cli)
  add_subdirectory(src/${layer})
endforeach()

include(cmake/Commands.cmake)

add_subdirectory(tests EXCLUDE_FROM_ALL)
add_subdirectory(bench/simulate EXCLUDE_FROM_ALL)
add_subdirectory(bench/probe EXCLUDE_FROM_ALL)
add_subdirectory(bench/layer EXCLUDE_FROM_ALL)
add_subdirectory(bench/throughput EXCLUDE_FROM_ALL)

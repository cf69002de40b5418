find_package(CLI11 2.5 REQUIRED GLOBAL)
find_package(indicators REQUIRED GLOBAL)
lockstep_layer(cli PUBLIC lockstep_project lockstep_device CLI11::CLI11
                   PRIVATE indicators::indicators)
# CLI11 is then compiled once, in cli11.cpp, and not in every file that includes it.
target_compile_definitions(lockstep_cli PUBLIC CLI11_COMPILE)

add_executable(lockstep main.cpp)
target_link_libraries(lockstep PRIVATE lockstep_cli)
target_compile_definitions(lockstep PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
if(NOT LOCKSTEP_SANITIZE)
  # Loading the C++ library would take longer than the rest of start-up.
  target_link_options(lockstep PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
  # Its debug information is several times the size of the program.
  target_link_options(lockstep PRIVATE $<$<CONFIG:Release>:LINKER:--strip-debug>)
endif()
add_dependencies(lockstep lockstep-engine)

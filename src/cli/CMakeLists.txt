find_package(CLI11 2.5 REQUIRED GLOBAL)
find_package(indicators REQUIRED GLOBAL)
lockstep_layer(cli PUBLIC lockstep_project lockstep_device CLI11::CLI11
                   PRIVATE indicators::indicators)
# CLI11 is then compiled once, in cli11.cpp, and not in every file that includes it.
target_compile_definitions(lockstep_cli PUBLIC CLI11_COMPILE)

add_executable(lockstep main.cpp)
target_link_libraries(lockstep PRIVATE lockstep_cli)
target_compile_definitions(lockstep PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
lockstep_stand_alone(lockstep)
add_dependencies(lockstep lockstep-engine lockstep-worker lockstep-layer)

find_package(nlohmann_json REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)

add_executable(oracle_replay replay.cpp)
target_link_libraries(oracle_replay PRIVATE lockstep_simulate lockstep_frontend
                                            nlohmann_json::nlohmann_json)

set(oracle Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/oracle.py --count 420
           --keep ${CMAKE_CURRENT_BINARY_DIR}/failed)
add_test(NAME oracle.simulator COMMAND ${oracle} --replay $<TARGET_FILE:oracle_replay>)
add_test(NAME oracle.verdicts COMMAND ${oracle} --self-check --lockstep $<TARGET_FILE:lockstep>)

find_package(nlohmann_json 3.12 REQUIRED GLOBAL)
lockstep_layer(reduce PUBLIC lockstep_generate lockstep_run lockstep_protocol
                             nlohmann_json::nlohmann_json)
set_property(SOURCE finding.cpp PROPERTY COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")

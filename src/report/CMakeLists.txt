find_package(nlohmann_json 3.12 REQUIRED GLOBAL)
lockstep_layer(report PUBLIC lockstep_doctor lockstep_watch nlohmann_json::nlohmann_json)

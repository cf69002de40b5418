find_path(LOCKSTEP_INJA_INCLUDE_DIR inja/inja.hpp REQUIRED)
lockstep_layer(report PUBLIC lockstep_doctor lockstep_emi lockstep_fuzz)
target_include_directories(lockstep_report SYSTEM PRIVATE ${LOCKSTEP_INJA_INCLUDE_DIR})
set_property(SOURCE sarif.cpp templates.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  LOCKSTEP_VERSION="${PROJECT_VERSION}")
lockstep_embeds(templates.cpp templates/*)

find_package(tomlplusplus 3.3 REQUIRED)
lockstep_layer(project PUBLIC lockstep_protocol lockstep_report)
# Its headers alone, so that `lockstep` needs no further shared library.
target_include_directories(lockstep_project SYSTEM PRIVATE
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)

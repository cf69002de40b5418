file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(lockstep_library SHARED ${sources})
add_library(Lockstep::lockstep ALIAS lockstep_library)
set_target_properties(lockstep_library PROPERTIES OUTPUT_NAME lockstep EXPORT_NAME lockstep
                      SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_definitions(lockstep_library PRIVATE LOCKSTEP_BUILDING)
target_include_directories(lockstep_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(lockstep_library PRIVATE lockstep_doctor)
lockstep_stand_alone(lockstep_library)
add_dependencies(lockstep_library lockstep-worker)
if(NOT WIN32)
  # Its copy of the C++ library must not meet the application's or a driver's.
  target_link_options(lockstep_library PRIVATE
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

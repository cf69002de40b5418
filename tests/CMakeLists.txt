find_package(GTest)
if(NOT GTest_FOUND)
  return()
endif()

# Each folder under unit/ is one program that tests the layer of the same name.
file(GLOB layers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit CONFIGURE_DEPENDS unit/*)
foreach(layer IN LISTS layers)
  file(GLOB sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  add_executable(${layer}_tests ${sources})
  target_link_libraries(${layer}_tests PRIVATE lockstep_${layer} GTest::gtest_main GTest::gmock)
  add_test(NAME unit.${layer} COMMAND ${layer}_tests)
endforeach()
target_link_libraries(engine_tests PRIVATE lockstep_doctor)
# Its tests are written as kernel source.
target_link_libraries(simulate_tests PRIVATE lockstep_frontend lockstep_engine lockstep_report)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

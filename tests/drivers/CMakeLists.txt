add_library(mock_driver MODULE mock_driver.cpp)
target_include_directories(mock_driver PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(mock_driver SYSTEM PRIVATE ${LOCKSTEP_OPENCL_INCLUDE_DIR})
target_link_libraries(mock_driver PRIVATE ${CMAKE_DL_LIBS})
# Each copy must have a state of its own.
target_compile_options(mock_driver PRIVATE -fno-gnu-unique -fno-sanitize=all)
target_link_options(mock_driver PRIVATE LINKER:--exclude-libs,ALL)
lockstep_stand_alone(mock_driver)

function(add_library_test name)
  add_executable(${name}_tests library_test.cpp)
  target_compile_definitions(${name}_tests PRIVATE MOCK_DRIVER="$<TARGET_FILE:mock_driver>")
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gtest_main GTest::gmock
                        ${CMAKE_DL_LIBS})
  add_dependencies(${name}_tests mock_driver lockstep-worker run_driver check_machine)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with-drivers
           ${PROJECT_BINARY_DIR} $<TARGET_FILE:${name}_tests>)
endfunction()
add_library_test(library Lockstep::lockstep)

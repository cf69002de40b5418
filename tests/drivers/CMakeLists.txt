find_package(GTest)
if(WIN32 OR NOT GTest_FOUND)
  return()
endif()

add_library(mock_driver MODULE mock_driver.cpp)
target_include_directories(mock_driver PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(mock_driver SYSTEM PRIVATE ${LOCKSTEP_OPENCL_INCLUDE_DIR})
target_link_libraries(mock_driver PRIVATE ${CMAKE_DL_LIBS})
# Each copy must have a state of its own.
target_compile_options(mock_driver PRIVATE -fno-gnu-unique)
target_link_options(mock_driver PRIVATE LINKER:--exclude-libs,ALL)
lockstep_stand_alone(mock_driver)

add_executable(library_tests library_test.cpp)
target_compile_definitions(library_tests PRIVATE MOCK_DRIVER="$<TARGET_FILE:mock_driver>")
target_link_libraries(library_tests PRIVATE Lockstep::lockstep GTest::gtest_main GTest::gmock
                      Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(library_tests mock_driver run_driver check_machine)
add_test(NAME library COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with-drivers ${PROJECT_BINARY_DIR}
         $<TARGET_FILE:library_tests>)

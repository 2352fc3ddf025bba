add_executable(sweep_tests shares_test.cpp)
target_link_libraries(sweep_tests PRIVATE lockstep_sweep GTest::gtest_main)
gtest_discover_tests(sweep_tests)

add_test(NAME sweep_command COMMAND ${PROJECT_SOURCE_DIR}/scripts/run-pytest ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(sweep_command PROPERTIES ENVIRONMENT "LOCKSTEP=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lockstep")

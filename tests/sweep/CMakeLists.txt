add_executable(sweep_tests shares_test.cpp)
target_link_libraries(sweep_tests PRIVATE lockstep_sweep GTest::gtest_main)
gtest_discover_tests(sweep_tests)

lockstep_add_pytest(sweep_command)

add_executable(input_tests usable_memory_test.cpp)
target_link_libraries(input_tests PRIVATE lockstep_model GTest::gtest_main)
gtest_discover_tests(input_tests)

lockstep_add_pytest(bad_input)

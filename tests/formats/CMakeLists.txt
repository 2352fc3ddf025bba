file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(formats_tests ${sources})
target_link_libraries(formats_tests PRIVATE lockstep_io GTest::gmock GTest::gtest_main)
target_compile_options(formats_tests PRIVATE -O0)
lockstep_compile_in_batches(formats_tests)
gtest_discover_tests(formats_tests DISCOVERY_MODE PRE_TEST)

lockstep_add_pytest(formats_command)

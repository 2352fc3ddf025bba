find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(physics_tests ${sources})
target_link_libraries(physics_tests PRIVATE lockstep_engine lockstep::fmt GTest::gtest_main)
lockstep_compile_in_batches(physics_tests)
target_compile_options(physics_tests PRIVATE $<$<CONFIG:Release>:-O1>)
gtest_discover_tests(physics_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

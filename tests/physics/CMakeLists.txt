find_package(fmt REQUIRED)

add_executable(physics_tests
  conservation_test.cpp fix_test.cpp langevin_test.cpp lmp.cpp potential_test.cpp tables_test.cpp test_systems.cpp)
target_link_libraries(physics_tests PRIVATE lockstep_engine fmt::fmt GTest::gtest_main)
target_precompile_headers(physics_tests PRIVATE ${LOCKSTEP_COMMON_HEADERS} <gtest/gtest.h>)
target_compile_options(physics_tests PRIVATE $<$<CONFIG:Release>:-O1>)
gtest_discover_tests(physics_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

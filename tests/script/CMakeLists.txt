file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(script_tests ${sources})
target_include_directories(script_tests PRIVATE .)
target_link_libraries(script_tests PRIVATE lockstep_script lockstep_test_main)
target_compile_definitions(script_tests PRIVATE
  LOCKSTEP_BINARY="$<TARGET_FILE:lockstep>"
  LOCKSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The time goes into the libraries under test, so optimising the tests only slows the build.
target_compile_options(script_tests PRIVATE -O0)
lockstep_compile_in_batches(script_tests)
lockstep_precompile_headers(script_tests <gtest/gtest.h>)
add_dependencies(script_tests lockstep)
gtest_discover_tests(script_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

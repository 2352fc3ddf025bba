add_test(NAME benchmark_command COMMAND ${PROJECT_SOURCE_DIR}/scripts/run-pytest ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(benchmark_command PROPERTIES ENVIRONMENT "LOCKSTEP=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lockstep")

# Each file runs the program as a user would.
foreach(topic arguments continue dynamics example show tables)
  add_test(NAME network_${topic}
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/run-pytest ${CMAKE_CURRENT_SOURCE_DIR}/test_network_${topic}.py)
  set_tests_properties(network_${topic} PROPERTIES ENVIRONMENT "LOCKSTEP=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lockstep")
endforeach()

if(TARGET lockstep_python)
  lockstep_add_pytest(python_package)
  set_property(TEST python_package APPEND PROPERTY
    ENVIRONMENT "LOCKSTEP_BUILD=${PROJECT_BINARY_DIR}" "CMAKE_COMMAND=${CMAKE_COMMAND}")
else()
  add_test(NAME python_package COMMAND ${CMAKE_COMMAND} -E echo "no Python module")
  set_tests_properties(python_package PROPERTIES SKIP_REGULAR_EXPRESSION "no Python module")
endif()

find_package(GTest REQUIRED)
include(GoogleTest)

# Runs pytest on the files or options that follow the name, or else on the present folder.
function(lockstep_add_pytest name)
  if(NOT ARGN)
    set(ARGN .)
  endif()
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/run-pytest ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "LOCKSTEP=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lockstep;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endfunction()

add_subdirectory(reduce)
if(LOCKSTEP_ENGINE)
  add_subdirectory(engine)
  add_subdirectory(physics)
  add_subdirectory(script)
  add_subdirectory(checkpoint)
  add_subdirectory(sweep)
  add_subdirectory(kills)
  add_subdirectory(formats)
  add_subdirectory(network)
  add_subdirectory(input)
  add_subdirectory(benchmark)
  add_subdirectory(python)
endif()

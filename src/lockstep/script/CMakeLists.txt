lockstep_layer(script USES lockstep_engine lockstep_io)
# Parsing the standard library, and optimising code that runs once for each line, would be most of the build's time.
target_precompile_headers(lockstep_script PRIVATE ${LOCKSTEP_COMMON_HEADERS})
target_compile_options(lockstep_script PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(interpreter.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")
